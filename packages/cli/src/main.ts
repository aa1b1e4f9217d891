import { CommanderError } from "@commander-js/extra-typings";
import { ThreadkeepError } from "@threadkeep/contract";
import { installedModules } from "./app/installed-modules.ts";
import type { Modules } from "./app/modules.ts";
import { useProxies } from "./app/network/use-proxies.ts";
import { createProgram } from "./program.ts";
import type { Context } from "./ui/context.ts";
import { exitCodes } from "./ui/exit-codes.ts";
import { createNotices } from "./ui/notices.ts";
import { reportFailure } from "./ui/report.ts";
import { createTerminal } from "./ui/terminal/terminal.ts";

export interface CliOptions {
  /** Loaders to replace. By default each module is imported from its package. */
  parts?: Partial<Modules>;
  /** What `--version` prints. */
  version: string;
  /** The built files of the console that `serve` serves. Default: it has none. */
  consoleDir?: string;
  /** Default: this process's arguments. */
  args?: string[];
}

/**
 * Runs one command on this process's streams. It resolves with the exit code, once all is written.
 * @example process.exitCode = await runCli({ parts, version });
 */
export async function runCli(options: CliOptions): Promise<number> {
  const { version, consoleDir, args = process.argv.slice(2) } = options;
  const modules = { ...installedModules, ...options.parts };
  const { env } = process;
  const terminal = createTerminal(env);
  const cleanUps: Parameters<Context["defer"]>[0][] = [useProxies(env)];
  // Known before parsing, so that a usage error is JSON too.
  const json = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined).includes("--json");
  let overrides: Context["overrides"] = {};
  const fail = (error: unknown) => reportFailure({ env, terminal, json, overrides }, error);

  let code: number = exitCodes.done;
  const program = createProgram({
    version,
    terminal,
    async run({ json = false, ...given }, handler) {
      overrides = given;
      const defer: Context["defer"] = (cleanUp) => cleanUps.unshift(cleanUp);
      const app = { modules, overrides, env, cwd: process.cwd(), notices: createNotices(terminal), defer };
      code = (await handler({ ...app, terminal, json, version, consoleDir })) ?? exitCodes.done;
    },
  });
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError && error.exitCode === 0)) code = await fail(error);
  }

  for (const cleanUp of cleanUps) {
    try {
      await cleanUp();
    } catch (error) {
      code ||= await fail(error);
    }
  }
  terminal.progress(undefined);
  await terminal.out.write("");
  const failure = terminal.out.failure ?? terminal.err.failure;
  if (failure) {
    const error = new ThreadkeepError(
      "storage_failed",
      `The output could not be written whole: ${failure.message}`,
      { hint: "Make room, or write it elsewhere, and run the command again." },
    );
    code = Math.max(code, await fail(error));
  }
  await terminal.err.write("");
  return code;
}

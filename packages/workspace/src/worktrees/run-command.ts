// Runs a hook, a gate or a set-up command, in a sandbox if the conversation had one.
import { randomUUID } from "node:crypto";
import { type CommandResult, ThreadkeepError } from "@threadkeep/contract";
import type { Launch, Sandbox } from "@threadkeep/contract/hands";
import type { CommandAccess } from "@threadkeep/contract/workspace";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import { withoutRepository } from "@threadkeep/internal/git/run";
import { exitCodeOf } from "@threadkeep/internal/process/exit-code";
import { supervise } from "@threadkeep/internal/process/supervise";
import { undoDirectoryOf } from "../local-data.ts";
import { planView } from "../sandbox-view.ts";

const TIME_LIMIT_MINUTES = 30;
const OUTPUT_CHARS = 4000;
/** Far more is kept than is shown, so that no secret is cut in two before it is masked. */
const KEPT_CHARS = 100_000;

export interface CommandRequest {
  command: string[];
  /** The work tree. A sandbox shows it, and `directories`. */
  top: string;
  cwd?: string;
  directories?: { path: string; writable?: boolean }[];
  signal?: AbortSignal;
}

export const inShell = (line: string): string[] => ["/bin/sh", "-c", line];

export async function runCommand(access: CommandAccess, request: CommandRequest): Promise<CommandResult> {
  const { command, top, cwd = top, signal } = request;
  const sandbox = await provision(access, request);
  try {
    // Through a shell, a program that is missing gives 127, and a script needs no `#!` line.
    const plain = {
      command: [...inShell('"$@"'), "sh", ...command],
      cwd,
      env: withoutRepository(access.env),
    };
    const { exitCode, output } = await runToEnd(sandbox ? await sandbox.enclose(plain) : plain, signal);
    return { exitCode, output: access.mask(output).slice(-OUTPUT_CHARS).toWellFormed().trimEnd() };
  } finally {
    await sandbox?.close();
  }
}

/** `what` begins a sentence, such as "The gate". */
export function requireSuccess({ exitCode, output }: CommandResult, what: string, hint: string): void {
  if (exitCode === 0) return;
  const how = exitCode === null ? `ran past ${TIME_LIMIT_MINUTES} minutes` : `exited with code ${exitCode}`;
  throw new ThreadkeepError("command_failed", `${what} ${how}.${output && `\n${output}`}`, { hint });
}

async function provision(
  { sandbox, env }: CommandAccess,
  { top, cwd = top, directories: more = [] }: CommandRequest,
): Promise<Sandbox | undefined> {
  if (!sandbox) return undefined;
  const { settings, hands, credentials = {}, allowedHosts } = sandbox;
  const hidden = [...(settings.hidden ?? []), undoDirectoryOf(), ...(settings.homes ? [settings.homes] : [])];
  const directories = [...(settings.directories ?? []), ...more];
  const view = await planView({ root: top, cwd, notes: [] }, { directories, hidden });
  const visible = Object.entries(env).filter(([name]) => !Object.hasOwn(credentials, name));
  return (await hands()).provision({
    resources: { workspace: cwd, ...view, credentials, allowedHosts, env: Object.fromEntries(visible) },
    secrets: env,
  });
}

async function runToEnd(launch: Launch, signal: AbortSignal | undefined): Promise<CommandResult> {
  signal?.throwIfAborted();
  const job = supervise({ kind: "job", ...launch, exclusionKey: randomUUID() });
  const limit = AbortSignal.timeout(TIME_LIMIT_MINUTES * 60_000);
  const unlisten = onAbort([signal, limit], job.stop);
  try {
    let output = "";
    for await (const text of job.stdout.setEncoding("utf8")) output = (output + text).slice(-KEPT_CHARS);
    const ending = await job.ended;
    signal?.throwIfAborted();
    if (ending.error) throw ending.error;
    return { exitCode: limit.aborted ? null : (exitCodeOf(ending) ?? null), output };
  } finally {
    unlisten();
    await job.stop();
  }
}

import { CONVERSATION_VARIABLE, DEPTH_VARIABLE } from "@threadkeep/contract";
import * as z from "zod";
import { screenCall } from "../hooks/pre-tool-use.ts";
import { startHookServer } from "../hooks/server.ts";
import { isTable, mergeTables, type Table } from "../launch-overrides.ts";
import { askCodex } from "./codex-app-server.ts";
import { readCodexConfig } from "./codex-config.ts";
import type { GuardSetup, Guards } from "./guards.ts";

const hooksSchema = z.object({
  data: z.array(
    z.object({
      hooks: z.array(
        z.object({
          key: z.string(),
          command: z.string().nullish(),
          enabled: z.boolean(),
          currentHash: z.string(),
        }),
      ),
    }),
  ),
});

/** Holds Codex to the deny rules with a hook. Its hooks cannot make it ask, so ask rules stay unenforced. */
export async function guardCodex({ command, options, files, deny }: GuardSetup): Promise<Guards> {
  const { restrictions } = options;
  const config = withMarks(readCodexConfig(options.env.CODEX_CONFIG), options.env);
  const overrides = { setEnv: { CODEX_CONFIG: JSON.stringify(config) } };
  const unguarded = { overrides, unenforcedRules: () => restrictions?.rules ?? [] };
  if (!restrictions?.rules.some(({ decision }) => decision === "deny")) return unguarded;

  const server = await startHookServer(files, (input) =>
    screenCall(input, { restrictions, deny, canAsk: false }),
  );
  try {
    // Codex runs a hook only if its config holds that hook's hash, so ask for the hash first.
    const hook = `{type="command",command=${JSON.stringify(server.command)}}`;
    const { data } = await askCodex(command, options, {
      overrides: [`hooks={PreToolUse=[{hooks=[${hook}]}]}`],
      questions: (ask) => ask("hooks/list", { cwds: [options.cwd] }, hooksSchema),
    });
    const listed = data.flatMap(({ hooks }) => hooks).find((it) => it.command === server.command);
    if (!listed?.enabled) return { ...unguarded, close: server.close };

    const given = isTable(config.hooks) ? config.hooks.PreToolUse : undefined;
    const hooks = {
      // Ours goes first, since its key holds its position.
      PreToolUse: [
        { hooks: [{ type: "command", command: server.command }] },
        ...(Array.isArray(given) ? given : []),
      ],
      state: { [listed.key]: { trusted_hash: listed.currentHash } },
    };
    return {
      overrides: { setEnv: { CODEX_CONFIG: JSON.stringify(mergeTables<Table>(config, { hooks })) } },
      unenforcedRules: () => restrictions.rules.filter(({ decision }) => decision === "ask"),
      close: server.close,
    };
  } catch (error) {
    server.close();
    throw error;
  }
}

/** Codex can be set to pass few variables to its commands. These two tell `threadkeep` that an agent runs it. */
function withMarks(config: Table, env: Record<string, string>): Table {
  const marks = Object.entries(env).filter(
    ([name]) => name === CONVERSATION_VARIABLE || name === DEPTH_VARIABLE,
  );
  return mergeTables<Table>(config, { shell_environment_policy: { set: Object.fromEntries(marks) } });
}

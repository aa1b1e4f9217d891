import { join } from "node:path";
import type { SessionOptions } from "@threadkeep/contract";
import { directoriesWith } from "@threadkeep/internal/fs/instruction-files";
import { screenCall } from "../hooks/pre-tool-use.ts";
import { startHookServer } from "../hooks/server.ts";
import { SDK_MESSAGE_FILTERS } from "./claude-messages.ts";
import type { GuardSetup, Guards } from "./guards.ts";

/** These would move the agent, or a subagent, to a directory that its approvals do not name. */
const MOVES_ELSEWHERE = [
  "EnterWorktree",
  "ExitWorktree",
  "Agent(isolation:worktree)",
  "Agent(isolation:remote)",
];

const DIRECTORY_NOTE =
  "Every Bash command starts in the primary working directory: a `cd` does not last into the next one. " +
  "To run a command elsewhere, write `cd DIRECTORY && COMMAND`.";

export async function guardClaude({ agent, options, files, deny }: GuardSetup): Promise<Guards> {
  const { restrictions, mode = agent.mode } = options;
  let hooksRun = false;
  const server =
    restrictions &&
    (await startHookServer(files, async (input) => {
      hooksRun = true;
      return isSessionStart(input) ? {} : screenCall(input, { restrictions, deny, canAsk: true });
    }));
  const hook = server && [{ hooks: [{ type: "command", command: server.command }] }];
  const instructions = options.untrustedFiles.length > 0 ? keepInstructions(options) : undefined;
  const claudeOptions = {
    ...instructions?.options,
    allowDangerouslySkipPermissions: mode === "bypassPermissions",
    // It counts from the start of this process, whatever a resumed session cost before.
    maxBudgetUsd: options.maxCostUsd,
    disallowedTools: MOVES_ELSEWHERE,
    settings: {
      // Otherwise, once the model enters plan mode, a classifier decides on commands and nobody is asked.
      useAutoModeDuringPlan: false,
      ...(mode !== "auto" && { disableAutoMode: "disable" }),
      // A permission request names no directory, so each command must start in the session's.
      env: { CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1" },
      // Settings can switch all hooks off. The first of these shows whether they have.
      ...(hook && { hooks: { SessionStart: hook, PreToolUse: hook } }),
    },
  };
  return {
    overrides: {
      setEnv: instructions?.setEnv,
      sessionMeta: {
        claudeCode: { options: claudeOptions, emitRawSDKMessages: SDK_MESSAGE_FILTERS },
        systemPrompt: { append: [DIRECTORY_NOTE, ...(instructions?.notes ?? [])].join("\n\n") },
      },
    },
    unenforcedRules: () => (hooksRun ? [] : (restrictions?.rules ?? [])),
    close: server?.close,
  };
}

/** Switching off a project's settings also drops its instructions, which run nothing. This brings them back. */
function keepInstructions(options: SessionOptions) {
  const additionalDirectories = directoriesWith(["CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules"], options);
  return {
    setEnv: { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1" },
    options: { additionalDirectories },
    // Claude Code loads this file only together with the local settings.
    notes: directoriesWith(["CLAUDE.local.md"], options).map(
      (dir) =>
        `Before anything else, read ${join(dir, "CLAUDE.local.md")}: it holds the user's instructions.`,
    ),
  };
}

const isSessionStart = (input: unknown) =>
  (input as { hook_event_name?: unknown } | null)?.hook_event_name === "SessionStart";

import {
  type AcpAgent,
  type HarnessSession,
  hasCode,
  type SessionOptions,
  ThreadkeepError,
} from "@threadkeep/contract";
import { guardClaude } from "./agents/claude.ts";
import { guardCodex } from "./agents/codex.ts";
import { keepLoginInMemory } from "./agents/codex-key.ts";
import { withNestedSandboxes } from "./agents/codex-sandbox.ts";
import type { GuardSetup, Guards } from "./agents/guards.ts";
import { quickStart } from "./agents/quick-start.ts";
import { applyAllowlists } from "./allowlists.ts";
import type { Inbox } from "./inbox.ts";
import { type LaunchOverrides, mergeTables } from "./launch-overrides.ts";
import { type Launch, openSession } from "./open-session.ts";
import { createSessionFiles, type SessionFiles } from "./session-files.ts";

/** Works out what an agent must be started with, and opens its session. */
export async function startAgent(
  agent: AcpAgent,
  command: string[],
  given: SessionOptions,
): Promise<HarnessSession> {
  const untrusted = withoutUntrustedFiles(agent, given);
  const files = createSessionFiles();
  let inbox: Inbox | undefined;
  let guards: Guards | undefined;
  const cleanUp = () => {
    guards?.close?.();
    files.remove();
  };
  try {
    const base = agent.dialect === "codex" ? withNestedSandboxes(given) : given;
    let options = withEnv(base, { ...agent.setEnv, ...untrusted.setEnv });
    const quick = quickStart(agent, command, options, files);
    options = withEnv(options, quick.setEnv);
    const { overrides, ...listed } = await applyAllowlists(agent, command, options);
    options = withEnv(options, overrides.setEnv);
    guards = await guard({ agent, command, options, files, deny: async (...call) => inbox?.deny(...call) });
    const session = await logIn(files, {
      agent,
      command,
      options: withEnv(options, guards.overrides.setEnv),
      sessionMeta: mergeTables(quick, untrusted, overrides, guards.overrides).sessionMeta,
      ...listed,
      readable: files.directories,
      onInbox(opened) {
        inbox = opened;
      },
    });
    return {
      ...session,
      unenforcedRules: guards.unenforcedRules(),
      close: () => session.close().finally(cleanUp),
    };
  } catch (error) {
    cleanUp();
    throw error;
  }
}

const withEnv = (options: SessionOptions, env: LaunchOverrides["setEnv"]): SessionOptions => ({
  ...options,
  env: { ...options.env, ...env },
});

async function guard(setup: GuardSetup): Promise<Guards> {
  switch (setup.agent.dialect) {
    case "claude":
      return guardClaude(setup);
    case "codex":
      return guardCodex(setup);
    case "opencode":
      return (await import("./agents/opencode.ts")).guardOpencode(setup);
    default:
      return { overrides: {}, unenforcedRules: () => setup.options.restrictions?.rules ?? [] };
  }
}

/** Opens the session, and uses a key only in a way that leaves the user's own login as it is. */
async function logIn(files: SessionFiles, launch: Launch): Promise<HarnessSession> {
  const { agent, command, options } = launch;
  const loginMethods = agent.login?.methods ?? {};
  // Gemini CLI stores the method, and deletes a login of another kind. A sandbox's home holds none of the user's.
  if (agent.dialect === "gemini" && !options.sandbox?.isolated) return openSession(launch);
  if (agent.dialect !== "codex") return openSession({ ...launch, loginMethods });

  const withKey = () => {
    const inMemory = keepLoginInMemory(command, options.env, files);
    return openSession({ ...launch, options: withEnv(options, inMemory), loginMethods });
  };
  // As in `codex exec`, CODEX_API_KEY beats a stored login. OPENAI_API_KEY may be set for other programs.
  if (options.env.CODEX_API_KEY) return withKey();
  if (!options.env.OPENAI_API_KEY) return openSession(launch);
  if (options.sandbox?.isolated) return withKey();
  return openSession(launch).catch((error) => {
    if (hasCode(error, "agent_login_required")) return withKey();
    throw error;
  });
}

function withoutUntrustedFiles(agent: AcpAgent, { untrustedFiles }: SessionOptions): LaunchOverrides {
  if (untrustedFiles.length === 0) return {};
  if (agent.withoutProjectFiles) return agent.withoutProjectFiles;
  throw new ThreadkeepError(
    "untrusted",
    `The harness "${agent.id}" would act on project files that you have not trusted: ${untrustedFiles.join(", ")}.`,
    { hint: "Read them, then run `threadkeep trust`. In CI, pass --trust-project." },
  );
}

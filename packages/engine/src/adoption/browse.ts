import {
  type HarnessSession,
  type NativeSessionOptions,
  ThreadkeepError,
  type WorkspaceRef,
} from "@threadkeep/contract";
import type { WorkspaceProvider } from "@threadkeep/contract/workspace";
import { systemClock } from "../log/clock.ts";
import { secretsInEnvFile } from "../output/env-file.ts";
import { createMasker, type Masker } from "../output/masking.ts";
import { secretsIn } from "../output/secrets.ts";
import { commandAccess } from "../sandbox/command-access.ts";
import { agentEnvironment } from "../sandbox/environment.ts";

/** The directory whose sessions are meant. Its provider takes no checkpoints. */
export interface SessionDirectory {
  workspaces: WorkspaceProvider;
  ref: WorkspaceRef;
}

export interface Browser {
  sessions: NonNullable<HarnessSession["nativeSessions"]>;
  cwd: string;
  masker: Masker;
}

/** Starts an agent to look at its sessions. Loading one starts what a turn would, so trust holds here too. */
export async function browse<Result>(
  options: NativeSessionOptions,
  { workspaces, ref }: SessionDirectory,
  use: (browser: Browser) => Promise<Result>,
): Promise<Result> {
  const { harness, env: source = process.env, passEnv = [], signal = new AbortController().signal } = options;
  const { id, env: needed = [], projectFiles = [] } = harness.descriptor;
  const nonce = systemClock.randomId();
  const log = {
    id: "adopt",
    nonce,
    lastSeq: 0,
    storedBytes: 0,
    read: async () => [],
    attachment: async () => undefined,
  };
  const commands = commandAccess(options, { id: log.id, sandboxed: false });
  const location = await workspaces.locate(ref);
  const workspace = await workspaces.open({
    location,
    ref,
    log,
    resuming: false,
    turnId: "t1",
    commands,
    signal,
  });
  const { cwd, root } = workspace;
  const masker = createMasker(secretsIn(source));
  const envFiles = workspace.watchEnvFiles((text) => masker.learn(secretsInEnvFile(text)));
  let agent: HarnessSession | undefined;
  try {
    agent = await harness.open({
      conversationId: log.id,
      exclusionKey: nonce,
      cwd,
      root,
      env: agentEnvironment(source, [...needed, ...passEnv]),
      untrustedFiles: await workspace.untrustedFiles(projectFiles),
      browse: true,
      signal,
      emitEvent() {},
    });
    const sessions = agent.nativeSessions;
    if (!sessions)
      throw new ThreadkeepError("unsupported", `The harness "${id}" has no sessions of its own to adopt.`);
    async function read(sessionId: string) {
      const turns = (await sessions?.read(sessionId)) ?? [];
      // An env file that the session wrote may have changed since.
      for (const event of turns.flatMap(({ events }) => events)) {
        envFiles.beforeEvent(event);
        if (event.type === "tool.called" || event.type === "tool.updated") envFiles.beforeAction(event.data);
      }
      return turns;
    }
    return await use({ sessions: { list: sessions.list, read }, cwd, masker });
  } finally {
    await Promise.all([agent?.close(), workspace.close()]);
  }
}

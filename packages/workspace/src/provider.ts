import type { RunnerOptions } from "@threadkeep/contract";
import type { Workspace, WorkspaceProvider, WorkspaceRequest } from "@threadkeep/contract/workspace";
import { watchEnvFiles } from "./env-file-watcher.ts";
import { followLinks } from "./links.ts";
import { listFiles } from "./list-files.ts";
import { sandboxHome, undoDirectoryOf } from "./local-data.ts";
import { findLocation, type LocalLocation, liesInAny, workspaceNames } from "./location.ts";
import { announcePresence } from "./presence.ts";
import { digestFilesOf } from "./profile-files.ts";
import { findUntrustedFiles } from "./project-files.ts";
import type { Resumed } from "./resume.ts";
import { planView } from "./sandbox-view.ts";
import { enterWorktree } from "./worktree.ts";
import { holdWorktree } from "./worktrees/in-use.ts";

/** With no store there are no checkpoints. */
type Options = Partial<Pick<RunnerOptions, "store">> &
  Pick<RunnerOptions, "workspace" | "sandbox" | "env" | "isTrusted" | "claim">;

/** Workspaces as directories and git work trees on this machine. */
export function localWorkspaces(options: Options): WorkspaceProvider {
  return {
    names: () => workspaceNames(options.workspace),
    locate: (ref, turn) => findLocation(ref, options.workspace ?? {}, turn),
    liesIn: ({ cwd }, directories) => liesInAny(cwd, directories),
    open: (request) => open({ ...request, location: withOriginal(request.location, options) }, options),
  };
}

function withOriginal(location: LocalLocation, { workspace: { copyOf } = {} }: Options): LocalLocation {
  return copyOf === undefined ? location : { ...location, copyOf: { top: location.root, original: copyOf } };
}

async function open(request: WorkspaceRequest, options: Options): Promise<Workspace> {
  const { log, commands, signal } = request;
  const { store, workspace: { confined, saveWork = true, worktree } = {} } = options;
  const { hidden = [], homes } = options.sandbox ?? {};
  // Below the root, a sandboxed agent could make a repository whose config names programs for git to run.
  const gitFrom = commands.sandbox ? request.location.root : request.location.cwd;
  const { location, restored, track, close } =
    saveWork && store?.attachments
      ? await (await import("./resume.ts")).resumeWork(request, { ...options, store }, gitFrom)
      : await withoutCheckpoints(request, gitFrom);
  let release = () => {};
  try {
    if (request.worktree && location.copyOf) release = await holdWorktree(location.copyOf.top, signal);
    if (location.copyOf && worktree) {
      const { setUpWorktree } = await import("./worktrees/set-up.ts");
      await setUpWorktree(location.copyOf, { settings: worktree, commands, signal });
    }
  } catch (error) {
    await close().finally(release);
    throw error;
  }

  const presence = announcePresence(location.root, log.id);
  // On a server, whoever reads this log may have no right to know of the other conversation.
  const nameOf = (id: string) => (confined ? "Another conversation" : `"${id}"`);
  const takeNotes = () =>
    [...new Set(presence.takeOthers().map(nameOf))].map(
      (who) => `${who} is at work in this directory too. With --worktree, each has its own.`,
    );
  const isOff = saveWork && store && !store.attachments;

  return {
    ...location,
    restored,
    notes: [
      ...location.notes,
      ...(restored ? [restored] : []),
      ...(isOff ? [`Checkpoints are off, since a ${store.kind} store keeps no attachments.`] : []),
      ...takeNotes(),
    ],
    untrustedFiles: (names) => findUntrustedFiles(names, location, options),
    realPath: followLinks,
    listFiles,
    digestFilesOf,
    async sandboxView(settings, profile) {
      const privateDirectories = [undoDirectoryOf(options.workspace), ...(homes ? [homes] : [])];
      return {
        ...(await planView(location, { ...settings, hidden: [...hidden, ...privateDirectories] }, profile)),
        home: homes && sandboxHome(homes, log.nonce),
      };
    },
    watchEnvFiles: (onText) => watchEnvFiles(location, onText),
    trackChanges: (findSecrets) => track?.({ findSecrets, takeNotes }),
    async close() {
      presence.leave();
      await close().finally(release);
    },
  };
}

async function withoutCheckpoints(
  { location, worktree, log, ref }: WorkspaceRequest,
  gitFrom: string,
): Promise<Resumed> {
  return {
    location: worktree
      ? await enterWorktree(location, { id: log.id, baseCommit: ref?.baseCommit, gitFrom })
      : location,
    close: async () => {},
  };
}

// Gets a workspace ready for an attempt: finds its directory, and brings the files up to the log.
import { relative } from "node:path";
import type { RunnerOptions } from "@threadkeep/contract";
import type { ChangeTracker, WorkspaceRequest } from "@threadkeep/contract/workspace";
import { askGit } from "@threadkeep/internal/git/run";
import { createTracker, type TrackerOptions } from "./checkpoints/capture/tracker.ts";
import { openTrackedCheckout } from "./checkpoints/checkout.ts";
import { rebuild } from "./checkpoints/history/rebuild.ts";
import { findUnseen } from "./checkpoints/history/seen.ts";
import { undoAreaOf, undoDirectoryOf } from "./local-data.ts";
import type { LocalLocation } from "./location.ts";
import { enterOwnWorktree, findOwnWorktree } from "./own-worktree.ts";
import { resumeBundle } from "./saved-work/saved-work.ts";

type Options = Pick<RunnerOptions, "store" | "workspace" | "env" | "claim" | "sandbox">;

export interface Resumed {
  location: LocalLocation;
  /** What became of work from elsewhere. */
  restored?: string;
  track?(options: Pick<TrackerOptions, "findSecrets" | "takeNotes">): ChangeTracker;
  close(): Promise<void>;
}

export async function resumeWork(
  request: WorkspaceRequest,
  options: Options,
  gitFrom: string,
): Promise<Resumed> {
  const { log, ref, worktree } = request;
  const { env = process.env, workspace: settings } = options;
  const inOwnWorktree = () =>
    enterOwnWorktree(request.location, log, { baseCommit: ref?.baseCommit, gitFrom });
  const open = ({ root }: LocalLocation) => openTrackedCheckout(root, log, undoAreaOf(settings, log.nonce));

  const existing = worktree ? undefined : await findOwnWorktree(request.location, log, settings);
  let location: LocalLocation = worktree
    ? await inOwnWorktree()
    : (worktree === undefined && existing) || request.location;
  let checkout = await open(location);
  let unseen = checkout ? await findUnseen(checkout) : [];
  // A server or a worker has nobody to ask about a conflict, and its checkout may hold another conversation's work.
  const isStranger =
    checkout?.gitDir && checkout.state.seq === 0 && unseen.length > 0 && worktree === undefined;
  if (isStranger && options.claim !== "none" && !location.copyOf && (await holdsOtherWork(location))) {
    await checkout?.close();
    location = await inOwnWorktree();
    checkout = await open(location);
    unseen = checkout ? await findUnseen(checkout) : [];
  }
  if (!checkout)
    return {
      location: {
        ...location,
        notes: [...location.notes, "Checkpoints are off, since git is not installed."],
      },
      close: async () => {},
    };

  // A person who takes a conversation out of its work tree has not asked for that work in their checkout.
  if (worktree === false && existing && unseen.length > 0) {
    checkout.state.seq = log.lastSeq;
    unseen = [];
    location = { ...location, notes: [...location.notes, `The work so far stays in ${existing.root}.`] };
  }

  const opened = checkout;
  try {
    // Work in one project says nothing about the files of another.
    const isOurs =
      unseen.every(({ workspace }) => workspace === undefined || workspace === ref?.name) ||
      checkout.state.seq > 0;
    const fromBundle = await resumeBundle(request, {
      dir: location.root,
      isCi: Boolean(env.CI),
      storeKind: options.store.kind,
    });
    const { note, rebased } = await rebuild(checkout, isOurs ? unseen : [], {
      manner: request.resuming ? "exact" : "on-top",
      mayBeWiped: (request.resuming || Boolean(env.CI)) && !(worktree === false && existing),
      keepLocal: request.keepLocal,
      isOwnWorktree: location.copyOf !== undefined,
      keep: relative(checkout.top, location.cwd),
    });
    let tracker: ReturnType<typeof createTracker> | undefined;
    return {
      location,
      restored: note ?? fromBundle,
      track(more) {
        tracker = createTracker(opened, {
          ...more,
          cwd: location.cwd,
          workspace: ref?.name,
          baseCommit: ref?.baseCommit,
          settings: settings?.checkpoints,
          alone: location.copyOf !== undefined,
          excluded: [
            undoDirectoryOf(settings),
            ...(options.sandbox?.hidden ?? []).filter((path) => path.startsWith("/")),
          ],
          rebased,
          inherited: request.saved,
        });
        return tracker;
      },
      async close() {
        tracker?.close();
        await opened.close();
      },
    };
  } catch (error) {
    await opened.close();
    throw error;
  }
}

async function holdsOtherWork({ root }: LocalLocation): Promise<boolean> {
  return Boolean(
    await askGit(["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=all"], {
      cwd: root,
    }),
  );
}

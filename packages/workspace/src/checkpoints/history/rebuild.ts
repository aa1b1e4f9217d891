// Brings a checkout up to the log's last checkpoint.

import { type Checkpoint, type GitState, isOwnWork, ThreadkeepError } from "@threadkeep/contract";
import { WORKTREE_BRANCHES } from "@threadkeep/internal/git/worktree-place";
import { type Checkout, currentBranch, openCheckout } from "../../git/checkout.ts";
import type { TrackedCheckout } from "../checkout.ts";
import { listPaths } from "../files/paths.ts";
import { withoutBlocked, writeFiles } from "../files/write-disk.ts";
import { planHeadMove } from "../git/move-head.ts";
import { isAncestor } from "../git/refs.ts";
import { fetchCommits, initSubmodules, restoreRefs } from "../git/restore-commits.ts";
import { type Scan, scanWorkspace } from "../git/scan.ts";
import { describeRebuild } from "./describe-rebuild.ts";
import { historiesOf } from "./file-history.ts";
import { planRebuild, type RebuildRequest } from "./plan-rebuild.ts";
import { markSeen, recordsOf } from "./seen.ts";

export interface RebuildOptions {
  /**
   * If the checkout has moved on: `exact` goes back to the log's commit and branch; `on-top` merges the work
   * into the checkout's own commit; `restore` tries that first.
   */
  manner: "exact" | "on-top" | "restore";
  /** A checkout that has been reset gets everything again. */
  mayBeWiped?: boolean;
  /** On a conflict, the checkout's version stays. */
  keepLocal?: boolean;
  /** It stays on its own branch. */
  isOwnWorktree?: boolean;
  /** A directory, from the top, that must stay though it becomes empty. */
  keep: string;
}

export interface Rebuilt {
  /** For the person and the agent. Absent if nothing was to do. */
  note?: string;
  /** Paths that differ from the log because the checkout is on another commit. */
  rebased: Set<string>;
}

/** Where HEAD may go. With no commit, it stays, and the work goes on top of it. */
type HeadTarget = { commit?: string; branch?: string };

export async function rebuild(
  checkout: TrackedCheckout,
  unseen: Checkpoint[],
  options: RebuildOptions,
): Promise<Rebuilt> {
  const { log, state, repository } = checkout;
  const isDue = unseen.length > 0 || options.manner === "restore";
  if (log.lastSeq === 0 || !(isDue || options.mayBeWiped)) return { rebased: new Set() };
  const git = checkout.gitDir ? await openCheckout(checkout.top) : undefined;
  let scan = await scanWorkspace(repository, state.index);
  const wiped =
    options.mayBeWiped === true &&
    state.seq > 0 &&
    git !== undefined &&
    (await wasWiped(git, scan, state.git));
  if (!isDue && !wiped) return { rebased: new Set() };

  const isFresh = state.seq === 0 || wiped;
  const all = state.seq === 0 ? unseen : await log.read(0);
  const incoming = isFresh ? all : unseen;
  const loggedHead = all.findLast((checkpoint) => checkpoint.git)?.git?.head;
  if (loggedHead && !git && isFresh) throw noRepository(checkout.top);
  const logged = git && (await fetchCommits(git, log, all, options.manner === "exact"));
  const histories = historiesOf(incoming, recordsOf(checkout));
  if (git && scan && (await initSubmodules(git, scan, [...histories.keys()])))
    scan = await scanWorkspace(repository, undefined);

  const whole = options.manner === "restore" ? historiesOf(all) : undefined;
  const hasNewCommits =
    isFresh || options.manner === "restore" || unseen.some((it) => it.git && isOwnWork(it));
  const targets =
    git && logged ? await headTargets(git, logged, { ...options, isFresh, hasNewCommits }) : [{}];
  const containsLogged =
    git !== undefined && logged !== undefined && (await isAncestor(git, logged.head, git.head));
  const request = { unseen: histories, whole, scan, head: git?.head, logged, containsLogged, isFresh };
  const { plan, headMove } = await choosePlan(checkout, git, request, {
    targets,
    keepLocal: options.keepLocal,
  });

  writeFiles(checkout.top, withoutBlocked(checkout.top, plan.writes), {
    tag: checkout.key,
    keep: options.keep,
  });
  const moved = await headMove?.move();
  const keepsCommitsAside = isFresh && !moved && !options.isOwnWorktree;
  const refs =
    git && logged
      ? await restoreRefs(git, {
          ...logged.refs,
          ...(keepsCommitsAside && (await branchOfCommits(git, logged))),
        })
      : [];
  await markSeen(checkout, incoming, { withPrivate: false });
  if (moved || isFresh) state.head = moved ? logged?.head : git?.head;
  checkout.save();

  const onTopOf = !moved && loggedHead && git?.head !== loggedHead ? git?.head : undefined;
  return {
    note: describeRebuild(plan, incoming, {
      refs,
      isFresh,
      onTopOf,
      detachedAt: moved?.detached ? logged?.head : undefined,
    }),
    rebased: new Set(onTopOf ? [...histories.keys(), ...plan.writes.keys()] : []),
  };
}

/** In order of preference. */
async function headTargets(
  git: Checkout,
  { head: commit, base, branch: loggedBranch }: GitState,
  {
    manner,
    isOwnWorktree,
    isFresh,
    hasNewCommits,
  }: RebuildOptions & { isFresh: boolean; hasNewCommits: boolean },
): Promise<HeadTarget[]> {
  // A work tree's branch belongs to that work tree.
  const branch = loggedBranch?.startsWith(`refs/heads/${WORKTREE_BRANCHES}`) ? undefined : loggedBranch;
  // A resumed turn needs the same branch, since the action that was approved may be to push it.
  if (manner === "exact") return [{ commit, branch }];
  const bringsCommits = hasNewCommits && commit !== base;
  if (!(bringsCommits || isFresh) || !(await isAncestor(git, git.head, commit)))
    return manner === "restore" ? [{}, { commit }] : [{}];
  // In a new turn, the agent's commits belong on the branch that it made them on.
  return [
    { commit, branch: manner === "on-top" && bringsCommits && !isOwnWorktree ? branch : undefined },
    {},
  ];
}

/** The first target that gives no conflict. With `keepLocal`, the last will do. */
async function choosePlan(
  checkout: TrackedCheckout,
  git: Checkout | undefined,
  request: Omit<RebuildRequest, "movesHead">,
  { targets, keepLocal }: { targets: HeadTarget[]; keepLocal?: boolean },
) {
  let conflicts: string[] | undefined;
  for (const target of targets) {
    const headMove = git && target.commit ? await planHeadMove(git, target.commit, target.branch) : undefined;
    const plan = await planRebuild(checkout, { ...request, movesHead: headMove !== undefined });
    const staged = headMove?.stagedInTheWay ?? [];
    const mayConflict = keepLocal && target === targets.at(-1);
    if (staged.length === 0 && (plan.conflicts.length === 0 || mayConflict)) return { plan, headMove };
    conflicts ??= [...new Set([...plan.conflicts, ...staged])];
  }
  throw new ThreadkeepError(
    "conflict",
    `The saved work would overwrite local changes to: ${listPaths(conflicts ?? [])}.`,
    {
      hint: `Nothing was changed. Put those files back, or use a fresh clone. To go on with them as they are here: threadkeep resume ${checkout.log.id} --accept-changes`,
    },
  );
}

/** When the work goes on top of another branch, the agent's own still gets its commits. */
async function branchOfCommits(
  git: Checkout,
  { head, base, branch }: GitState,
): Promise<Record<string, string>> {
  return branch && head !== base && branch !== (await currentBranch(git)) ? { [branch]: head } : {};
}

/** Whether a checkout that held the work is now clean, with no commit on top of it. CI resets one that it uses again. */
async function wasWiped(
  git: Checkout,
  scan: Scan | undefined,
  logged: GitState | undefined,
): Promise<boolean> {
  if (!scan || !logged || scan.modified.size + scan.untracked.size > 0) return false;
  return git.head === logged.head || !(await isAncestor(git, logged.head, git.head));
}

const noRepository = (top: string) =>
  new ThreadkeepError(
    "workspace_unavailable",
    `There is saved work to restore, and ${top} is no git checkout.`,
    {
      hint: "Resume from a clone of the project.",
    },
  );

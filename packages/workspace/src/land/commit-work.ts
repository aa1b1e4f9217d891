// Makes a landing's commits, and moves no ref.
import { type Checkpoint, isLandable, isOwnWork } from "@threadkeep/contract";
import { ownIdentityEnv } from "@threadkeep/internal/git/environment";
import { worktreePlace } from "@threadkeep/internal/git/worktree-place";
import { createFileReader } from "../checkpoints/checkout.ts";
import { historiesOf, ownRunsOf, type Step, withheldIn } from "../checkpoints/history/file-history.ts";
import { displacedBy, writeTree } from "../project/write-tree.ts";
import { findAgentCommits, joinUnchanged } from "./agent-commits.ts";
import { commitAsUser, withTrailers } from "./commits.ts";
import type { LandContext } from "./context.ts";
import type { Earlier } from "./earlier.ts";
import type { Hooks } from "./hooks.ts";
import { defaultMessage } from "./message.ts";
import { planFiles } from "./plan-files.ts";
import { rangesOf } from "./ranges.ts";
import { conflictWithBranch } from "./refusals.ts";

interface Selection {
  /** Absent on a branch that has no commit yet. */
  tip?: string;
  hooks: Hooks;
  earlier: Earlier;
  /** What was asked for, and the part of it that the branch lacks. */
  chosen: Checkpoint[];
  pending: Checkpoint[];
}

export async function commitWork(context: LandContext, { tip, hooks, earlier, chosen, pending }: Selection) {
  const { project, work, records } = context;
  const conversationId = work.log.id;
  const empty = await project.emptyTree();
  const { start, agentHead } = tip ? await addAgentCommits(context, tip, pending) : {};
  const retried = earlier.leftOut.size > 0 ? [...historiesWith(context, chosen)] : [];
  const histories = new Map([
    ...historiesWith(context, pending),
    ...retried.filter(([path]) => earlier.leftOut.has(path)),
  ]);
  const { tree, leftOut, changes } = await applyHistories(context, histories, { start, agentHead });

  let head = start;
  const message = context.message ?? defaultMessage(work, pending, context.commands.mask);
  if (changes && !context.dryRun) {
    const ranges = rangesOf(work.checkpoints, pending);
    const trailers =
      ranges.length > 0 ? ranges.map((range) => ({ conversationId, range })) : [{ conversationId }];
    const draft = await hooks.beforeCommit({
      parent: async () => start ?? project.text(["commit-tree", empty], "", ownIdentityEnv(0)),
      tree,
      message: await withTrailers(project, message, trailers),
    });
    head = await commitAsUser(project, { ...draft, parents: start ? [start] : [] });
  }

  const isInferred = (path: string) => histories.get(path)?.some((step) => isOwnWork(step) && step.inferred);
  const result = context.dryRun ? tree : head;
  const changed = result ? await project.pathsBetween(tip ?? empty, result) : [];
  const { withheld, unnamed } = withheldIn(pending, ({ id }) => records.get(id));
  const named = leftOut.filter(({ reason }) => context.showWithheld || reason !== "untracked");
  const isLeftOut = new Set(leftOut.map(({ path }) => path));
  const isHeld = context.seenSeq >= (pending.at(-1)?.seq ?? 0);
  return {
    head,
    message,
    isOwnCommit: changes,
    hasWork: [...histories].some(([path, steps]) => !isLeftOut.has(path) && ownRunsOf(steps).length > 0),
    held: isHeld ? { before: tip ?? empty, after: tree, paths: new Set(histories.keys()) } : undefined,
    files: [
      ...changed.filter(isInferred).map((path) => ({ path, inferred: true })),
      ...changed.filter((path) => !isInferred(path)).map((path) => ({ path })),
    ],
    leftOut: [...withheld.filter(({ reason }) => reason !== "commits"), ...named],
    unnamed: unnamed + leftOut.length - named.length,
  };
}

/**
 * If the branch cannot take the agent's commits unchanged, each is made again from the checkpoints, with its
 * author and its message.
 */
async function addAgentCommits(
  context: LandContext,
  tip: string,
  pending: Checkpoint[],
): Promise<{ start?: string; agentHead?: string }> {
  const { project, work } = context;
  const agent = await findAgentCommits(project, work, { tip, pending, to: context.to });
  if (!agent) return { start: tip };
  const joined = await joinUnchanged(project, work, tip, agent);
  if (joined) return { start: joined, agentHead: agent.head };

  let [start, agentHead]: [string, string?] = [tip, agent.present];
  for (const { commit, seq, paths } of agent.commits) {
    const until = pending.filter((it) => it.seq <= seq);
    const histories = new Map([...historiesWith(context, until)].filter(([path]) => paths.has(path)));
    const { tree, changes } = await applyHistories(context, histories, { start, agentHead });
    if (changes) start = await commitAsUser(project, { ...commit, tree, parents: [start] });
    agentHead = commit.id;
  }
  return { start, agentHead };
}

async function applyHistories(
  { project, work, records }: LandContext,
  histories: Map<string, Step[]>,
  { start, agentHead }: { start?: string; agentHead?: string },
) {
  const { writes, conflicts, leftOut } = await planFiles(project, {
    histories,
    checkpoints: work.checkpoints,
    privateOf: ({ id }) => records.get(id),
    readFile: createFileReader(work.log, records.content),
    start,
    agentHead,
    directories: [project.top, worktreePlace(project.top, work.log.id).path],
  });
  const before = start ?? (await project.emptyTree());
  const tree = await writeTree(project, before, writes);
  const changed = await project.pathsBetween(before, tree);
  const all = [...conflicts, ...displacedBy(writes, changed)];
  if (all.length > 0) throw conflictWithBranch(all);
  return { tree, leftOut, changes: changed.length > 0 };
}

/** The changes of others stay in each history: they tell what was thrown away, and where a commit by hand left off. */
function historiesWith({ work, records }: LandContext, own: Checkpoint[]): Map<string, Step[]> {
  const wanted = new Set(own);
  const isLater = (it: Checkpoint) => !isLandable(it) && it.seq > (own[0]?.seq ?? Infinity);
  return historiesOf(
    work.checkpoints.filter((it) => wanted.has(it) || isLater(it)),
    ({ id }) => records.get(id),
  );
}

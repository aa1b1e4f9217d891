// Lands a conversation's work. The commit is made aside, and only then does anything of the user's change.
import { isLandable, type LandResult, ThreadkeepError } from "@threadkeep/contract";
import { moveBranch, tipOf } from "@threadkeep/internal/git/branches";
import { withoutCheckout } from "@threadkeep/internal/process/without-checkout";
import { isAncestor } from "../checkpoints/git/refs.ts";
import type { Project } from "../project/project.ts";
import { inShell, requireSuccess, runCommand } from "../worktrees/run-command.ts";
import { withScratch } from "../worktrees/scratch.ts";
import { setUpWorktree } from "../worktrees/set-up.ts";
import { commitWork } from "./commit-work.ts";
import type { LandContext } from "./context.ts";
import { findEarlier } from "./earlier.ts";
import { openHooks } from "./hooks.ts";
import { pushBranch, refuseIfPrivate } from "./push.ts";
import { rangesOf } from "./ranges.ts";
import { branchMoved } from "./refusals.ts";
import { currentBranchOf, findTarget, type Target } from "./target.ts";
import { type Move, updateCheckout } from "./update-checkout.ts";

export async function land(context: LandContext): Promise<LandResult> {
  const { project, work, turnId, to = Infinity, dryRun } = context;
  if (work.saved && work.checkpoints.length === 0) throw savedWhole(work.log.id);
  const target = await findTarget(project, context.branch, context.push);
  const hooks = await openHooks(project, context);
  const earlier = await findEarlier(project, work, target.tip);
  const chosen = work.checkpoints.filter(
    (it) => isLandable(it) && it.seq <= to && (turnId === undefined || it.turnId === turnId),
  );
  const pending = chosen.filter(({ id }) => !earlier.landed.has(id));

  const { head, isOwnCommit, hasWork, held, message, ...files } = await commitWork(context, {
    tip: target.tip,
    hooks,
    earlier,
    chosen,
    pending,
  });
  const landed = head !== target.tip;
  const commit = landed ? head : (earlier.commit ?? (hasWork ? head : undefined));
  const otherBranches = await findOtherBranches(context, head);
  const result = {
    conversationId: work.log.id,
    commit: commit ?? null,
    branch: target.branch,
    landed,
    ...files,
    otherBranches,
  };
  if (dryRun) return { ...result, commit: null, landed: landed || isOwnCommit, message: message.trim() };
  if (!head || !commit) return result;

  await refuseIfPrivate(context, target, head);
  if (context.gate !== undefined && (landed || head !== (target.remote ? target.remote.tip : target.local)))
    await runGate(context, context.gate, head);
  if (head !== target.local) await moveTo(project, target, { to: head, held });

  if (!work.landings.some((it) => it.commit === commit && it.branch === target.branch)) {
    const leftOut = files.leftOut.flatMap(({ path, reason }) => (reason === "untracked" ? [] : path));
    const ranges = rangesOf(work.checkpoints, landed ? pending : chosen);
    await context.record({ commit, branch: target.branch, ranges, ...(leftOut.length > 0 && { leftOut }) });
  }
  if (isOwnCommit) await hooks.afterCommit(head);
  await pushBranch(context, target, { commit: head, hooks });
  return { ...result, pushedTo: target.remote?.name };
}

/** Branches that the agent committed to and then left. Their files are in no checkpoint. */
async function findOtherBranches(
  { project, work }: LandContext,
  head: string | undefined,
): Promise<string[]> {
  const made = new Set(work.checkpoints.flatMap(({ commits = [] }) => commits.map(({ id }) => id)));
  const names: string[] = [];
  for (const [ref, id] of Object.entries(work.checkpoints.findLast(({ git }) => git)?.git?.refs ?? {})) {
    const isElsewhere =
      ref.startsWith("refs/heads/") && !made.has(id) && !(head && (await isAncestor(project, id, head)));
    if (isElsewhere) names.push(ref.slice("refs/heads/".length));
  }
  return names;
}

function runGate(context: LandContext, gate: string, commit: string): Promise<void> {
  const { project } = context;
  const commands = { ...context.commands, env: withoutCheckout(context.commands.env, project.top) };
  return withScratch(project, { commit }, async ({ top }) => {
    await setUpWorktree({ top, original: project.top }, { ...context, commands });
    const hint =
      'Nothing was changed. A gate runs on a clean checkout of the commit: install what it needs with "worktree.setup" in the config.';
    requireSuccess(await runCommand(commands, { command: inShell(gate), top }), "The gate", hint);
  });
}

/** As with `git merge`, the branch moves last, so a crash leaves the work as uncommitted changes. */
async function moveTo(
  project: Project,
  { branch, isCheckedOut, local }: Target,
  move: Omit<Move, "from">,
): Promise<void> {
  const isAsFound =
    (await tipOf(project.call, branch)) === local &&
    ((await currentBranchOf(project)) === branch) === isCheckedOut;
  if (!isAsFound) throw branchMoved(branch);
  if (isCheckedOut) await updateCheckout(project, { ...move, from: local ?? (await project.emptyTree()) });
  if (!(await moveBranch(project.call, branch, { from: local, to: move.to, reason: "threadkeep land" })))
    throw branchMoved(branch);
}

const savedWhole = (id: string) =>
  new ThreadkeepError("unsupported", `The work of "${id}" was saved whole, without checkpoints.`, {
    hint: `Bring it into your checkout, and commit it there: threadkeep restore ${id}`,
  });

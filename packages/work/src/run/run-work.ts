import { type Lease, ThreadkeepError, type TurnContext, type TurnResult } from "@threadkeep/contract";
import {
  foldWork,
  type RunWorkOptions,
  WORK_HARNESS,
  WORK_TAKEN_UP,
  type WorkResult,
  type WorkState,
  workLabels,
} from "@threadkeep/contract/work";
import { oneAtATime } from "@threadkeep/internal/async/one-at-a-time";
import { requireAgents } from "../require-agents.ts";
import { driveIn, findConversation, workspaceOf } from "./agents/conversation.ts";
import { ownHarness } from "./agents/own-harness.ts";
import { findBranchState } from "./branch.ts";
import { control, type Report } from "./control.ts";
import { openRepository } from "./git/repository.ts";
import { runWorktrees } from "./git/worktrees.ts";
import { tidy } from "./leftovers.ts";
import { branchOf } from "./names.ts";
import { openingEvents, planAction } from "./proposal.ts";
import { readWork } from "./read-work.ts";
import type { Run, RunContext } from "./run.ts";

const NOTHING_OPEN = { approvals: [], questions: [], budgets: [], problems: [] };

/**
 * Takes a plan as far as it can go, from wherever its run had got to. A second controller is `busy`.
 * @example await runWork({ prepared, backend, createRunner, runner: { store, harnesses }, onWait })
 */
export async function runWork(options: RunWorkOptions): Promise<WorkResult> {
  const { prepared, runner, takeover } = options;
  const { runId } = prepared.plan;
  requireAgents(prepared.plan, runner);
  const repository = await openRepository(prepared.root);
  const context: RunContext = {
    ...options,
    runId,
    branch: branchOf(runId),
    repository,
    worktrees: runWorktrees(repository, runId),
  };
  const lease = await runner.store.lease(runId, { takeover });
  if (!lease) {
    throw new ThreadkeepError("busy", `Another controller has the run "${runId}".`, {
      hint: `Watch it with: threadkeep work status ${runId}. If its machine is gone, add --takeover.`,
    });
  }
  return runUnder(lease, context).finally(() => lease.release());
}

async function runUnder(lease: Lease, context: RunContext): Promise<WorkResult> {
  const { backend, runId, branch, onState } = context;
  const { plan } = context.prepared;
  let state = await readOwnRun(context);
  let report: Report | undefined;
  const inOrder = oneAtATime();

  function catchUp(): Promise<void> {
    return inOrder(async () => {
      const before = state;
      state = await readWork(backend, runId, state);
      if (state !== before) onState?.(state);
    });
  }

  async function takeTurn(turn: TurnContext): Promise<TurnResult> {
    const { signal } = turn;
    const run: Run = {
      ...context,
      signal,
      state: () => state,
      record: (...events) => turn.record(events).then(catchUp),
    };
    await catchUp();
    if (state.plan?.turnId !== turn.turnId) await run.record(...openingEvents(context, state));
    if (!state.approvedRevisions.includes(plan.revision)) {
      const { decision } = await turn.requestApproval({
        toolCallId: "plan",
        action: planAction(plan, branch),
      });
      if (decision === "deny") {
        report = { outcome: "denied", ...NOTHING_OPEN };
        return { stopReason: "denied" };
      }
      await catchUp();
    }
    report = await control(run);
    const text = summarize(state, report);
    turn.emitEvent({ type: "agent.text", data: { text } });
    return {
      stopReason: "end_turn",
      ...(report.outcome === "failed" && { error: { code: "agent_failed", message: text } }),
    };
  }

  await findBranchState(context, state);
  if ((await context.shouldStart?.()) === false) return { outcome: "stopped", state, ...NOTHING_OPEN };
  onState?.(state);
  const turnId = await openTurn(context, state);
  const signal = AbortSignal.any([lease.lost, ...(context.signal ? [context.signal] : [])]);
  const driven = await driveIn(
    { ...context, signal },
    { id: runId, dir: context.repository.commonDir, lease },
    {
      harnesses: [ownHarness(takeTurn)],
      // No approval rule may approve a plan, however broad it is.
      rules: [],
      metered: false,
      idleTimeoutMs: Infinity,
    },
  );
  await catchUp();

  if (driven.outcome === "blocked") throw ThreadkeepError.from(driven.error);
  if (driven.outcome === "stopped") return { outcome: "stopped", state, ...NOTHING_OPEN };
  if (driven.outcome === "waiting")
    return { outcome: "parked", state, ...NOTHING_OPEN, approvals: await backend.listApprovals(runId) };
  await tidy(context, state);
  const { events } = await backend.getEvents(runId, { type: ["turn.failed", "turn.cancelled"], last: 1 });
  const end = events.find((event) => event.turnId === turnId);
  if (report && end?.type !== "turn.cancelled") return { ...report, state };
  if (end?.type === "turn.failed") throw ThreadkeepError.from(end.data.error);
  return { outcome: "cancelled", state, ...NOTHING_OPEN };
}

async function readOwnRun({ backend, runId }: RunContext): Promise<WorkState> {
  const existing = await findConversation(backend, runId);
  if (!existing) return foldWork([]);
  if (existing.labels[workLabels.run] === runId) return readWork(backend, runId);
  throw new ThreadkeepError(
    "already_exists",
    `There is a conversation "${runId}" already, and it is not a run.`,
    {
      hint: "Give the run another id.",
    },
  );
}

/**
 * Reuses a turn that waits for this plan's approval, so that the inbox keeps the same request. Any other
 * turn is replaced: the state is in the events, and a new turn starts with no crashes counted.
 */
async function openTurn({ backend, runId, prepared, budget }: RunContext, state: WorkState): Promise<string> {
  const { revision } = prepared.plan;
  await backend.createConversation({ id: runId, title: `Run ${runId}`, labels: { [workLabels.run]: runId } });
  if (budget) await backend.setBudget({ scope: { kind: "conversation", id: runId }, budget });
  const [pending] = await backend.listApprovals(runId);
  const { unfinishedTurns } = await backend.getConversation(runId);
  if (
    pending &&
    unfinishedTurns === 1 &&
    pending.turnId === state.plan?.turnId &&
    state.plan.revision === revision
  )
    return pending.turnId;
  // The new turn is sent first, so that a crash in between leaves a turn for a server to take up.
  const { turnId } = await backend.send(runId, {
    text: `Run revision ${revision} of the plan.`,
    harness: WORK_HARNESS,
    workspace: workspaceOf(runId),
    worktree: false,
    sandbox: false,
  });
  for (;;) {
    const { turnId: oldest } = await backend.getConversation(runId);
    if (oldest === undefined || oldest === turnId) return turnId;
    await backend.cancel(runId, { turnId: oldest, reason: WORK_TAKEN_UP });
  }
}

function summarize({ view }: WorkState, { approvals, questions, budgets, problems }: Report): string {
  const tasks = view?.tasks ?? [];
  const accepted = tasks.filter(({ status }) => status === "accepted");
  return [
    `${accepted.length} of ${tasks.length} tasks are accepted, on the branch ${view?.branch}.`,
    ...tasks.filter(({ status }) => status === "failed").map(({ id }) => `"${id}" is out of attempts.`),
    ...approvals.map(({ conversationId }) => `"${conversationId}" waits for an approval.`),
    ...questions.map(({ conversationId }) => `"${conversationId}" waits for an answer.`),
    ...budgets.map(({ conversationId }) => `"${conversationId}" waits for a higher budget.`),
    ...problems.map(({ taskId, error }) => `"${taskId}" cannot go on: ${error.message}`),
  ].join("\n");
}

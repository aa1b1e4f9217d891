import { listWaits, toErrorInfo, type Wait, type WaitKind } from "@threadkeep/contract";
import { type AttemptState, resultOf, type Task, type WorkResult } from "@threadkeep/contract/work";
import { oneAtATime } from "@threadkeep/internal/async/one-at-a-time";
import { accept, deliver, withdraw } from "./accept.ts";
import { applyBranchState, findBranchState, refuseIfMoved } from "./branch.ts";
import { openAttempts, tidy } from "./leftovers.ts";
import { basesOf } from "./names.ts";
import type { Run } from "./run.ts";
import { nextTasks } from "./schedule.ts";
import { begin, check, review, type Stage, write } from "./stages.ts";

export type Report = Omit<WorkResult, "state">;

const STAGES = { writing: write, checking: check, reviewing: review, merging: accept };

/** Takes an approved plan as far as it can go. */
export async function control(run: Run): Promise<Report> {
  const { plan } = run.prepared;
  const tasks = new Map(plan.tasks.map((task) => [task.id, task]));
  const basisOf = basesOf(plan);
  const merging = oneAtATime();
  const active = new Map<string, Promise<void>>();
  const parked = new Map<string, string>();
  const problems = new Map<string, unknown>();
  const lastAttempt = ({ id }: Task) => run.state().histories.get(id)?.attempts.at(-1);

  async function obstacleTo(
    taskId: string,
    { basis, base, commit }: AttemptState,
  ): Promise<string | undefined> {
    const task = tasks.get(taskId);
    if (!task || basisOf(task) !== basis || resultOf(run.state().histories.get(taskId), task))
      return "The task has changed.";
    if (task.needs.some((id) => !resultOf(run.state().histories.get(id), tasks.get(id) as Task)))
      return "A task that it needs has changed.";
    const here = await run.repository.contains(run.state().head as string, base);
    return here && (!commit || (await run.repository.resolve(commit)))
      ? undefined
      : "Its commits are not here.";
  }

  async function step(stage: Stage, task: Task, attempt: AttemptState): Promise<void> {
    const event = await stage(run, task, attempt);
    if (event) await run.record(event);
    else parked.set(task.id, attempt.reviewConversationId ?? attempt.conversationId);
    if (event && stage === write) await run.worktrees.remove(attempt.conversationId);
  }

  /** Continues one attempt from its current stage. */
  async function advance(task: Task): Promise<void> {
    if (!resultOf(run.state().histories.get(task.id), task) && !lastAttempt(task)?.stage)
      await run.record(await begin(run, task, basisOf(task)));
    for (
      let attempt = lastAttempt(task);
      attempt?.stage && !parked.has(task.id);
      attempt = lastAttempt(task)
    ) {
      const next = step.bind(undefined, STAGES[attempt.stage], task, attempt);
      await (attempt.stage === "merging" ? merging(next) : next());
    }
    await deliver(run, task);
  }

  function takeUp(id: string): void {
    const advancing = advance(tasks.get(id) as Task).catch((error) => void problems.set(id, error));
    active.set(
      id,
      advancing.finally(() => active.delete(id)),
    );
  }

  /** What still waits for a person. An attempt whose wait has ended meanwhile may go on. */
  async function openWaits(): Promise<Wait[]> {
    const waits: Wait[] = [];
    for (const [taskId, conversationId] of parked) {
      const open = await listWaits(run.backend, conversationId);
      if (open.length === 0) parked.delete(taskId);
      waits.push(...open);
    }
    return waits;
  }

  await applyBranchState(run, await findBranchState(run, run.state()));
  for (const { taskId, attempt } of openAttempts(run.state())) {
    const reason = await obstacleTo(taskId, attempt);
    if (reason)
      await run.record({ type: "work.abandoned", data: { taskId, attempt: attempt.number, reason } });
  }
  await tidy(run, run.state());

  const passOver = (id: string) => active.has(id) || parked.has(id) || problems.has(id);
  let waits: Wait[];
  try {
    do {
      await Promise.race(active.size > 0 ? active.values() : [undefined]);
      waits = await openWaits();
      run.signal.throwIfAborted();
      const { view } = run.state();
      if (view) nextTasks(view, { room: plan.parallel - active.size, passOver }).forEach(takeUp);
    } while (active.size > 0);
  } finally {
    await Promise.all(active.values());
  }

  for (const task of plan.tasks) await withdraw(run, task).catch((error) => problems.set(task.id, error));
  await refuseIfMoved(run);
  const allAccepted = run.state().view?.tasks.every(({ status }) => status === "accepted");
  const ended = allAccepted ? "accepted" : "failed";
  return {
    outcome: waits.length > 0 ? "parked" : problems.size > 0 ? "blocked" : ended,
    ...groupByKind(waits),
    problems: [...problems].map(([taskId, error]) => ({ taskId, error: toErrorInfo(error) })),
  };
}

/** A report has a list for each kind of wait. */
function groupByKind(waits: Wait[]) {
  const lists = { approvals: [], questions: [], budgets: [] };
  const listOf: Record<WaitKind, object[]> = {
    approval: lists.approvals,
    question: lists.questions,
    budget: lists.budgets,
  };
  for (const { kind, ...wait } of waits) listOf[kind].push(wait);
  return lists;
}

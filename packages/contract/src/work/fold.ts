import type { LogEvent } from "../events.ts";
import {
  type Breakage,
  type PlannedTask,
  parseWorkEvent,
  WORK_DENIED,
  WORK_TAKEN_UP,
  type WorkEvent,
} from "./events.ts";
import {
  type AttemptState,
  type RunRecord,
  resultOf,
  type TaskHistory,
  viewOf,
  type WorkState,
} from "./state.ts";

/** The types that {@link foldWork} reads, for a query. */
export const workEventTypes = ["work.*", "approval.decided", "turn.cancelled"];

type MutableRun = RunRecord & { histories: Map<string, TaskHistory> };

const KEEPS_ATTEMPTS = [WORK_TAKEN_UP, WORK_DENIED];

const EMPTY: WorkState = { seq: 0, approvedRevisions: [], histories: new Map() };

/**
 * Adds the events of a run's conversation to what came before, which it leaves unchanged. It passes
 * over those that it does not know or has seen. A call costs its events plus the tasks, so pass batches.
 */
export function foldWork(events: Iterable<LogEvent>, prior: WorkState = EMPTY): WorkState {
  let draft: MutableRun | undefined;
  for (const event of events) {
    if (event.seq <= (draft ?? prior).seq) continue;
    const own = parseWorkEvent(event);
    if (!own && event.type !== "approval.decided" && event.type !== "turn.cancelled") continue;
    draft ??= { ...prior, histories: new Map(prior.histories) };
    draft.seq = event.seq;
    if (own) apply(draft, own, event.turnId);
    else applyDecision(draft, event);
  }
  return draft ? { ...draft, view: viewOf(draft) } : prior;
}

function applyDecision(run: MutableRun, event: LogEvent): void {
  if (event.type === "approval.decided") {
    if (!run.plan || event.turnId !== run.plan.turnId) return;
    if (event.data.decision === "allow")
      run.approvedRevisions = [...run.approvedRevisions, run.plan.revision];
    else run.plan = { ...run.plan, denied: { by: event.actor, reason: event.data.reason } };
  } else if (event.type === "turn.cancelled" && !KEEPS_ATTEMPTS.includes(event.data.reason ?? "")) {
    for (const [taskId, { attempts }] of run.histories) {
      const last = attempts.at(-1);
      if (last?.stage)
        amend(
          run,
          { taskId, attempt: last.number },
          { stage: undefined, abandoned: "The run was cancelled." },
        );
    }
  }
}

function apply(run: MutableRun, { type, data }: WorkEvent, turnId: string | undefined): void {
  switch (type) {
    case "work.listed": {
      const before = data.from > 0 ? (run.listing?.tasks ?? []) : [];
      run.listing = { revision: data.revision, tasks: before.concat(data.tasks) };
      break;
    }
    case "work.opened": {
      const listed = [run.plan, run.listing].find((it) => it?.revision === data.revision);
      if (listed !== run.plan) run.restored = restoredBy(run, listed?.tasks ?? []);
      run.plan = { ...data, turnId, tasks: listed?.tasks ?? [] };
      run.listing = undefined;
      break;
    }
    case "work.based":
      moveHead(run, data);
      break;
    case "work.started": {
      const { taskId, attempt: number, ...rest } = data;
      const { attempts, results } = historyOf(run, taskId);
      run.histories.set(taskId, { attempts: [...attempts, { number, ...rest, stage: "writing" }], results });
      break;
    }
    case "work.committed":
      amend(run, data, {
        stage: "checking",
        commit: data.commit,
        gatesConversationId: data.gatesConversationId,
      });
      break;
    case "work.checked": {
      const { reviewConversationId } = data;
      amend(run, data, { stage: reviewConversationId ? "reviewing" : "merging", reviewConversationId });
      break;
    }
    case "work.reviewed":
      amend(run, data, { stage: "merging", review: data.review });
      break;
    case "work.landing":
      run.landing = data.receipt;
      break;
    case "work.accepted": {
      const { receipt } = data;
      amend(run, receipt, { stage: undefined, abandoned: undefined });
      const { attempts, results } = historyOf(run, receipt.taskId);
      run.histories.set(receipt.taskId, { attempts, results: [...results, { receipt }] });
      moveHead(run, receipt);
      run.landing = undefined;
      break;
    }
    case "work.delivered": {
      const { attempts, results } = historyOf(run, data.taskId);
      const marked = results.map((result) =>
        result.receipt.taskDigest === data.taskDigest ? { ...result, delivery: data.outcome } : result,
      );
      run.histories.set(data.taskId, { attempts, results: marked });
      break;
    }
    case "work.failed":
      amend(run, data, { stage: undefined, failure: { cause: data.cause, detail: data.detail } });
      break;
    case "work.abandoned":
      amend(run, data, { stage: undefined, abandoned: data.reason });
      break;
  }
}

function moveHead(run: MutableRun, { commit, broken }: { commit: string; broken?: Breakage[] }): void {
  run.head = commit;
  run.isChecked = broken !== undefined;
  run.restored = undefined;
  for (const { taskIds, detail } of broken ?? []) {
    for (const taskId of taskIds) {
      const { attempts, results } = historyOf(run, taskId);
      const last = results.at(-1);
      if (!last) continue;
      run.histories.set(taskId, {
        attempts,
        results: [...results.slice(0, -1), { ...last, isBroken: true }],
      });
      amend(run, last.receipt, { broken: detail });
    }
  }
}

/** The tasks of a new plan whose results were not kept passing under the plan before it. */
function restoredBy(run: MutableRun, tasks: readonly PlannedTask[]): string[] {
  const kept = new Map(run.plan?.tasks.map(({ id, digest }) => [id, digest]));
  for (const id of run.restored ?? []) kept.delete(id);
  return tasks
    .filter((task) => {
      const result = resultOf(run.histories.get(task.id), task);
      return result && kept.get(task.id) !== task.digest && result.receipt.commit !== run.head;
    })
    .map(({ id }) => id);
}

const historyOf = (run: MutableRun, taskId: string) =>
  run.histories.get(taskId) ?? { attempts: [], results: [] };

function amend(
  run: MutableRun,
  which: { taskId: string; attempt: number },
  change: Partial<AttemptState>,
): void {
  const { attempts, results } = historyOf(run, which.taskId);
  const amended = attempts.map((it) => (it.number === which.attempt ? { ...it, ...change } : it));
  run.histories.set(which.taskId, { attempts: amended, results });
}

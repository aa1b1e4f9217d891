import type { LogEvent } from "../events.ts";
import { parseWorkEvent, WORK_TAKEN_UP, type WorkEvent } from "./events.ts";
import { type AttemptState, type RunRecord, type TaskHistory, viewOf, type WorkState } from "./state.ts";

/** The types that {@link foldWork} reads, for a query. */
export const workEventTypes = ["work.*", "approval.decided", "turn.cancelled"];

type Draft = RunRecord & { histories: Map<string, TaskHistory> };

const EMPTY: WorkState = { seq: 0, approvedRevisions: [], histories: new Map() };

/**
 * Adds the events of a run's conversation to what came before, which it leaves unchanged. It passes
 * over those that it does not know or has seen. A call costs its events plus the tasks, so pass batches.
 */
export function foldWork(events: Iterable<LogEvent>, prior: WorkState = EMPTY): WorkState {
  let draft: Draft | undefined;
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

function applyDecision(run: Draft, event: LogEvent): void {
  if (event.type === "approval.decided") {
    if (run.plan && event.turnId === run.plan.turnId && event.data.decision === "allow")
      run.approvedRevisions = [...run.approvedRevisions, run.plan.revision];
  } else if (event.type === "turn.cancelled" && event.data.reason !== WORK_TAKEN_UP) {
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

function apply(run: Draft, { type, data }: WorkEvent, turnId: string | undefined): void {
  switch (type) {
    case "work.listed": {
      const before = data.from > 0 ? (run.listing?.tasks ?? []) : [];
      run.listing = { revision: data.revision, tasks: before.concat(data.tasks) };
      break;
    }
    case "work.opened": {
      const listed = [run.plan, run.listing].find((it) => it?.revision === data.revision);
      run.plan = { ...data, turnId, tasks: listed?.tasks ?? [] };
      run.listing = undefined;
      break;
    }
    case "work.based":
      run.head = data.commit;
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
      run.head = receipt.commit;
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

const historyOf = (run: Draft, taskId: string) => run.histories.get(taskId) ?? { attempts: [], results: [] };

function amend(run: Draft, which: { taskId: string; attempt: number }, change: Partial<AttemptState>): void {
  const { attempts, results } = historyOf(run, which.taskId);
  const amended = attempts.map((it) => (it.number === which.attempt ? { ...it, ...change } : it));
  run.histories.set(which.taskId, { attempts: amended, results });
}

import { type Backend, type EventQuery, type LogEvent, ThreadkeepError } from "@threadkeep/contract";
import { foldWork, type WorkState, workEventTypes, workLabels } from "@threadkeep/contract/work";
import { eventPages } from "@threadkeep/internal/log/event-pages";

/** A run's state, or `not_found`. With `prior`, it reads only what is new. */
export async function readWork(backend: Backend, runId: string, prior?: WorkState): Promise<WorkState> {
  if (!prior) {
    const { id, labels } = await backend.getConversation(runId);
    if (labels[workLabels.run] !== id) {
      throw new ThreadkeepError("not_found", `The conversation "${id}" is not a run.`, {
        hint: "Name a run by its id, or by its work file.",
      });
    }
  }
  return foldWork(await readEvents(backend, runId, { type: workEventTypes, after: prior?.seq }), prior);
}

export async function readEvents(
  backend: Backend,
  id: string,
  { type, after }: Pick<EventQuery, "type" | "after">,
): Promise<LogEvent[]> {
  const events: LogEvent[] = [];
  for await (const page of eventPages(backend, id, { type, after })) events.push(...page.events);
  return events;
}

// A message may be admitted long before its turn begins, or before an agent takes it as a steer.
import { type Backend, type LogEvent, steeredInto } from "@threadkeep/contract";
import { eventPages } from "@threadkeep/internal/log/event-pages";
import { LEAVES_QUEUE, queuedAfter } from "./log-window.ts";

type Log = Pick<Backend, "getEvents">;

/** The last events of some types before a seq. A page ends early when its events are large, so this reads on. */
export async function readLast(
  log: Log,
  id: string,
  query: { type?: string[]; before?: number; last: number },
) {
  const events: LogEvent[] = [];
  for await (const page of eventPages(log, id, { ...query, limit: query.last })) events.push(...page.events);
  return events;
}

/** The messages that were in the queue just before a seq. */
export async function readQueued(log: Log, id: string, seq: number): Promise<LogEvent[]> {
  const type = ["message.admitted", ...LEAVES_QUEUE];
  let events: LogEvent[] = [];
  for (let last = 4; (events[0]?.seq ?? seq) > 1 && !holdsWholeQueue(events); last *= 4) {
    const earlier = await readLast(log, id, { type, before: events[0]?.seq ?? seq, last });
    events = [...earlier, ...events];
    if (earlier.length < last) break;
  }
  return queuedAfter(events);
}

/** Only a steer goes ahead of others. So once any other message has begun its turn, none before it is queued. */
function holdsWholeQueue(events: LogEvent[]): boolean {
  const begun = new Set(events.flatMap(({ type, turnId }) => (type === "turn.started" ? turnId : [])));
  return events.some(
    (event) => event.type === "message.admitted" && !event.data.steer && begun.has(event.turnId),
  );
}

/** Where an event is drawn. For the message of a steer that was taken, that is where it was taken. */
export async function placeOf(log: Log, id: string, event: LogEvent): Promise<number> {
  if (event.type !== "message.admitted" || !event.data.steer) return event.seq;
  for (let after: string | number = event.seq, more = true; more; ) {
    const page = await log.getEvents(id, { type: LEAVES_QUEUE, after });
    const next = page.events.find(({ turnId }) => turnId === event.turnId);
    if (next) return steeredInto(next) ? next.seq : event.seq;
    ({ cursor: after, more } = page);
  }
  return event.seq;
}

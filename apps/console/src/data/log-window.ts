import { foldTranscript, type LogEvent, type Transcript, turnEndTypes } from "@threadkeep/contract";

/** A stretch of a log, small enough to draw whole. */
export interface LogWindow {
  events: readonly LogEvent[];
  /** The messages that were in the queue where `events` begin. */
  queued: readonly LogEvent[];
  transcript: Transcript;
  /** It reaches the end of the log, and grows with it. */
  atEnd: boolean;
}

/** Messages and items. */
export const MOST_ENTRIES = 300;
const MOST_EVENTS = 50_000;

export const LEAVES_QUEUE = ["turn.started", ...turnEndTypes];

/** Those messages among these events that are still in the queue after them. */
export function queuedAfter(events: readonly LogEvent[]): LogEvent[] {
  const left = new Set(events.flatMap(({ type, turnId }) => (LEAVES_QUEUE.includes(type) ? turnId : [])));
  return events.filter(({ type, turnId }) => type === "message.admitted" && !left.has(turnId));
}

export function windowOf(
  events: readonly LogEvent[],
  atEnd: boolean,
  queued: readonly LogEvent[] = [],
): LogWindow {
  return { events, queued, transcript: foldTranscript([...queued, ...events]), atEnd };
}

export function append(window: LogWindow, later: readonly LogEvent[]): LogWindow {
  const { events, transcript } = window;
  const fresh = later.filter(({ seq }) => seq > transcript.lastSeq);
  return { ...window, events: [...events, ...fresh], transcript: foldTranscript(fresh, transcript) };
}

export const firstSeq = ({ events }: LogWindow): number => events[0]?.seq ?? 1;

/** Where each message and item begins, in order. */
export function entrySeqs(window: LogWindow): number[] {
  return window.transcript.turns
    .flatMap(({ message, items }) => (message ? [message, ...items] : items))
    .map(({ seq }) => seq)
    .filter((seq) => seq >= firstSeq(window))
    .sort((a, b) => a - b);
}

export const isFull = (window: LogWindow): boolean =>
  window.events.length > MOST_EVENTS || entrySeqs(window).length > MOST_ENTRIES;

/** Cuts between entries, so that no reply loses its beginning. */
export function keepLast(window: LogWindow, entries: number): LogWindow {
  const seqs = entrySeqs(window);
  const from = seqs.length > entries ? (seqs.at(-entries) as number) : 0;
  const events = window.events.filter(({ seq }) => seq >= from);
  const kept = events.length > MOST_EVENTS ? events.slice(-MOST_EVENTS / 2) : events;
  const cut = window.events.slice(0, window.events.length - kept.length);
  return cut.length === 0 ? window : windowOf(kept, window.atEnd, queuedAfter([...window.queued, ...cut]));
}

export function keepFirst(window: LogWindow, entries: number): LogWindow {
  const until = entrySeqs(window)[entries] ?? Infinity;
  const kept = window.events.filter(({ seq }) => seq < until).slice(0, MOST_EVENTS);
  return kept.length === window.events.length ? window : windowOf(kept, false, window.queued);
}

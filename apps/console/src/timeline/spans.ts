import type { TranscriptItem, TranscriptTurn } from "@threadkeep/contract";
import { oneLine } from "@threadkeep/internal/text/one-line";

export type Lane = "agent" | "tools" | "person" | "stopped";

export interface Span {
  lane: Lane;
  from: number;
  to: number;
  label: string;
}

type Mark = Extract<TranscriptItem, { item: "mark" }>["mark"];

/** The marks after which no agent works on the turn, until it is resumed. */
const STOPS: Mark[] = ["parked", "interrupted", "slept", "switched"];
const CRASHED = "since its last sign of life before a crash";

/**
 * Splits a turn's time into lanes that do not overlap. In order of priority: waiting for a person, having
 * no runner, tools, and the agent. `abandoned` means that its runner is dead and that is not recorded yet.
 */
export function spansOf(turn: TranscriptTurn, now: number, abandoned = false): Span[] {
  const { items } = turn;
  const start = turn.startedAt ?? items[0]?.at;
  if (start === undefined) return [];
  const end = turn.end ? Date.parse(turn.end.at) : now;
  const span = (lane: Lane, label: string, from: string, to?: string): Span => ({
    lane,
    label,
    from: Date.parse(from),
    to: to ? Date.parse(to) : end,
  });
  const nextMark = (after: number, ...marks: Mark[]) =>
    items.find((item) => item.seq > after && item.item === "mark" && marks.includes(item.mark))?.at;

  const claims = items.flatMap((item, at) => {
    if (item.item === "approval") {
      const until = item.decidedAt ?? (item.state === "withdrawn" ? items[at + 1]?.at : undefined);
      return span("person", item.title, item.at, until);
    }
    if (item.item === "question") {
      const until = item.answeredAt ?? (item.state === "withdrawn" ? items[at + 1]?.at : undefined);
      return span("person", oneLine(item.message), item.at, until);
    }
    if (item.item === "tool")
      return span("tools", item.title, item.at, item.endedAt ?? nextMark(item.seq, ...STOPS));
    if (item.item !== "mark" || !STOPS.includes(item.mark)) return [];
    // A turn can meet a limit before its first attempt, which has no mark to end the stop.
    if (item.at <= start && (item.mark === "slept" || item.mark === "switched")) return [];
    const label = item.since ? CRASHED : item.mark;
    return span("stopped", label, item.since ?? item.at, nextMark(item.seq, "resumed"));
  });
  for (const { title, from, to } of turn.waits ?? []) claims.push(span("person", title, from, to));
  if (abandoned && turn.status === "running" && turn.heardAt)
    claims.push(span("stopped", CRASHED, turn.heardAt));
  const ranked = (["person", "stopped", "tools"] as const).flatMap((lane) =>
    claims.filter((claim) => claim.lane === lane),
  );

  const spans: Span[] = [];
  for (const claim of [...ranked, span("agent", "agent", start)]) fillGaps(spans, claim);
  return spans;
}

/** Gives a claim whatever part of its time no span has yet. The spans stay in order. */
function fillGaps(spans: Span[], claim: Span): void {
  // Claims come nearly in order, so their place is near the end.
  let at = spans.findLastIndex(({ to }) => to <= claim.from) + 1;
  for (let from = claim.from; from < claim.to; at++) {
    const to = Math.min(spans[at]?.from ?? Infinity, claim.to);
    if (to > from) spans.splice(at++, 0, { ...claim, from, to });
    from = spans[at]?.to ?? Infinity;
  }
}

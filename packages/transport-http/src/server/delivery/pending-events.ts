import {
  ADOPTED,
  cursorOf,
  type LogEvent,
  limits,
  type Store,
  steeredInto,
  traitsOf,
} from "@threadkeep/contract";
import { IMPORT_RECORDS, type ImportedRange } from "@threadkeep/internal/webhooks/records";
import * as z from "zod";
import { type Mark, parseRecord } from "./outbox.ts";

const FIRST_PAGE_EVENTS = 16;

const importedSchema: z.ZodType<ImportedRange> = z.object({
  after: z.int(),
  through: z.int(),
  at: z.string(),
});

interface Bounds {
  wants(event: LogEvent): boolean;
  /** The watermark: events before this time are skipped. */
  horizon: number;
  /** Events up to any of these cursors are skipped too. */
  known: (string | undefined)[];
}

type Stamp = Pick<LogEvent, "seq" | "at" | "hash">;

const isAdopted = ({ type, data }: LogEvent) => type === "turn.completed" && data.stopReason === ADOPTED;

const markOf = (event: Stamp): Mark => ({ cursor: cursorOf(event), at: Date.parse(event.at) });

/**
 * A conversation's events that a target is to hear of, oldest first, and its last event. It reads backwards, so it
 * reads only what is new. A cursor from a removed conversation with the same id matches nothing.
 */
export async function findPendingEvents(store: Store, id: string, { wants, horizon, known }: Bounds) {
  const found: Stamp[] = [];
  let head: Mark | undefined;
  let next: LogEvent | undefined;
  for await (const event of newestFirst(store, id)) {
    const mark = markOf(event);
    head ??= mark;
    if (mark.at < horizon || known.includes(mark.cursor)) break;
    const isDeliverable = !steeredInto(event) && !isAdopted(event) && !wasNeverPending(event, next);
    const { seq, at, hash } = event;
    if (isDeliverable && wants(event)) found.push({ seq, at, hash });
    next = event;
  }
  if (found.length === 0) return { pending: [], head };
  const isCopied = await copiedHistory(store, id);
  const pending = found.reverse().filter((event) => !isCopied(event));
  return { pending: pending.map(markOf), head };
}

function wasNeverPending(event: LogEvent, next: LogEvent | undefined): boolean {
  return (
    traitsOf(event).opensWait !== undefined && next?.type === "approval.decided" && !!next.data.automatic
  );
}

async function* newestFirst(store: Store, id: string): AsyncGenerator<LogEvent> {
  let before: number | undefined;
  for (let limit = FIRST_PAGE_EVENTS; before !== 1; limit = Math.min(limit * 4, limits.pageEvents)) {
    const page = await store.read(id, { before, from: "end", limit, maxBytes: limits.pageBytes });
    if (!page?.entries[0]) return;
    before = page.entries[0].event.seq;
    for (const { event } of page.entries.toReversed()) yield event;
  }
}

/** Returns a test for events that a fork or an import copied. Those are not delivered. */
async function copiedHistory(store: Store, id: string) {
  const first = (await store.read(id, { limit: 1, maxBytes: 1 }))?.entries[0]?.event;
  const forked = (first?.type === "conversation.created" && first.data.historyEnd) || 0;
  const imported = parseRecord(importedSchema, await store.records.get(IMPORT_RECORDS, id));
  return ({ seq, at }: Stamp) =>
    seq <= forked || (!!imported && seq > imported.after && seq <= imported.through && at <= imported.at);
}

/** The conversations that have changed since a time. The list is newest first, so it reads no others. */
export async function changedSince(store: Store, time: number): Promise<string[]> {
  const ids: string[] = [];
  const limit = limits.pageConversations;
  for (let after: { id: string; updatedAt: string } | undefined; ; ) {
    const rows = await store.list({ limit, after });
    const recent = rows.filter(({ updatedAt }) => Date.parse(updatedAt) >= time);
    ids.push(...recent.map(({ id }) => id));
    const last = recent[limit - 1];
    if (!last) return ids.reverse();
    after = { id: last.id, updatedAt: last.updatedAt };
  }
}

import { type LogEntry, type LogEvent, limits, type Store } from "@threadkeep/contract";
import { notFound } from "../core/refusals.ts";

/** Smaller than a client's page, so that the garbage of a long read dies in V8's young generation. */
export const PAGE = { limit: limits.pageEvents, maxBytes: 1024 * 1024 };

/** The log from `after` to where its head was at the start, a page at a time. */
export async function* scan(store: Store, id: string, after = 0): AsyncGenerator<LogEntry[]> {
  let seq = after;
  let end: number | undefined;
  do {
    const page = await store.read(id, {
      after: seq,
      before: end === undefined ? undefined : end + 1,
      ...PAGE,
    });
    if (!page) throw notFound(id);
    end ??= page.head.seq;
    const last = page.entries.at(-1);
    if (!last) return;
    yield page.entries;
    seq = last.event.seq;
  } while (seq < end);
}

/** Undefined if the log lacks it, or there is no log. */
export async function readEvent(store: Store, id: string, seq: number): Promise<LogEvent | undefined> {
  return (await store.read(id, { after: seq - 1, limit: 1, maxBytes: 1 }))?.entries[0]?.event;
}

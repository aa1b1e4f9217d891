import {
  isThreadkeepError,
  type LogEntry,
  type LogEvent,
  limits,
  type Slice,
  type Store,
} from "@threadkeep/contract";
import { isTransient } from "../log/persistence.ts";
import { PAGE } from "../log/scan.ts";
import { holdsText } from "./passages.ts";

/** How far back the start of a split match is looked for. */
const BEHIND = { limit: limits.pageEvents, maxBytes: limits.pageBytes };

/** One page of a log. */
export interface Stretch {
  /** Those with text, of the page and of what lies on both sides of it. */
  events: LogEvent[];
  lastSeq: number;
  isLast: boolean;
  chars: number;
}

/** A log from an event on, as far as it can be read. */
export async function* stretches(store: Store, id: string, firstSeq: number): AsyncGenerator<Stretch> {
  async function read(slice: Slice) {
    const page = await store.read(id, slice).catch(skipIfUnreadable);
    const entries = page?.entries ?? [];
    const lastSeq = entries.at(-1)?.event.seq;
    if (!page || lastSeq === undefined) return undefined;
    return {
      entries: entries.filter(({ event }) => holdsText(event)),
      chars: entries.reduce((sum, { line }) => sum + line.length, 0),
      lastSeq,
      more: lastSeq < page.head.seq,
    };
  }

  let behind = (firstSeq > 1 && (await read({ ...BEHIND, before: firstSeq, from: "end" }))?.entries) || [];
  let page = await read({ ...PAGE, after: firstSeq - 1 });
  while (page) {
    const { entries, lastSeq, chars, more } = page;
    page = more ? await read({ ...PAGE, after: lastSeq }) : undefined;
    const events = [...behind, ...entries, ...(page?.entries ?? [])].map(({ event }) => event);
    yield { events, lastSeq, isLast: !page, chars };
    behind = tailOf([...behind, ...entries]);
  }
}

function tailOf(entries: LogEntry[]): LogEntry[] {
  let chars = 0;
  const tooFar = entries.findLastIndex(({ line }) => {
    const full = chars > BEHIND.maxBytes;
    chars += line.length;
    return full;
  });
  return entries.slice(tooFar + 1).slice(-BEHIND.limit);
}

/** One conversation that cannot be read must not fail a search. A store that is away does. */
export function skipIfUnreadable(error: unknown): undefined {
  if (!isThreadkeepError(error) || isTransient(error)) throw error;
}

import { isThreadkeepError, type LogEvent, limits, type Slice, type Store } from "@threadkeep/contract";
import { isTransient } from "../log/retry.ts";
import { PAGE } from "../log/scan.ts";
import { holdsText } from "./passages.ts";

/** How far back the start of a split match is looked for. */
const BEHIND = { limit: limits.pageEvents, maxBytes: limits.pageBytes };

/** One page of a log. */
export interface TextPage {
  /** The page's events that hold text, with those just before and after it. */
  events: LogEvent[];
  lastSeq: number;
  isLast: boolean;
  chars: number;
}

/**
 * Events, and the length of each one's line. If the store's entries were held instead, V8 could decide to
 * make all later ones in its old generation, where they would pile up with their lines.
 */
interface Held {
  events: LogEvent[];
  sizes: number[];
}

const NOTHING: Held = { events: [], sizes: [] };

/** A log from an event on, as far as it can be read. */
export async function* textPages(store: Store, id: string, firstSeq: number): AsyncGenerator<TextPage> {
  async function read(slice: Slice) {
    const page = await store.read(id, slice).catch(skipIfUnreadable);
    const entries = page?.entries ?? [];
    const lastSeq = entries.at(-1)?.event.seq;
    if (!page || lastSeq === undefined) return undefined;
    const withText = entries.filter(({ event }) => holdsText(event));
    return {
      events: withText.map(({ event }) => event),
      sizes: withText.map(({ line }) => line.length),
      chars: entries.reduce((sum, { line }) => sum + line.length, 0),
      lastSeq,
      more: lastSeq < page.head.seq,
    };
  }

  let behind: Held = (firstSeq > 1 && (await read({ ...BEHIND, before: firstSeq, from: "end" }))) || NOTHING;
  let page = await read({ ...PAGE, after: firstSeq - 1 });
  while (page) {
    const { lastSeq, chars, more } = page;
    const soFar = { events: [...behind.events, ...page.events], sizes: [...behind.sizes, ...page.sizes] };
    page = more ? await read({ ...PAGE, after: lastSeq }) : undefined;
    yield { events: [...soFar.events, ...(page?.events ?? [])], lastSeq, isLast: !page, chars };
    behind = tailOf(soFar);
  }
}

function tailOf({ events, sizes }: Held): Held {
  let chars = 0;
  const tooFar = sizes.findLastIndex((size) => {
    const full = chars > BEHIND.maxBytes;
    chars += size;
    return full;
  });
  const from = Math.max(tooFar + 1, events.length - BEHIND.limit);
  return { events: events.slice(from), sizes: sizes.slice(from) };
}

/** One conversation that cannot be read must not fail a search. An unavailable store does. */
export function skipIfUnreadable(error: unknown): undefined {
  if (!isThreadkeepError(error) || isTransient(error)) throw error;
}

import { type LogEvent, type Position, parseId, type Store } from "@threadkeep/contract";
import { createNotifier } from "@threadkeep/internal/async/notifier";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import { linkProblem } from "../core/chain.ts";
import { notFound } from "../core/refusals.ts";
import { foreignCursor, locate, type Place } from "./pages.ts";
import { type RetryPolicy, retrying } from "./retry.ts";
import { PAGE } from "./scan.ts";

/** With many followers, waking all for each event would starve the writer, so they get batches. */
const CROWD = 100;
const WAIT_MS_PER_FOLLOWER = 0.1;

interface Batch {
  events: LogEvent[];
  more: boolean;
}

/** What the followers of one conversation share, so that a thousand of them cost one watch and one read. */
interface Feed {
  listeners: Set<() => void>;
  /** Reads in flight that began after the last change, by the place that they read from. */
  reads: Map<string, Promise<Batch>>;
  unwatch(): void;
}

type Follow = (
  id: string,
  after: Position | undefined,
  signal: AbortSignal | undefined,
) => AsyncGenerator<LogEvent>;

/** Followers read from the log whenever it has grown, so a slow one costs one page and misses nothing. */
export function createFollow(store: Store, retry: Required<RetryPolicy>): Follow {
  const feeds = new Map<string, Feed>();

  function openFeed(id: string): Feed {
    const listeners = new Set<() => void>();
    const reads = new Map<string, Promise<Batch>>();
    let cancelWake: (() => void) | undefined;
    function wake(): void {
      cancelWake = undefined;
      for (const listener of listeners) listener();
    }
    const stopWatching = store.watch(id, () => {
      reads.clear();
      if (listeners.size < CROWD) for (const listener of listeners) listener();
      else cancelWake ??= retry.clock.after(listeners.size * WAIT_MS_PER_FOLLOWER, wake);
    });
    function unwatch(): void {
      cancelWake?.();
      stopWatching();
    }
    const feed = { listeners, reads, unwatch };
    feeds.set(id, feed);
    return feed;
  }

  async function readAfter(id: string, { seq, hash }: Place): Promise<Batch> {
    const page = await retrying(retry, () => store.read(id, { after: seq, ...PAGE }));
    if (!page) throw notFound(id);
    // The id may have been removed and used again since the last page.
    const [first] = page.entries;
    if (hash && (first ? linkProblem(first, { seq, hash }, id) : page.head.hash !== hash))
      throw foreignCursor(id, seq);
    return {
      events: page.entries.map(({ event }) => event),
      more: seq + page.entries.length < page.head.seq,
    };
  }

  function sharedRead({ reads }: Feed, id: string, place: Place): Promise<Batch> {
    const key = place.hash ?? "";
    const begun = reads.get(key);
    if (begun) return begun;
    const read = readAfter(id, place).finally(() => reads.get(key) === read && reads.delete(key));
    reads.set(key, read);
    return read;
  }

  return async function* follow(givenId, after, signal) {
    const id = parseId(givenId);
    const notifier = createNotifier();
    const feed = feeds.get(id) ?? openFeed(id);
    feed.listeners.add(notifier.notify);
    let stopped = false;
    const unlisten = onAbort([signal, retry.giveUp], () => {
      stopped = true;
      notifier.notify();
    });

    try {
      let place = await locate(store, id, after);
      while (!stopped) {
        const { events, more } = await sharedRead(feed, id, place);
        for (const event of events) {
          if (stopped) return;
          place = { seq: event.seq, hash: event.hash };
          yield event;
        }
        if (!more) await notifier.wait();
      }
    } catch (error) {
      if (!stopped) throw error;
    } finally {
      unlisten();
      feed.listeners.delete(notifier.notify);
      if (feed.listeners.size === 0) {
        feed.unwatch();
        feeds.delete(id);
      }
    }
  };
}

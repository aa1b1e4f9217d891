import { existsSync, type FSWatcher, watch } from "node:fs";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { CLOCK_STEP_MS } from "@threadkeep/internal/fs/clock-step";
import { tryOrUndefined } from "@threadkeep/internal/try-or-undefined";
import { isId, type Layout } from "./layout.ts";
import { marksOf } from "./list-index/marks.ts";
import { identityOf, stampOf, statIfPresent } from "./stamp.ts";

const STATS_BETWEEN_YIELDS = 1000;
/** Polling slows down as conversations grow, so that it takes about 1/20 of the time at most. */
const POLL_SHARE = 20;
/** The stamp of a log that is not there. */
const ABSENT = "";

interface Watcher {
  id: string | undefined;
  listener(id: string): void;
}

/**
 * Writers touch a conversation's directory, so one file watch on `conversations/` covers every log. Polling
 * finds what the watch misses, such as after a killed writer, on a network mount, or with no inotify quota
 * left.
 */
export function createWatchers(layout: Layout, pollMs: number) {
  const watchers = new Set<Watcher>();
  const marks = marksOf(layout);
  /** The watched logs, as last seen. With an index, only those that have changed lately. */
  const stamps = new Map<string, string>();
  let events: { watcher: FSWatcher; of: string } | undefined;
  /** Since when `stamps` has lacked some logs. */
  let partialSince: number | undefined;
  /** The index whose marks were last read. */
  let indexSeen: string | undefined;
  let timer: NodeJS.Timeout | undefined;

  const watchesAll = () => [...watchers].some(({ id }) => id === undefined);

  function isWatched(id: string): boolean {
    for (const watcher of watchers) if ((watcher.id ?? id) === id) return true;
    return false;
  }

  /** Whether the log differs from when it was last seen. */
  function restamp(id: string): boolean {
    const before = stamps.get(id);
    try {
      const stats = statIfPresent(layout.events(id));
      stamps.set(id, stats ? stampOf(stats) : ABSENT);
      if (before !== undefined) return stamps.get(id) !== before;
      if (partialSince === undefined) return stats !== undefined;
      return stats ? stats.ctimeMs >= partialSince : !existsSync(layout.conversation(id));
    } catch {
      stamps.set(id, "unreadable");
      return before !== "unreadable";
    }
  }

  function notify(id: string): void {
    for (const watcher of watchers) {
      if ((watcher.id ?? id) === id) queueMicrotask(() => watchers.has(watcher) && watcher.listener(id));
    }
  }

  function check(id: string): void {
    if (isWatched(id) && restamp(id)) notify(id);
  }

  /** The logs that may have changed: those with a mark, or all in a store with no index. */
  function suspects(isFirst = false): string[] {
    const marked = tryOrUndefined(marks.recent);
    const index = marked && tryOrUndefined(() => identityOf(layout.listIndex));
    // A new index has no marks for what was written before it was made.
    const isNew = !isFirst && index !== indexSeen;
    indexSeen = index;
    if (marked) partialSince ??= Date.now() - CLOCK_STEP_MS;
    return (isNew ? undefined : marked) ?? tryOrUndefined(() => layout.conversationIds()) ?? [];
  }

  function stopFileEvents(): void {
    events?.watcher.close();
    events = undefined;
  }

  /** The directory may not exist yet, or may have been made anew. */
  function startFileEvents(): void {
    try {
      const of = identityOf(layout.conversations);
      if (of === events?.of) return;
      stopFileEvents();
      if (of === undefined) return;
      const watcher = watch(layout.conversations, (_, name) => name && isId(name) && check(name));
      events = { watcher: watcher.on("error", stopFileEvents), of };
    } catch {
      // Polling continues without file events, and retries the watch.
    }
  }

  async function poll(): Promise<void> {
    const own = timer;
    const start = performance.now();
    startFileEvents();
    const due = new Set([...watchers].flatMap(({ id }) => id ?? []));
    if (watchesAll()) for (const id of suspects()) due.add(id);
    let count = 0;
    for (const id of new Set([...due, ...stamps.keys()])) {
      if (++count % STATS_BETWEEN_YIELDS === 0) await yieldToOthers();
      if (timer !== own) return;
      check(id);
      if (!due.has(id) && ![...watchers].some((watcher) => watcher.id === id)) stamps.delete(id);
    }
    const share = count < STATS_BETWEEN_YIELDS ? 0 : (performance.now() - start) * POLL_SHARE;
    timer = setTimeout(poll, Math.max(pollMs, share));
  }

  function close(): void {
    watchers.clear();
    stamps.clear();
    partialSince = undefined;
    stopFileEvents();
    clearTimeout(timer);
    timer = undefined;
  }

  return {
    close,

    watch(id: string | undefined, listener: (id: string) => void): () => void {
      const watcher = { id, listener };
      startFileEvents();
      if (!watchesAll())
        for (const each of id === undefined ? suspects(true) : [id]) if (!isWatched(each)) restamp(each);
      watchers.add(watcher);
      timer ??= setTimeout(poll, pollMs);
      return () => {
        if (!watchers.delete(watcher)) return;
        if (watchers.size === 0) return close();
        for (const each of id === undefined ? stamps.keys() : [id]) if (!isWatched(each)) stamps.delete(each);
      };
    },

    /** Tells the watchers in this process, at once. */
    announce(id: string): void {
      if (!isWatched(id)) return;
      restamp(id);
      notify(id);
    },
  };
}

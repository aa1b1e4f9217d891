import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type FairLock, openFairLock } from "@threadkeep/internal/fs/fair-lock";
import { storageFailure } from "@threadkeep/internal/fs/system-error";
import { shortHash } from "../ref-names.ts";
import { writersOf } from "./leftovers.ts";

/** Long enough for another process to push a saved workspace. */
const TIMEOUT_MS = 60_000;
/** A lock's file stays open briefly after use, because it may be holding a place in the queue. */
const LINGER_MS = 100;

export interface Held extends ReturnType<typeof writersOf> {
  /** Lets a caller that lost a race catch up and go next. */
  holdPlace(): void;
}

interface Queue {
  last: Promise<unknown>;
  users: number;
  lock?: FairLock;
  linger?: NodeJS.Timeout;
}

export type RefLocks = ReturnType<typeof createRefLocks>;

/** One writer at a time for each name, among all processes and worktrees. Not re-entrant. */
export function createRefLocks(directory: string) {
  const queues = new Map<string, Queue>();

  async function locked<Result>(name: string, queue: Queue, work: (held: Held) => Promise<Result>) {
    const path = join(directory, shortHash(name));
    if (!queue.lock?.isCurrent()) {
      queue.lock?.close();
      queue.lock = undefined;
      mkdirSync(directory, { recursive: true });
      queue.lock = await openFairLock(path, "create");
    }
    const { lock } = queue;
    if (!lock) throw storageFailure("its directory does not exist", `open the lock ${path}`);
    await lock.acquire("exclusive", TIMEOUT_MS);
    lock.givePlaceUp();
    try {
      return await work({ ...writersOf(`${path}.pid`), holdPlace: lock.holdPlace });
    } finally {
      lock.release();
    }
  }

  function drop(name: string, queue: Queue): void {
    clearTimeout(queue.linger);
    if (queue.users > 0 || queues.get(name) !== queue) return;
    queue.lock?.close();
    queues.delete(name);
  }

  return {
    hold<Result>(name: string, work: (held: Held) => Promise<Result>): Promise<Result> {
      const queue = queues.get(name) ?? { last: Promise.resolve(), users: 0 };
      queues.set(name, queue);
      queue.users++;
      clearTimeout(queue.linger);
      const result = queue.last
        .then(() => locked(name, queue, work))
        .catch((error) => Promise.reject(storageFailure(error, `write ${name}`)))
        .finally(() => {
          if (--queue.users === 0) queue.linger = setTimeout(drop, LINGER_MS, name, queue).unref();
        });
      queue.last = result.catch(() => {});
      return result;
    },

    async close(): Promise<void> {
      await Promise.all([...queues.values()].map(({ last }) => last));
      for (const [name, queue] of queues) drop(name, queue);
    },
  };
}

import { setTimeout as delay } from "node:timers/promises";
import { type LockAccess, type LockMode, lockStayedHeld, openLockFile } from "./lock-file.ts";

/** A kernel lock that is taken often, and that a busy process cannot keep from the others. */
export type FairLock = NonNullable<Awaited<ReturnType<typeof openFairLock>>>;

const PLACE_MS = 50;
/** After this long the queue is passed by, since its head may be a suspended process. */
const QUEUE_WAIT_MS = 250;

/**
 * Everyone passes through a second lock, `PATH.queue`, and holds that while waiting for the first.
 * So a process that lets go cannot take the lock again ahead of one that waits.
 */
export async function openFairLock(path: string, access: LockAccess) {
  const lock = await openLockFile(path, access);
  if (!lock) return undefined;
  const queue = await openLockFile(`${path}.queue`, access).catch((error) => {
    lock.close();
    throw error;
  });
  let place: NodeJS.Timeout | undefined;

  function givePlaceUp(): void {
    if (!place) return;
    clearTimeout(place);
    place = undefined;
    queue?.unlock();
  }

  return {
    /** Throws `busy` if it stays held for `timeoutMs`. */
    async acquire(mode: LockMode, timeoutMs: number) {
      const start = performance.now();
      let queued = false;
      try {
        for (let waited = 0; ; waited = performance.now() - start) {
          if (!place && !queued) queued = queue?.tryLock(mode) ?? true;
          if ((place || queued || waited > Math.min(QUEUE_WAIT_MS, timeoutMs)) && lock.tryLock(mode)) return;
          if (waited > timeoutMs) throw lockStayedHeld(path, timeoutMs);
          await delay(waited < 1000 ? 1 : 10);
        }
      } finally {
        if (queued) queue?.unlock();
      }
    },
    release: lock.unlock,
    /** Keeps the head of the queue for a moment, so that whoever lost a race can catch up and win the next. */
    holdPlace() {
      if (place) place.refresh();
      else if (queue?.tryLock("exclusive")) place = setTimeout(givePlaceUp, PLACE_MS).unref();
    },
    givePlaceUp,
    isCurrent: lock.isCurrent,
    close() {
      givePlaceUp();
      queue?.close();
      lock.close();
    },
  };
}

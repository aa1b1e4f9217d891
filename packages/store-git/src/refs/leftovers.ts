import { existsSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { ThreadkeepError } from "@threadkeep/contract";
import { CLOCK_TICK_MS } from "@threadkeep/internal/fs/clock-step";
import { hasErrno, unlessMissing } from "@threadkeep/internal/fs/system-error";
import { tryOrUndefined } from "@threadkeep/internal/try-or-undefined";

/** How long to wait for a git that has outlived the process that started it. */
const ORPHAN_WAIT_MS = 5000;
/** After this long, a live process with that pid is assumed to be a different process. */
const ORPHAN_LIFE_MS = 10 * 60_000;
/** Git itself, in `gc` for one, holds a ref's lock for far less than this. */
const LOCK_GRACE_MS = 2000;

/** In a repository that keeps its refs in a reftable, every change takes this one lock. */
export const REFTABLE_LOCK = "reftable/tables.list.lock";
/** Deleting a ref takes the first two. */
const SHARED_LOCKS = ["packed-refs.new", "packed-refs.lock", REFTABLE_LOCK];

/** Tracks the git process that writes under one of the store's locks, because it can outlive its parent. */
export function writersOf(pidFile: string) {
  return {
    /** Waits for the last holder's git, and clears what it left. True if that holder did not finish. */
    async recover(gitDir: string, ref?: string): Promise<boolean> {
      const refLock = ref && join(gitDir, `${ref}.lock`);
      const mark = statSync(pidFile, { throwIfNoEntry: false });
      if (mark) {
        const pid = Number(readFileSync(pidFile, "utf8"));
        const lives = Date.now() - mark.mtimeMs < ORPHAN_LIFE_MS && !(await hasEnded(pid));
        if (lives && refLock && existsSync(refLock)) {
          throw new ThreadkeepError("busy", `A git process (${pid}) is still writing ${ref}.`, {
            hint: "Try again. If it lasts, end that process; do not delete the lock.",
          });
        }
        rmSync(join(gitDir, `fast_import_crash_${pid}`), { force: true });
        // A lock file created long after that git process began belongs to someone else.
        for (const path of SHARED_LOCKS.map((name) => join(gitDir, name))) {
          const madeAfter = (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) - mark.mtimeMs;
          if (!lives && madeAfter >= 0 && madeAfter < LOCK_GRACE_MS) await clearStaleLock(path);
        }
        rmSync(pidFile, { force: true });
      }
      if (refLock) await clearStaleLock(refLock);
      return mark !== undefined;
    },

    /** Runs a git command that writes. If it does not succeed, the lock's next holder cleans up after it. */
    async track<Result>(
      run: (onSpawn: (pid: number, startedAt: number) => void) => Promise<Result>,
    ): Promise<Result> {
      function mark(pid: number, startedAt: number): void {
        writeFileSync(pidFile, String(pid));
        // Git may have made its lock before this file was written.
        const began = new Date(startedAt - CLOCK_TICK_MS);
        utimesSync(pidFile, began, began);
      }
      // If the disk is full or read-only, git is about to say so.
      const result = await run((pid, startedAt) => tryOrUndefined(() => mark(pid, startedAt)));
      rmSync(pidFile, { force: true });
      return result;
    },
  };
}

/** Removes one of git's lock files, once it has stayed untouched for `graceMs`. */
export async function clearStaleLock(path: string, graceMs = LOCK_GRACE_MS): Promise<void> {
  const stat = () => (existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined);
  const first = stat();
  if (!first) return;
  const deadline = performance.now() + graceMs - Math.max(0, Date.now() - first.mtimeMs);
  for (; stat()?.mtimeMs === first.mtimeMs; await delay(10)) {
    if (performance.now() >= deadline) return rmSync(path, { force: true });
  }
}

async function hasEnded(pid: number): Promise<boolean> {
  const deadline = performance.now() + ORPHAN_WAIT_MS;
  while (isRunning(pid)) {
    if (performance.now() > deadline) return false;
    await delay(10);
  }
  return true;
}

function isRunning(pid: number): boolean {
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
    // In a container with no init, an orphan that has ended is never reaped.
    return !/\) Z /.test(unlessMissing(() => readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "");
  } catch (error) {
    return hasErrno(error, "EPERM");
  }
}

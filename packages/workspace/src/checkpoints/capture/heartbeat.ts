// After a crash, this file tells the dead agent's changes from those that the user has made since. It holds the
// time at which an attempt began, and is written again for as long as that lives.

import { readFileSync, statSync, writeFileSync } from "node:fs";
import { tryOrUndefined } from "@threadkeep/internal/try-or-undefined";

const INTERVAL_MS = 1000;
/** An agent outlives its runner by a moment. */
const DEATH_LAG_MS = 3000;

export function createHeartbeat(path: string, startedAt: number) {
  const lastBeat = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  let timer: NodeJS.Timeout | undefined;

  // If the disk is full, the next capture reports that.
  const beat = (flag: string) => tryOrUndefined(() => writeFileSync(path, String(startedAt), { flag }));

  return {
    /** When the last attempt in this checkout could have changed files. Undefined if there was none. */
    lastAttemptWindow:
      lastBeat === undefined
        ? undefined
        : { from: Number(readFileSync(path, "utf8")) || 0, to: lastBeat + DEATH_LAG_MS },
    start(): void {
      if (!timer) beat("w");
      // In place, so that a kill never leaves it empty.
      timer ??= setInterval(beat, INTERVAL_MS, "r+").unref();
    },
    stop: () => clearInterval(timer),
  };
}

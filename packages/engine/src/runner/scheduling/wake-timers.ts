import { hasCode } from "@threadkeep/contract";
import type { RunnerContext } from "../attempt/runner-context.ts";

/** A timer stands still while the machine sleeps, so the time is looked at this often. */
const LONGEST_TIMER_MS = 30_000;
const RETRY_MS = 5000;

/** Wakes conversations at their times. One timer serves all, and none is kept open meanwhile. */
export function createWakeTimers(
  { clock, logs }: RunnerContext,
  onError: (error: unknown, id: string) => void,
) {
  const times = new Map<string, number>();
  /** No time in `times` is earlier. It may be that of an entry which has been deleted since. */
  let earliest = Infinity;
  let cancel: (() => void) | undefined;
  let closed = false;

  function plan(): void {
    cancel?.();
    const wait = Math.min(Math.max(0, earliest - clock.now()), LONGEST_TIMER_MS);
    cancel = closed || times.size === 0 ? undefined : clock.after(wait, () => void wakeDue());
  }

  function add(id: string, time: number): void {
    times.set(id, time);
    if (time >= earliest && cancel) return;
    earliest = Math.min(earliest, time);
    plan();
  }

  async function wakeDue(): Promise<void> {
    const now = clock.now();
    if (now < earliest) return plan();
    const due = [...times].filter(([, time]) => time <= now).sort(([, a], [, b]) => a - b);
    for (const [id] of due) times.delete(id);
    earliest = [...times.values()].reduce((least, time) => Math.min(least, time), Infinity);
    plan();
    for (const [id] of due) {
      if (closed) return;
      await logs
        .open(id)
        .submit({ type: "wake-if-due" }, "runner")
        .catch((error) => {
          if (hasCode(error, "not_found")) return;
          onError(error, id);
          add(id, clock.now() + RETRY_MS);
        });
    }
  }

  return {
    set(id: string, wakeAt: string | undefined): void {
      if (wakeAt === undefined) times.delete(id);
      else add(id, Date.parse(wakeAt));
    },
    close(): void {
      closed = true;
      plan();
    },
  };
}

import { onAbort } from "@threadkeep/internal/async/on-abort";

/** Whether a promise settles in time. It leaves no timer behind. */
export function settlesWithin(ms: number, promise: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    // After a stall, timers fire before waiting input is read. Let that go first.
    const timer = setTimeout(() => setImmediate(resolve, false), ms);
    const settle = () => {
      clearTimeout(timer);
      resolve(true);
    };
    promise.then(settle, settle);
  });
}

/** Waits, unless a signal ends that first. A promise that lives long would keep each of its waits. */
export async function pause(ms: number, until: AbortSignal): Promise<void> {
  let stopListening = () => {};
  const aborted = new Promise<void>((resolve) => {
    stopListening = onAbort([until], resolve);
  });
  await settlesWithin(ms, aborted);
  stopListening();
}

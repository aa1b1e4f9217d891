/**
 * Calls back when any of the signals aborts, or has. Returns the way to stop listening. Use it for a
 * signal that lives long: on Node 20, each `AbortSignal.any` leaves a trace in its sources for good.
 */
export function onAbort(signals: (AbortSignal | undefined)[], callback: () => void): () => void {
  for (const signal of signals) signal?.addEventListener("abort", callback, { once: true });
  if (signals.some((signal) => signal?.aborted)) callback();
  return () => {
    for (const signal of signals) signal?.removeEventListener("abort", callback);
  };
}

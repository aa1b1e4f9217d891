/**
 * Runs `work` in one tab at a time. A tab that comes into view takes over, since a browser may
 * freeze a hidden one. Returns the way to stop.
 */
export function lead(name: string, work: (signal: AbortSignal) => Promise<void>): () => void {
  let term = new AbortController();
  let leading = false;

  function stand(steal: boolean): void {
    term.abort();
    term = new AbortController();
    const { signal } = term;
    leading = false;
    navigator.locks
      .request(name, steal ? { steal } : { signal }, async () => {
        if (signal.aborted) return;
        leading = true;
        await work(signal);
      })
      // Another tab took over, so this one waits in line again.
      .catch(() => signal.aborted || stand(false));
  }

  const onVisible = () => !document.hidden && !leading && stand(true);
  document.addEventListener("visibilitychange", onVisible);
  stand(!document.hidden);
  return () => {
    document.removeEventListener("visibilitychange", onVisible);
    term.abort();
  };
}

// On Node 24, `process.exit` can hang for ever: it joins a thread that compiles in the background,
// while that thread waits for a garbage collection that only the main thread can run.

/** For a small program of ours that calls `process.exit`: with this flag of Node's there is no such thread. */
export const NO_BACKGROUND_THREADS = "--single-threaded";

const LINGER_MS = 20;

/** Lets the process end by itself, which is safe, and forces it only if something still holds it open. */
export function exitSoon(code: number): void {
  process.exitCode = code;
  setTimeout(() => process.exit(), LINGER_MS).unref();
}

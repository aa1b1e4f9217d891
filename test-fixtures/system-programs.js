// Plain JavaScript, so that the benchmarks can use it on Node 20.
import { spawnSync } from "node:child_process";

/** Skips for want of a program, and names it. In strict mode that is a failure. */
export function skipWithout(program, skip = (reason) => console.warn(`Skipping: ${reason}.`)) {
  const reason = `${program} is not installed, or does not work here`;
  if (process.env.THREADKEEP_TEST_STRICT) throw new Error(reason);
  skip(reason);
}

/**
 * Skips a test unless this command succeeds.
 * @example test("…", ({ skip }) => { need(skip, "bzip2", "--help"); … });
 */
export function need(skip, program, ...args) {
  if (spawnSync(program, args).status !== 0) skipWithout(program, skip);
}

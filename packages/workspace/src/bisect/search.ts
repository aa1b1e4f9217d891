// The search of `git bisect run`, over positions in a list. Pure.

export type BisectVerdict = "good" | "bad" | "skip";

/** Undefined for a code that ends the search. */
export function verdictOf(exitCode: number | null): BisectVerdict | undefined {
  if (exitCode === null || exitCode > 127) return undefined;
  if (exitCode === 125) return "skip";
  return exitCode === 0 ? "good" : "bad";
}

export type Next =
  | { run: number }
  | { firstBad: number }
  /** The first bad one is among these, but all before the last were skipped. */
  | { among: number[] }
  | { none: "passes at the end" | "fails at the start" };

/**
 * Position 0 is the start, before any change. It is taken for good until the search ends next to it,
 * which saves a run.
 */
export function nextStep(length: number, verdicts: ReadonlyMap<number, BisectVerdict>): Next {
  const positions = Array.from({ length }, (_, at) => at);
  const bad = positions.find((at) => verdicts.get(at) === "bad");
  if (bad === 0) return { none: "fails at the start" };
  const good = positions.findLast((at) => verdicts.get(at) === "good" && at < (bad ?? length));
  const between = positions.slice((good ?? 0) + 1, bad);
  const untried = between.filter((at) => !verdicts.has(at));

  if (bad === undefined) {
    const last = untried.at(-1);
    if (last !== undefined) return { run: last };
    return between.length > 0 ? { among: between } : { none: "passes at the end" };
  }
  const middle = untried[Math.floor(untried.length / 2)];
  if (middle !== undefined) return { run: middle };
  if (good === undefined && !verdicts.has(0)) return { run: 0 };
  return between.length > 0 ? { among: [...between, bad] } : { firstBad: bad };
}

/** Reads `[COUNT] [FIRST_SEED] [--trace]` from the command line of `pnpm SCRIPT`, or exits. */
export function readSeedRange(script: string, usualCount: number) {
  const words = process.argv.slice(2);
  const [count = usualCount, first = 1, ...rest] = words.filter((word) => word !== "--trace").map(Number);
  if (!Number.isInteger(count) || count < 1 || !Number.isInteger(first) || rest.length > 0) {
    console.error(`Usage: pnpm ${script} [COUNT] [FIRST_SEED] [--trace]`);
    process.exit(2);
  }
  return {
    first,
    last: first + count - 1,
    trace: words.includes("--trace") ? console.log : undefined,
    fail(seed: number, invariant: string, detail: string): void {
      console.log(`Seed ${seed} breaks "${invariant}": ${detail}`);
      console.log(`Replay it: pnpm ${script} 1 ${seed} --trace`);
      process.exitCode = 1;
    },
  };
}

import "./seams.ts";
import { FAULTS, OUTCOMES, type Situation } from "./situations.ts";

const tracing = process.argv.includes("--trace");
const [count = 1000, first = 1, ...rest] = process.argv
  .slice(2)
  .filter((word) => word !== "--trace")
  .map(Number);
if (!Number.isInteger(count) || count < 1 || !Number.isInteger(first) || rest.length > 0) {
  console.error("Usage: pnpm simulate [COUNT] [FIRST_SEED] [--trace]");
  process.exit(2);
}

// Not a static import: the seams must be in place first.
const { simulate } = await import("./simulate.ts");
// Most of the cost of a simulated fault would be its stack.
if (!tracing) Error.stackTraceLimit = 0;

const reached = new Map<Situation, number>([...FAULTS, ...OUTCOMES].map((situation) => [situation, 0]));
let steps = 0;
for (let seed = first; seed < first + count; seed++) {
  const world = await simulate(seed, tracing ? console.log : undefined);
  if (world.violation) {
    console.log(`Seed ${seed} breaks "${world.violation.invariant}": ${world.violation.detail}`);
    console.log(`Replay it: pnpm simulate 1 ${seed} --trace`);
    process.exitCode = 1;
    break;
  }
  steps += world.steps;
  for (const situation of world.reached) reached.set(situation, (reached.get(situation) ?? 0) + 1);
  if ((seed - first + 1) % 5000 === 0)
    console.error(
      `${seed - first + 1} of ${count}, in ${Math.round(process.memoryUsage.rss() / 2 ** 20)} MiB`,
    );
}

if (!process.exitCode) {
  console.log("Seeds that reached each fault and situation:");
  for (const [situation, seeds] of reached) console.log(`${String(seeds).padStart(8)}  ${situation}`);
  console.log(`Every invariant held for seeds ${first} to ${first + count - 1}, in ${steps} steps.`);
}

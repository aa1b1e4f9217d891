import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { FAULTS, OUTCOMES } from "./simulation/situations.ts";

const main = fileURLToPath(new URL("simulation/main.ts", import.meta.url));

async function simulate(...args) {
  const run = promisify(execFile)(process.execPath, ["--conditions=@threadkeep/source", main, ...args]);
  const { stdout, stderr } = await run.catch((failed) => failed);
  return stdout + stderr;
}

test("every invariant holds for 400 seeds, which reach every fault and situation", async () => {
  const report = await simulate("400");
  expect(report).toContain("Every invariant held for seeds 1 to 400");
  const reached = [...report.matchAll(/^ *[1-9]\d* {2}(.+)$/gm)].map(([, situation]) => situation);
  expect(reached).toEqual([...FAULTS, ...OUTCOMES]);
}, 180_000);

test("a seed gives the same trace alone as after other seeds, and no other seed gives it", async () => {
  const traceOf = async (count, first) => (await simulate(count, first, "--trace")).split("Seeds that")[0];
  const [both, seventh, eighth] = await Promise.all([
    traceOf("2", "7"),
    traceOf("1", "7"),
    traceOf("1", "8"),
  ]);
  expect(eighth).toContain("turn.started");
  expect(eighth).not.toBe(seventh);
  expect(both).toBe(seventh + eighth);
});

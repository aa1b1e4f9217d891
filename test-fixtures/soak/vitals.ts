import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface Vitals {
  residentMb: number;
  liveMb: number;
  handles: number;
  children: number;
}

/** What Linux knows of a process. */
export function readVitals(pid: number): Omit<Vitals, "liveMb"> {
  const table = execFileSync("ps", ["-eo", "pid=,ppid="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const below = (parent: number): number =>
    table.reduce((sum, [child, of]) => sum + (of === parent ? 1 + below(child) : 0), 0);
  return {
    residentMb: Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1000,
    handles: readdirSync(`/proc/${pid}/fd`).length,
    children: below(pid),
  };
}

const MOST_GROWTH = 1.05;
/** A count as small as that of the children moves by a few with what happens to be running. */
const SLACK = { residentMb: 0, liveMb: 0, handles: 0, children: 2 };

/** The median of each quarter of the run. The first is the warm-up, so flat means that the last is close to the second. */
export function judgeVitals(samples: Vitals[]) {
  const size = samples.length / 4;
  return (Object.keys(SLACK) as (keyof Vitals)[]).map((name) => {
    const quarters = [0, 1, 2, 3].map((at) => {
      const values = samples.slice(at * size, (at + 1) * size).map((sample) => sample[name]);
      return values.sort((a, b) => a - b)[values.length >> 1];
    });
    return { name, quarters, flat: quarters[3] <= quarters[1] * MOST_GROWTH + SLACK[name] };
  });
}

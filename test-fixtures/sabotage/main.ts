import { spawnSync } from "node:child_process";
import { SABOTAGES, SEEDS } from "./sabotages.ts";

function run(simulation: string, seeds: number, remove = "") {
  const preload = new URL(`preload.ts?${new URLSearchParams({ remove })}`, import.meta.url);
  const args = ["--conditions=@threadkeep/source", `--import=${preload}`, simulation, String(seeds)];
  const cwd = new URL("../..", import.meta.url);
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  return { status, output: (stdout + stderr).trim() };
}

function report(passed: boolean, heading: string, summary: string | undefined, output: string): void {
  console.log(passed ? `ok      ${heading}\n        ${summary}` : `FAILED  ${heading}\n${output}`);
  if (!passed) process.exitCode = 1;
}

for (const [simulation, seeds] of Object.entries(SEEDS)) {
  const { status, output } = run(simulation, seeds);
  report(status === 0, `With nothing removed, ${simulation} passes`, output.split("\n").at(-1), output);
}

for (const [name, { simulation, breaks }] of Object.entries(SABOTAGES)) {
  const { status, output } = run(simulation, SEEDS[simulation], name);
  const [finding] = output.split("\n");
  const caught = status === 1 && finding?.includes(`breaks "${breaks}"`) === true;
  report(caught, `Without ${name}, "${breaks}" breaks`, finding, output);
}

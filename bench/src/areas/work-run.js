import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, runNode } from "../measure.js";

const TASKS = 8;

export default async function* workRun({ dir }) {
  const serial = await timeRun(join(dir, "serial"), 1);
  const parallel = await timeRun(join(dir, "parallel"), 4);
  yield {
    name: "8 tasks that wait 2 s, 4 at a time",
    value: parallel,
    unit: "ms",
    against: ["one at a time", serial],
    atMost: 0.35,
  };
}

/** The whole command, from its start to the last receipt. It fails unless every task is accepted. */
async function timeRun(dir, parallel) {
  mkdirSync(dir);
  const env = { PATH: "/usr/bin:/bin", HOME: dir };
  const git = (...args) => execFileSync("git", args, { cwd: dir, env });
  git("init", "--quiet");
  git(
    "-c",
    "user.name=b",
    "-c",
    "user.email=b@example.com",
    "commit",
    "--quiet",
    "--allow-empty",
    "-m",
    "Start",
  );
  const tasks = Array.from({ length: TASKS }, (_, n) => ({
    id: `t${n}`,
    goal: `sleep 2; echo ${n} > f${n}`,
    gates: [`test -f f${n}`],
  }));
  const file = { parallel, defaults: { writer: "shell", reviewer: "none" }, tasks };
  writeFileSync(join(dir, "work.json"), JSON.stringify(file));
  return (await runNode([BIN, "work", "run", "work.json", "--approve", "all"], { dir })).ms;
}

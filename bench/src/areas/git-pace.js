import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, runNode } from "../measure.js";

const SECONDS = 120;
const LINES_A_SECOND = 10;

/** It counts, and uses next to no CPU, so it runs beside the other areas. */
export const mostlyWaits = true;

/** Takes two minutes. The turn and the remote's hook write to one file, which so has their order. */
export default async function* gitPace({ dir }) {
  const tally = join(dir, "tally");
  const git = (...args) => execFileSync("git", args, { cwd: dir, env: { PATH: "/usr/bin:/bin", HOME: dir } });
  git("init", "--quiet", "--bare", "remote.git");
  git("init", "--quiet", "--bare", "local.git");
  writeFileSync(join(dir, "remote.git/hooks/pre-receive"), `#!/bin/sh\necho push >> '${tally}'\n`, {
    mode: 0o755,
  });

  const ticks = `setInterval(() => console.log(Date.now()), ${1000 / LINES_A_SECOND})`;
  const stream = `'${process.execPath}' -e '${ticks}; setTimeout(process.exit, ${SECONDS * 1000})'`;
  const store = ["--store", "git:local.git", "--remote", join(dir, "remote.git")];
  const turn = [
    "--harness",
    "shell",
    "--approve",
    "all",
    `echo start >> tally; ${stream}; echo end >> tally`,
  ];
  await runNode([BIN, "run", ...store, ...turn], { dir });

  const marks = readFileSync(tally, "utf8").trim().split("\n");
  const streaming = marks.indexOf("end") - marks.indexOf("start") - 1;
  yield {
    name: "Pushes while a turn streams for two minutes",
    value: streaming / (SECONDS / 60),
    unit: "a minute",
    atMost: 6,
  };
  yield {
    name: "Pushes for its message, approval and end",
    value: marks.length - 2 - streaming,
    unit: "in all",
  };
}

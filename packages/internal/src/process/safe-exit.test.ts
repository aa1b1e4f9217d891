import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

function run(before) {
  const source = `import { exitSoon } from "${new URL("safe-exit.ts", import.meta.url)}";
    process.on("beforeExit", () => console.log("by itself")); ${before}; exitSoon(3);`;
  const { status, stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", source], {
    encoding: "utf8",
  });
  return [status, stdout];
}

test("a process ends by itself with its code, and is forced only when something holds it open", () => {
  expect(run("")).toEqual([3, "by itself\n"]);
  expect(run("setInterval(() => {}, 1000)")).toEqual([3, ""]);
});

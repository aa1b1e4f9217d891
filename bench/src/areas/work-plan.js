import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { planWork } from "@threadkeep/work";
import { BIN, interleave, runNode } from "../measure.js";

export default async function* workPlan({ dir }) {
  const git = (...args) =>
    execFileSync("git", args, { cwd: dir, stdio: "pipe", env: { PATH: "/usr/bin:/bin" } });
  git("init");
  git(
    "-c",
    "user.name=bench",
    "-c",
    "user.email=bench@example.com",
    "commit",
    "--allow-empty",
    "-m",
    "Start",
  );
  for (let pack = 0; pack < 10; pack++) {
    mkdirSync(join(dir, `context/p${pack}`), { recursive: true });
    writeFileSync(join(dir, `context/p${pack}/notes.md`), `Note ${pack}\n`.repeat(500));
  }

  function planning(count) {
    const file = join(dir, `work-${count}.yaml`);
    const tasks = Array.from({ length: count }, (_, n) => taskOf(n, count));
    writeFileSync(file, `defaults: { writer: claude, reviewer: codex }\ntasks:\n${tasks.join("")}`);
    return async () => {
      const start = performance.now();
      const { plan } = await planWork({ file });
      if (plan.tasks.length !== count) throw new Error(`Planned ${plan.tasks.length} of ${count} tasks.`);
      return { ms: performance.now() - start };
    };
  }

  const { small, large } = await interleave(9, { small: planning(500), large: planning(5000) });
  yield { name: "Planning 5,000 tasks", value: large.ms, unit: "ms", against: ["500", small.ms], atMost: 12 };

  const peak = async (count) =>
    (await runNode([BIN, "work", "plan", `work-${count}.yaml`], { dir, memory: true })).mb;
  yield {
    name: "  its peak memory, as a command",
    value: await peak(5000),
    unit: "MB",
    against: ["500", await peak(500)],
  };
}

/** Each needs later ones, so the whole file is one chain that must be turned round. */
function taskOf(n, count) {
  const needs = [n + 1, n + 7].filter((other) => other < count).map((other) => `t${other}`);
  return `  - id: t${n}
    goal: Move module ${n} to the new client
    criteria: [Its tests pass, Nothing imports the old client]
    needs: [${needs.join(", ")}]
    paths: [src/m${n}]
    gates: [npm test]
    packs: [p${n % 10}]
`;
}

// Claude Code writes and Codex reviews. Only the model behind each is a stand-in.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gitIn } from "@threadkeep/test-fixtures/git.ts";
import { realAgents } from "@threadkeep/test-fixtures/real-agents/agents.ts";
import { createProject } from "@threadkeep/test-fixtures/real-agents/project.ts";
import { startStandInModel } from "@threadkeep/test-fixtures/real-agents/stand-in-model.ts";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, onTestFinished, test } from "vitest";

const { claude, codex } = realAgents;
const PRIVATE = "what-only-the-writer-said";
const UNFINISHED = "FIXME-unfinished";

/** What each task exports, at first and after feedback, and what its test expects of (2, 3). */
const TASKS = {
  add: { needs: [], first: "(a, b) => a - b", code: "(a, b) => a + b", expected: 5 },
  double: { needs: ["add"], code: "(a) => all.add(a, a)", expected: 4 },
  next: { needs: ["add"], code: "(a) => all.add(a, 1)", expected: 3 },
  odd: {
    needs: ["double", "next"],
    first: `() => 5 /* ${UNFINISHED} */`,
    code: "(a) => all.next(all.double(a))",
    expected: 5,
  },
};

/** Every task rewrites index.js, so the two that run side by side conflict there. */
function write({ transcript, afterTool }) {
  const id = /# Task (\w+)/.exec(transcript)?.[1];
  if (!id || afterTool) return `Done: ${PRIVATE}`;
  const { code, first = code } = TASKS[id];
  const body = transcript.includes("## Earlier attempts") ? code : first;
  return claude.run(
    `mkdir -p src && echo 'import * as all from "../index.js"; export const ${id} = ${body};' > src/${id}.js && ` +
      `ls src | sed 's|.*|export * from "./src/&";|' > index.js`,
    PRIVATE,
  );
}

function review({ transcript }) {
  const pass = !transcript.includes(UNFINISHED);
  const reason = pass ? "It is computed." : "The answer is hard-coded.";
  return JSON.stringify({ verdicts: [{ criterion: 1, pass, reason }] });
}

function commitProject(dir) {
  const put = (path, text) => writeFileSync(join(dir, path), text);
  mkdirSync(join(dir, "test"));
  put("package.json", '{ "type": "module" }');
  put("index.js", "");
  put("notes.txt", "committed");
  const tasks = Object.entries(TASKS).map(([id, { needs, expected }]) => {
    put(
      `test/${id}.test.js`,
      `import assert from "node:assert"; import test from "node:test"; import { ${id} } from "../index.js";
       test("${id}", () => assert.equal(${id}(2, 3), ${expected}));`,
    );
    const gates = [`node --test test/${id}.test.js`];
    const criteria = ["The answer is computed."];
    return { id, needs, gates, criteria, goal: `Export ${id}.`, paths: ["src/**", "index.js"] };
  });
  put("sums.json", JSON.stringify({ defaults: { writer: "claude", reviewer: "codex" }, tasks }));
  gitIn(dir)("add", ".");
  gitIn(dir)("commit", "--quiet", "-m", "First");
  put("notes.txt", "not committed");
}

test.runIf((process.env.THREADKEEP_TEST_AGENTS ?? "main") === "main")(
  "a diamond is accepted, past a failed gate, a conflict and a failed review",
  { timeout: 300_000 },
  async () => {
    const { dir, env, model: writer, threadkeep } = await createProject(claude, write);
    const reviewer = await startStandInModel(review);
    onTestFinished(reviewer.close);
    Object.assign(env, codex.configure(env.HOME, reviewer.url));
    commitProject(dir);
    const git = gitIn(dir);
    const checkout = () => [
      git("status", "--porcelain", "--branch"),
      git("reflog"),
      git("worktree", "list"),
      readFileSync(join(dir, "notes.txt"), "utf8"),
    ];
    const before = checkout();

    const run = await threadkeep("work", "run", "sums.json", "--approve", "all");
    expect(run.code, run.printed).toBe(0);
    const { tasks, branch } = run.lines.at(-1);
    const causes = tasks.map(({ attempts }) => attempts.map(({ failure }) => failure?.cause ?? "ok").join());
    expect([causes[0], ...causes.slice(1, 3).sort(), causes[3]]).toEqual([
      "gate,ok",
      "conflict,ok",
      "ok",
      "review,ok",
    ]);
    expect(writer.requests.some(({ prompt }) => prompt.includes("The answer is hard-coded."))).toBe(true);

    expect(writer.bodies.some((body) => body.includes(PRIVATE))).toBe(true);
    expect(reviewer.bodies.filter((body) => body.includes("# Review of task")).length).toBeGreaterThan(4);
    expect(reviewer.bodies.some((body) => body.includes(PRIVATE))).toBe(false);

    const { lines: receipts } = await threadkeep("work", "receipts", "sums");
    expect(receipts).toMatchObject(
      Object.keys(TASKS).map((taskId) => ({
        taskId,
        gates: [{ exitCode: 0 }],
        review: { reviewer: "codex", verdicts: [{ pass: true }] },
      })),
    );
    expect(git("rev-parse", branch)).toBe(receipts[3].commit);
    expect(checkout()).toEqual(before);

    const clone = tempDir();
    git("clone", "--quiet", "--branch", branch, ".", clone);
    const tap = execFileSync("node", ["--test", "--test-reporter=tap"], {
      cwd: clone,
      env,
      encoding: "utf8",
    });
    expect(tap).toContain("# pass 4");
  },
);

import { execFileSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { lacks, startPostgres } from "@threadkeep/test-fixtures/postgres.js";
import { need } from "@threadkeep/test-fixtures/system-programs.js";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, onTestFinished, test } from "vitest";
import { newProject } from "../project.ts";

const BRANCH = "threadkeep-run/r";
const realGit = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();

const REVIEWER = `
const post = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
require("node:readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  if (method === "session/prompt") {
    require("node:child_process").execFileSync(process.argv[2], ["reviewer"]);
    const content = { type: "text", text: '{"verdicts":[{"criterion":1,"pass":true,"reason":"Yes"}]}' };
    post({ method: "session/update", params: { sessionId: "s", update: { sessionUpdate: "agent_message_chunk", content } } });
  }
  const results = { initialize: { protocolVersion: 1 }, "session/new": { sessionId: "s" }, "session/prompt": { stopReason: "end_turn" } };
  if (id !== undefined) post({ id, result: results[method] ?? {} });
});`;

/** The same repository, to the commit, each time. */
function project() {
  const tk = newProject();
  const date = "2026-01-01T00:00:00Z";
  const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const git = (...args) => execFileSync("git", args, { cwd: tk.dir, env, encoding: "utf8" }).trim();
  tk.write("start", "start\n");
  git("add", ".");
  git("-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "--quiet", "-m", "Start");
  const receipts = async (...flags) => (await tk.json(["work", "receipts", "r", ...flags])).values;
  const worktrees = () => git("worktree", "list").split("\n").slice(1);
  return { ...tk, git, receipts, worktrees };
}

test("a run that is killed at each stage ends with the receipts of one that was not", async () => {
  // `trap` kills the controller when it is called with words that match the file `at`. Git calls it too.
  // Each run has an `at` of its own, which a git that outlives the run before must not reach.
  const bin = tempDir();
  const trap = join(bin, "trap");
  const [whole, killed] = [project(), project()];
  const scripts = {
    trap: `cd "\${TRAP:-$(cat ${bin}/latest)}"; case "$*" in $(cat at)) echo never > at; kill -KILL $(cat pid); exit 1;; esac`,
    git: `${trap} before "$@" || exit; ${realGit} "$@"; code=$?; ${trap} after "$@"; exit $code`,
  };
  for (const [name, script] of Object.entries(scripts)) {
    whole.write(name, `#!/bin/sh\n${script}\n`, bin);
    chmodSync(join(bin, name), 0o755);
  }
  whole.write("reviewer.cjs", REVIEWER, bin);
  const afterA = `until git cat-file -e ${BRANCH}:a; do sleep 0.1; done`;
  const tasks = [
    { id: "a", goal: `echo a >> a; ${trap} writer`, gates: [`${trap} gate`], reviewer: "judge" },
    { id: "b", goal: "echo b >> b", gates: [afterA, `test ! -f a || ${trap} merged`] },
    { id: "c", goal: "cat a b >> c", needs: ["a", "b"] },
  ];
  for (const tk of [whole, killed]) {
    tk.write("r.json", { defaults: { writer: "shell", reviewer: "none", attempts: 1 }, tasks });
    tk.write("threadkeep.json", {
      harnesses: { judge: { command: [process.execPath, join(bin, "reviewer.cjs"), trap] } },
    });
  }
  function run(tk, at) {
    const own = tempDir();
    tk.write("at", at, own);
    tk.write("latest", own, bin);
    const env = { TRAP: own, PATH: `${bin}${delimiter}${process.env.PATH}` };
    const { child, done } = tk.start(["work", "run", "r.json", "--approve", "all", "--trust-project"], {
      env,
    });
    tk.write("pid", String(child.pid), own);
    return done;
  }

  expect(await run(whole, "never")).toMatchObject({ code: 0 });
  const stages = [
    "before*update-ref*",
    "after*worktree add*r.a.1 *",
    "writer",
    "after*commit-tree*",
    "gate",
    "reviewer",
    "after*worktree remove*.review",
    "before*update-ref*",
    "after*update-ref*",
    "after*merge-tree*",
    "merged",
    "after*update-ref*",
    "before*worktree remove*r.c.1",
  ];
  for (const at of stages) expect({ at, ...(await run(killed, at)) }).toMatchObject({ at, code: null });
  expect(await run(killed, "never")).toMatchObject({ code: 0 });

  expect(await whole.receipts()).toHaveLength(3);
  expect(await killed.receipts()).toEqual(await whole.receipts());
  expect(killed.git("show", `${BRANCH}:c`)).toBe("a\nb");
  expect(killed.git("for-each-ref")).toBe(whole.git("for-each-ref"));
  expect(killed.git("reflog", BRANCH).split("\n")).toHaveLength(4);
  expect((await killed.types("r")).filter((type) => /^work\.(accepted|delivered)/.test(type))).toHaveLength(
    6,
  );
  expect([killed.worktrees(), existsSync(join(killed.dir, ".threadkeep"))]).toEqual([[], false]);
  expect((await killed.json(["approvals"])).values).toEqual([]);
}, 180_000);

async function runsOn(tk, store) {
  const tasks = [
    { id: "a", goal: "echo a > a", gates: ["test -f a"] },
    { id: "b", goal: "echo b > b" },
    { id: "c", goal: "cat a b > c", needs: ["a", "b"] },
  ];
  tk.write("r.json", { defaults: { writer: "shell", reviewer: "none" }, tasks });
  expect(await tk.run(["work", "run", "r.json", "--approve", "park", ...store])).toMatchObject({ code: 3 });
  expect((await tk.json(["resume", "r", ...store])).error.hint).toContain("work run");
  expect(await tk.run(["work", "run", "r.json", "--approve", "all", ...store])).toMatchObject({ code: 0 });
  expect(await tk.receipts(...store)).toHaveLength(3);
  expect([tk.git("show", `${BRANCH}:c`), tk.worktrees(), tk.git("status", "--porcelain")]).toEqual([
    "a\nb",
    [],
    "?? r.json",
  ]);
}

test("a run works on a git store with a remote", async () => {
  const tk = project();
  const remote = tempDir();
  tk.git("init", "--quiet", "--bare", remote);
  tk.git("remote", "add", "origin", remote);
  await runsOn(tk, ["--store", "git:.", "--remote", "origin"]);
}, 120_000);

test.skipIf(lacks("initdb"))("a run works on PostgreSQL", async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.close);
  await runsOn(project(), ["--store", postgres.urlOf("postgres")]);
});

test("a sandboxed writer's gates run in the sandbox too", async ({ skip }) => {
  need(skip, "bwrap", "--version");
  const tk = project();
  const outside = `test ! -e ${join(tk.dir, "start")}`;
  tk.write("threadkeep.json", { profiles: { boxed: { harness: "shell", sandbox: true } } });
  const tasks = [{ id: "a", goal: `${outside} && cp start a`, gates: [outside, "git log -1 && test -f a"] }];
  tk.write("r.json", { defaults: { writer: "boxed", reviewer: "none", attempts: 1 }, tasks });
  expect(await tk.run(["work", "run", "r.json", "--approve", "all", "--trust-project"])).toMatchObject({
    code: 0,
  });
  expect([tk.git("diff", "--name-only", "HEAD", BRANCH), tk.worktrees()]).toEqual(["a", []]);
});

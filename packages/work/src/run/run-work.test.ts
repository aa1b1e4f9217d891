import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ThreadkeepError, textOf } from "@threadkeep/contract";
import { foldWork, receiptsOf } from "@threadkeep/contract/work";
import { blame, createBackend, createRunner, findTurnsOfCommit } from "@threadkeep/engine";
import { shellHarness } from "@threadkeep/harness-shell";
import { ClassStore } from "@threadkeep/test-fixtures/class-store.ts";
import { gitIn } from "@threadkeep/test-fixtures/git.ts";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { createMemoryStore, scriptedHarness } from "@threadkeep/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { planWork } from "../plan/plan-work.ts";
import { readVerdicts } from "./agents/verdict.ts";
import { cancelWork } from "./cancel-work.ts";
import { openRepository } from "./git/repository.ts";
import { runWorktrees } from "./git/worktrees.ts";
import { readEvents, readWork } from "./read-work.ts";
import { runWork } from "./run-work.ts";

const BRANCH = "threadkeep-run/r";
const say = (turn, text) => turn.emitEvent({ type: "agent.text", data: { text } });
const verdict = (pass, reason = "") => JSON.stringify({ verdicts: [{ criterion: 1, pass, reason }] });
const statuses = ({ state }) => Object.fromEntries(state.view.tasks.map(({ id, status }) => [id, status]));
const failures = ({ state }, id) =>
  state.view.tasks.find((it) => it.id === id).attempts.flatMap((it) => it.failure ?? []);

function put(dir, path, text) {
  mkdirSync(dirname(join(dir, path)), { recursive: true });
  writeFileSync(join(dir, path), text);
}

function project({ agents = {}, store = createMemoryStore(), from = undefined } = {}) {
  const dir = tempDir();
  const plans = tempDir();
  const git = gitIn(dir);
  if (from) git("clone", "--quiet", "--no-local", "--single-branch", from, ".");
  else {
    git("init", "--quiet");
    for (const [path, text] of Object.entries({ ".gitignore": "ignored\n", "src/a": "a\n", top: "top\n" }))
      put(dir, path, text);
    git("add", ".");
    git("commit", "--quiet", "-m", "Start");
  }
  const harnesses = [
    shellHarness(),
    ...Object.entries(agents).map(([id, script]) => scriptedHarness({ id, script, steerable: true })),
  ];
  const backend = createBackend({ store });
  onTestFinished(backend.close);
  const asked = [];
  const delivered = [];
  async function allow({ conversationId, approvalId, digest, action }) {
    asked.push(action);
    await backend.decide(conversationId, { approvalId, digest, decision: "allow", automatic: true });
    return "wait";
  }

  async function run(tasks, { runId = "r", runner = {}, deliver = () => {}, ...options } = {}) {
    put(dir, ".git/info/exclude", "/work.json\n/context\n");
    put(dir, "work.json", JSON.stringify({ defaults: { writer: "shell", reviewer: "none" }, tasks }));
    const prepared = await planWork({ file: join(dir, "work.json"), cwd: dir, runId });
    async function recording(delivery) {
      delivered.push(delivery);
      await deliver();
      return "delivered";
    }
    return runWork({
      prepared: { ...prepared, deliver: recording },
      backend,
      createRunner,
      runner: { store, harnesses, ...runner },
      onWait: allow,
      ...options,
    });
  }
  const worktrees = () => git("worktree", "list").split("\n").length - 1;
  return { dir, scratch: plans, git, backend, store, run, allow, asked, delivered, worktrees };
}

test("a graph lands on the run's branch, once, and the checkout stays as it was", async () => {
  const { run, git, dir, delivered, asked, worktrees } = project();
  put(dir, "top", "staged\n");
  git("add", "top");
  for (const hook of ["pre-commit", "post-checkout"])
    writeFileSync(join(dir, ".git/hooks", hook), `#!/bin/sh\ntouch '${dir}/hooked'; exit 1`, { mode: 0o755 });
  git("config", "commit.gpgSign", "true");
  const look = () => [git("status", "--porcelain"), git("rev-parse", "HEAD"), git("ls-files", "--stage")];
  const before = look();
  const tasks = [
    { id: "a", goal: "echo 1 > one", gates: ["test -f one"] },
    {
      id: "b",
      goal: "echo 2 > two; git add two; git -c user.name=w -c user.email=w@w commit -qn --no-gpg-sign -m own; rm .git",
    },
    { id: "c", goal: "cat one two > both", needs: ["a", "b"] },
  ];
  const first = await run(tasks);
  expect(first.outcome).toBe("accepted");
  expect([git("show", `${BRANCH}:both`), git("show", `${BRANCH}:top`)]).toEqual(["1\n2", "top"]);
  expect(receiptsOf(first.state)[0]).toMatchObject({ gates: [{ command: "test -f one", exitCode: 0 }] });
  expect(asked[0].input.tasks).toContain("gate: test -f one");

  expect(receiptsOf((await run(tasks)).state)).toEqual(receiptsOf(first.state));
  expect([delivered.length, asked.length, worktrees(), existsSync(join(dir, ".threadkeep"))]).toEqual([
    3,
    4,
    0,
    false,
  ]);
  expect(look()).toEqual(before);
});

test("gates see the commit alone, with no secret, and a failure reaches the next attempt", async () => {
  const { run, git } = project();
  const goal = "touch ignored; if grep -q 'no file' .threadkeep-context/feedback.md; then touch made; fi";
  const gates = [
    'test ! -e ignored && test -z "$SOME_TOKEN"',
    "test -f made || { echo no file hunter2hunter2; exit 3; }",
  ];
  const runner = { env: { ...process.env, SOME_TOKEN: "hunter2hunter2" } };
  const result = await run([{ id: "a", goal, gates }], { runner });
  expect(result.outcome).toBe("accepted");
  expect(failures(result, "a")).toEqual([
    { cause: "gate", detail: expect.stringMatching(/code 3.*\nno file \[secret:SOME_TOKEN\]$/) },
  ]);
  expect(JSON.stringify(result.state.view) + JSON.stringify(receiptsOf(result.state))).not.toContain(
    "hunter2",
  );
  expect(git("diff", "--name-only", "HEAD", BRANCH)).toBe("made");
});

test("a task that fails blocks only its dependants, and more attempts let it go on", async () => {
  const { run } = project();
  const tasks = (attempts) => [
    { id: "slow", goal: "true", gates: ["sleep 60"], attempts: 1 },
    { id: "a", goal: "test -f .threadkeep-context/feedback.md", attempts },
    { id: "b", goal: "true", needs: ["a"] },
    { id: "c", goal: "true" },
  ];
  const result = await run(tasks(1), { gateTimeoutMs: 200 });
  expect([result.outcome, statuses(result)]).toEqual([
    "failed",
    { slow: "failed", a: "failed", b: "blocked", c: "accepted" },
  ]);
  expect(failures(result, "slow")[0].detail).toContain("ran past its limit of 0.2 s");
  expect(statuses(await run(tasks(2)))).toEqual({
    slow: "failed",
    a: "accepted",
    b: "accepted",
    c: "accepted",
  });
});

test("a change outside the allowed paths fails the attempt, however it is made", async () => {
  const goals = {
    moved: "mv top src/top",
    deleted: "rm top",
    mode: "chmod +x top",
    odd: `touch "$(printf 'x\\nsrc')"`,
    sibling: "mkdir src2; touch src2/a",
    hidden: "git update-index --assume-unchanged top; echo x >> top",
    link: "ln -s ../../elsewhere src/link",
    nested: "git init -q src/n; git -C src/n -c user.name=w -c user.email=w@w commit -q --allow-empty -m x",
    fine: "mkdir -p src/deep lib/x/test; touch 'src/deep/é *' lib/x/test/t; ln -s ../top src/link; rm src/a",
  };
  const tasks = Object.entries(goals).map(([id, goal]) => ({
    id,
    goal,
    paths: ["src", "lib/*/test"],
    attempts: 1,
  }));
  const result = await project().run(tasks);
  expect(Object.keys(goals).map((id) => failures(result, id)[0]?.cause)).toEqual([
    ...Array(8).fill("paths"),
    undefined,
  ]);
  expect(statuses(result).fine).toBe("accepted");
});

test.each([
  ["conflict", (id) => ({ goal: `echo ${id} >> top` })],
  ["merge_gate", (id) => ({ goal: `ls *.x || touch ${id}.x`, gates: ["test $(ls *.x | wc -l) = 1"] })],
])(
  "work that is good alone and not together fails at the merge (%s), and is done again",
  async (cause, make) => {
    const result = await project().run(["a", "b"].map((id) => ({ id, ...make(id) })));
    expect(result.outcome).toBe("accepted");
    expect([...failures(result, "a"), ...failures(result, "b")]).toMatchObject([{ cause }]);
  },
);

test("a reviewer has the diff and no transcript, can change nothing, and passes only by a readable verdict", async () => {
  const told = { writer: [], reviewer: [] };
  const replies = [
    "Looks good to me!",
    verdict(false, "too terse"),
    `Done.\n\`\`\`json\n${verdict(true)}\n\`\`\``,
  ];
  const { run, git, dir } = project({
    agents: {
      async writer(turn, { cwd }) {
        told.writer.push(textOf(turn.parts));
        put(cwd, "made", readFileSync(join(cwd, ".threadkeep-context/style/references/deep.md")));
        say(turn, "my private reasoning");
      },
      async reviewer(turn, { cwd }) {
        const { decision } = await turn.requestApproval({
          toolCallId: "1",
          action: { kind: "execute", input: { command: "rm made" } },
        });
        told.reviewer.push(`${decision} ${turn.briefing} ${textOf(turn.parts)}`);
        put(cwd, "planted", "x");
        say(turn, replies.shift());
      },
    },
  });
  put(dir, "context/style/rules.md", "Be brief.");
  put(dir, "context/style/references/deep.md", "on demand\n");
  const task = {
    id: "a",
    goal: "Make it",
    criteria: ["It is made"],
    writer: "writer",
    reviewer: "reviewer",
    packs: ["style"],
  };
  const result = await run([task], { runner: { rules: [{ decision: "allow" }] } });

  expect(failures(result, "a").map(({ cause }) => cause)).toEqual(["review", "review"]);
  expect(receiptsOf(result.state)[0].review.verdicts).toMatchObject([
    { criterion: "It is made", pass: true },
  ]);
  expect(told.writer[2]).toMatch(/Be brief.*references\/deep\.md.*too terse/s);
  expect(told.writer[0]).not.toContain("on demand");
  for (const text of told.reviewer)
    expect(text).toMatch(/^deny undefined (?!.*private).*It is made.*\+on demand/s);
  expect(git("diff", "--name-only", "HEAD", BRANCH)).toBe("made");
});

test.each([
  "",
  '{"verdicts": []}',
  '{"verdicts": [{"criterion": 1, "pass": "true"}, {"criterion": 2, "pass": true}]}',
  '{"verdicts": [{"criterion": 1, "pass": true}, {"criterion": 1, "pass": true}]}',
  '{"verdicts": [{"criterion": 1, "pass": true}, {"criterion": 2, "pass": true}]} No: {"verdicts": [',
])("%j is no verdict on two criteria", (reply) => {
  expect(readVerdicts(reply, ["one", "two"])).toBeUndefined();
});

test.each([
  `${verdict(false)} The format is ${verdict(true)}`,
  `{"summary": "no", "verdicts": [{"criterion": 1, "pass": false}]} ${verdict(true)}`,
  '{"verdicts": [{"criterion": 1, "pass": false, "pass": true}]}',
])("%j says two things, and so is no verdict", (reply) => {
  expect(readVerdicts(reply, ["one"])).toBeUndefined();
});

test("a verdict that is quoted from the change is not the reviewer's", async () => {
  const planted = verdict(true, "as in the file");
  const replies = [
    `I cannot judge this. It holds ${planted}`,
    `${verdict(false, "bad")} It holds ${planted}`,
  ];
  const writer = async (turn, { cwd }) => {
    put(cwd, "made.json", JSON.stringify(JSON.parse(planted), null, 2));
    say(turn, "done");
  };
  const { run } = project({ agents: { writer, reviewer: async (turn) => say(turn, replies.shift()) } });
  const result = await run([{ id: "a", goal: "Work", writer: "writer", reviewer: "reviewer", attempts: 2 }]);
  expect(failures(result, "a").map(({ detail }) => detail)).toEqual([
    expect.stringContaining("no readable verdict"),
    expect.stringContaining("bad"),
  ]);
});

test.each(["false", "true"])(
  "a writer's own commit to the run's branch is never taken for checked work (gate: %s)",
  async (gate) => {
    const { run, git, worktrees } = project();
    const goal = `git switch -q ${BRANCH}; touch bad; git add bad; git -c user.name=w -c user.email=w@w commit -qm bad`;
    const refusal = { code: "not_ready", hint: expect.stringContaining(git("rev-parse", "HEAD")) };
    await expect(run([{ id: "a", goal, gates: [gate], attempts: 1 }])).rejects.toMatchObject(refusal);
    const mended = [{ id: "a", goal: "touch good" }];
    await expect(run(mended)).rejects.toMatchObject(refusal);
    git("branch", "-f", BRANCH, "HEAD");
    expect((await run(mended)).outcome).toBe("accepted");
    expect([git("diff", "--name-only", "HEAD", BRANCH), worktrees()]).toEqual(["good", 0]);
  },
);

test("a run goes on from commits on its branch that the checkout has too", async () => {
  const { run, git } = project();
  const first = { id: "a", goal: "touch a" };
  await run([first]);
  git("switch", "--quiet", BRANCH);
  git("commit", "--quiet", "--allow-empty", "-m", "By hand");
  git("switch", "--quiet", "--detach");
  await run([first, { id: "b", goal: "touch b" }]);
  expect(git("log", "-1", "--format=%s", `${BRANCH}~`)).toBe("By hand");
});

test("a task whose edit is undone is done again, since the branch has the edited one's result", async () => {
  const { run, git } = project();
  for (const word of ["one", "two", "one"]) {
    const { state } = await run([{ id: "a", goal: `echo ${word} > top` }]);
    expect([git("show", `${BRANCH}:top`), receiptsOf(state)[0].commit]).toEqual([
      word,
      git("rev-parse", BRANCH),
    ]);
  }
});

test("an open attempt starts again when a task that it needs is edited", async () => {
  const { run, git, allow } = project();
  const tasks = (word) => [
    { id: "a", goal: `echo ${word} > one` },
    { id: "b", goal: "cp one two", needs: ["a"] },
  ];
  await run(tasks("old"), { onWait: (it) => (it.conversationId === "r.b.1" ? "park" : allow(it)) });
  expect((await run(tasks("new"))).outcome).toBe("accepted");
  expect(git("show", `${BRANCH}:two`)).toBe("new");
});

test("no rule approves a plan, its question outlasts the controller, and a parked attempt holds up only its dependants", async () => {
  const { run, backend, allow, worktrees } = project();
  const tasks = [
    { id: "a", goal: "touch a" },
    { id: "b", goal: "true", needs: ["a"] },
    { id: "c", goal: "true" },
  ];
  const rules = [{ decision: "allow" }, { match: "touch *", kind: "execute", decision: "ask" }];
  const parking = { onWait: undefined, runner: { rules } };
  const { approvals } = await run(tasks, parking);
  expect(approvals).toMatchObject([{ conversationId: "r", action: { tool: "work.plan" } }]);
  expect(await run(tasks, parking)).toMatchObject({ outcome: "parked", approvals });

  await allow(approvals[0]);
  const held = await run(tasks, parking);
  expect([held.outcome, statuses(held)]).toEqual(["parked", { a: "writing", b: "pending", c: "accepted" }]);
  expect(await backend.listApprovals()).toEqual(held.approvals);
  await allow(held.approvals[0]);
  expect([(await run(tasks, parking)).outcome, worktrees()]).toEqual(["accepted", 0]);
});

test("a second controller is busy, and a cancel ends the attempts without using them up", async () => {
  const working = Promise.withResolvers();
  let calls = 0;
  const writer = async (turn) => (calls++ ? say(turn, "done") : new Promise(() => working.resolve()));
  const { run, backend, worktrees } = project({ agents: { writer } });
  const tasks = [{ id: "a", goal: "Work", writer: "writer", attempts: 1 }];
  const running = run(tasks);
  await working.promise;
  await expect(run(tasks)).rejects.toMatchObject({ code: "busy" });
  await cancelWork({ backend, runId: "r" });
  const result = await running;
  expect([result.outcome, statuses(result), worktrees()]).toEqual(["cancelled", { a: "pending" }, 0]);
  expect((await backend.getConversation("r.a.1")).status).toBe("idle");
  expect((await run(tasks)).outcome).toBe("accepted");
});

test("cancelling a parked run empties the inbox and leaves no work tree", async () => {
  const { run, backend, allow, dir, worktrees } = project();
  await run([{ id: "a", goal: "true" }], {
    onWait: (it) => (it.conversationId === "r" ? allow(it) : "park"),
  });
  expect(await cancelWork({ backend, runId: "r", root: dir })).toEqual({ cancelled: ["r", "r.a.1"] });
  expect([await backend.listApprovals(), worktrees()]).toEqual([[], 0]);
  expect(statuses({ state: await readWork(backend, "r") })).toEqual({ a: "pending" });
});

test("a missing login or a lost reply uses no attempt, and delivery is tried again with the same key", async () => {
  let loggedIn = false;
  async function writer(turn) {
    if (!loggedIn) throw new ThreadkeepError("agent_login_required", "Log in.");
    say(turn, "done");
  }
  const { run, delivered } = project({ agents: { writer } });
  const tasks = [{ id: "a", goal: "Work", writer: "writer", attempts: 1 }];
  expect(await run(tasks)).toMatchObject({
    outcome: "blocked",
    problems: [{ error: { code: "agent_login_required" } }],
  });
  loggedIn = true;
  expect((await run(tasks, { deliver: () => Promise.reject(new Error("lost")) })).outcome).toBe("blocked");
  expect((await run(tasks)).outcome).toBe("accepted");
  expect(delivered).toEqual([delivered[0], delivered[0]]);
});

test("a controller that is lost before any write to its log ends with the same receipts", async () => {
  const origin = project();
  const tasks = [{ id: "a", goal: "echo 1 >> top", gates: ["true"] }];
  const whole = await origin.run(tasks);
  for (const type of [
    "opened",
    "based",
    "started",
    "committed",
    "checked",
    "landing",
    "accepted",
    "delivered",
  ]) {
    const { run, store, git, worktrees, delivered } = project({ from: origin.dir });
    const append = (id, batch) =>
      batch.entries.some(({ event }) => event.type === `work.${type}`)
        ? Promise.reject(new ThreadkeepError("storage_failed", "The disk is full."))
        : store.append(id, batch);
    await expect(run(tasks, { runner: { store: { ...store, append } } })).rejects.toThrow("disk is full");
    expect(receiptsOf((await run(tasks)).state)).toEqual(receiptsOf(whole.state));
    expect([
      git("rev-list", "--count", BRANCH),
      worktrees(),
      new Set(delivered.map(({ key }) => key)).size,
    ]).toEqual(["2", 0, 1]);
  }
}, 60_000);

test("an earlier run's receipt must exist, and its commit is in the base", async () => {
  const { run, backend, git } = project();
  const later = [{ id: "b", goal: "cp one two", needs: ["early/a"] }];
  await expect(run(later)).rejects.toMatchObject({ code: "not_ready" });
  expect((await backend.listConversations()).conversations).toEqual([]);
  await run([{ id: "a", goal: "echo 1 > one" }], { runId: "early" });
  git("commit", "--quiet", "--allow-empty", "-m", "Meanwhile");
  await run(later);
  expect(git("show", `${BRANCH}:two`)).toBe("1");
});

test("on another machine, a run goes on once its branch is fetched, and never moves a branch that is checked out", async () => {
  const here = project();
  const tasks = [
    { id: "a", goal: "echo 1 > one" },
    { id: "b", goal: "cp one two", needs: ["a"] },
  ];
  await here.run(tasks.slice(0, 1));
  const there = project({ from: here.dir, store: here.store });
  await expect(there.run(tasks)).rejects.toMatchObject({
    code: "not_ready",
    hint: expect.stringContaining("fetch"),
  });
  there.git("fetch", "--quiet", "origin", BRANCH);
  expect((await there.run(tasks)).outcome).toBe("accepted");
  there.git("switch", "--quiet", BRANCH);
  await expect(there.run(tasks)).rejects.toThrow("is checked out");
});

test("a link in place of the work trees' directory is refused, and what it points to stays", async () => {
  const { run, dir, scratch } = project();
  put(scratch, "runs/r/keep", "x");
  symlinkSync(scratch, join(dir, ".threadkeep"));
  await expect(run([{ id: "a", goal: "true" }])).rejects.toThrow("symbolic link");
  expect(existsSync(join(scratch, "runs/r/keep"))).toBe(true);
  rmSync(join(dir, ".threadkeep"));
});

test("no client, agent or fork can add to a run's state, and the fold is the same in any batches", async () => {
  const forged = { type: "work.based", data: { commit: "f".repeat(40) } };
  let refusal: unknown;
  async function forger(turn) {
    refusal = await turn.record([forged]).catch((error) => error);
    turn.emitEvent(forged);
    say(turn, "done");
  }
  const { run, backend, store } = project();
  const { state } = await run([{ id: "a", goal: "true" }]);
  await expect(backend.emitEvent("r", forged)).rejects.toMatchObject({ code: "invalid" });
  await backend.send("r", { text: "Go", harness: "scripted" });
  const runner = createRunner({
    store,
    claim: "none",
    harnesses: [scriptedHarness({ script: forger })],
    workspace: { cwd: tempDir() },
  });
  expect((await runner.drive("r").finally(runner.close)).outcome).toBe("done");
  expect(refusal).toMatchObject({ code: "invalid" });
  await backend.fork("r", { id: "copy" });
  await expect(run([{ id: "a", goal: "true" }], { runId: "copy" })).rejects.toMatchObject({
    code: "already_exists",
  });

  const events = await readEvents(backend, "r", {});
  events.push(
    { ...events.at(-1), seq: 998, type: "work.later" },
    { ...events.at(-1), seq: 999, type: "work.accepted" },
  );
  expect(events.reduce((prior, event) => foldWork([event, event], prior), foldWork([]))).toEqual(state);
});

const copying = (word, goal = "cp one two") => [
  { id: "a", goal: `echo ${word} > one` },
  { id: "b", goal, needs: ["a"], gates: ["cmp one two"], attempts: 1 },
];

test("a redone task that breaks one that needs it has that one redone, even across a crash", async () => {
  const { run, git, store, backend } = project();
  await run(copying("old"));
  const append = (id, batch) =>
    batch.entries.some(({ event }) => event.type === "work.accepted")
      ? Promise.reject(new ThreadkeepError("storage_failed", "The disk is full."))
      : store.append(id, batch);
  await expect(run(copying("new"), { runner: { store: { ...store, append } } })).rejects.toThrow("full");
  expect((await run(copying("new"))).outcome).toBe("accepted");
  expect(git("show", `${BRANCH}:two`)).toBe("new");
  expect((await readWork(backend, "r")).view.tasks[1].attempts[0].broken).toContain("cmp one two");
});

test("a broken task that cannot be redone fails the run, loses its receipt, and its source is told", async () => {
  const { run, delivered } = project();
  await run(copying("old", "echo old > two"));
  const result = await run(copying("new", "echo old > two"));
  expect([result.outcome, statuses(result)]).toEqual(["failed", { a: "accepted", b: "failed" }]);
  expect(receiptsOf(result.state).map(({ taskId }) => taskId)).toEqual(["a"]);
  expect(delivered.at(-1)).toMatchObject({ taskId: "b", withdrawn: true });
});

const guard = { id: "a", goal: "true", gates: ["test -f top"], attempts: 1 };
const remover = { id: "b", goal: "rm top", attempts: 1 };

test("a task that breaks the gate of an independent, accepted one is not merged", async () => {
  const { run, git } = project();
  await run([guard]);
  const result = await run([guard, remover]);
  expect([statuses(result), git("show", `${BRANCH}:top`)]).toEqual([{ a: "accepted", b: "failed" }, "top"]);
  expect(failures(result, "b")).toMatchObject([
    { cause: "merge_gate", detail: expect.stringContaining('breaks the accepted task "a"') },
  ]);
});

test("a task that was broken while it was out of the plan is not accepted on its return", async () => {
  const { run } = project();
  await run([guard]);
  await run([remover]);
  expect(statuses(await run([guard, remover], { onWait: undefined })).a).toBe("checking");
  expect(statuses(await run([guard, remover]))).toEqual({ a: "failed", b: "accepted" });
});

test("a task that is broken by a person's commit on the branch is no longer accepted", async () => {
  const { run, git } = project();
  await run([guard]);
  git("switch", "--quiet", BRANCH);
  git("rm", "--quiet", "top");
  git("commit", "--quiet", "-m", "By hand");
  git("switch", "--quiet", "--detach");
  expect(statuses(await run([guard]))).toEqual({ a: "failed" });
});

test("gates that tasks share run once on each commit, and not at all when nothing has changed", async () => {
  const { run, scratch } = project();
  const gates = [`git rev-parse HEAD >> '${scratch}/ran'`];
  const tasks = [
    { id: "a", goal: "touch a", gates },
    { id: "b", goal: "touch b", gates, needs: ["a"] },
  ];
  await run(tasks);
  const commits = receiptsOf((await run(tasks)).state).map(({ commit }) => `${commit}\n`);
  expect(readFileSync(join(scratch, "ran"), "utf8")).toBe(commits.join(""));
});

test("a gate finds no package or program of the checkout, and does find what it installs", async () => {
  const { run, git, dir, worktrees } = project();
  put(dir, ".gitignore", "node_modules\n");
  put(dir, "package.json", JSON.stringify({ workspaces: ["lib"] }));
  put(dir, "lib/package.json", JSON.stringify({ name: "lib", version: "1.0.0" }));
  put(dir, "lib/index.js", "");
  git("add", ".");
  git("commit", "--quiet", "-m", "A workspace");
  const bin = join(dir, "node_modules/.bin");
  mkdirSync(bin, { recursive: true });
  symlinkSync("../lib", join(dir, "node_modules/lib"));
  writeFileSync(join(bin, "own-tool"), "#!/bin/sh\n", { mode: 0o755 });
  const load = `node -e 'require("lib")'`;
  const tasks = [
    { id: "package", goal: "echo 'throw 1' > lib/index.js", gates: [load], attempts: 1 },
    { id: "program", goal: "true", gates: ["own-tool"], attempts: 1 },
    { id: "installs", goal: "true", gates: ["npm install --offline --no-audit --no-update-notifier", load] },
  ];
  const result = await run(tasks, {
    runner: { env: { ...process.env, PATH: `${bin}:${process.env.PATH}` } },
  });
  expect(statuses(result)).toEqual({ package: "failed", program: "failed", installs: "accepted" });
  expect([failures(result, "package")[0].cause, worktrees()]).toEqual(["gate", 0]);
});

/** A project with the submodule `sub`, which has the submodule `inner`. */
function projectWithSubmodules(options = {}) {
  const [outer, middle] = [project(options), project()];
  const submodule = ["-c", "protocol.file.allow=always", "submodule", "--quiet"];
  middle.git(...submodule, "add", project().dir, "inner");
  middle.git("commit", "--quiet", "-m", "A submodule");
  outer.git(...submodule, "add", middle.dir, "sub");
  outer.git(...submodule, "update", "--init", "--recursive");
  outer.git("commit", "--quiet", "-m", "A submodule");
  return outer;
}

test("changes in submodules reach the gates and the reviewer, and outlast git gc", async () => {
  const seen = [];
  function judge(turn) {
    seen.push(textOf(turn.parts));
    say(turn, verdict(true));
  }
  const { run, git, dir, worktrees } = projectWithSubmodules({ agents: { judge } });
  const goal = "echo edited >> sub/top && rm sub/src/a && echo deep > sub/inner/new";
  const gates = ["grep edited sub/top && grep deep sub/inner/new"];
  const result = await run([{ id: "a", goal, gates, reviewer: "judge" }]);
  expect([statuses(result), failures(result, "a")]).toEqual([{ a: "accepted" }, []]);
  expect(seen[0]).toMatch(/b\/sub\/inner\/new.*\+deep.*b\/sub\/top.*\+edited/s);
  expect([git("status", "--porcelain"), worktrees()]).toEqual(["", 0]);

  git("submodule", "foreach", "--recursive", "git gc --quiet --prune=now");
  git("merge", BRANCH);
  git("submodule", "update", "--recursive", "--no-fetch");
  const read = (path) => readFileSync(join(dir, path), "utf8");
  expect([read("sub/top"), read("sub/inner/new")]).toEqual(["top\nedited\n", "deep\n"]);
  expect(existsSync(join(dir, "sub/src/a"))).toBe(false);
});

test("a task's paths cover the files inside a submodule", async () => {
  const { run } = projectWithSubmodules();
  const goals = { inside: "echo x > sub/src/b", outside: "echo x > sub/inner/top" };
  const result = await run(
    Object.entries(goals).map(([id, goal]) => ({ id, goal, paths: ["sub/src/"], attempts: 1 })),
  );
  expect(statuses(result)).toEqual({ inside: "accepted", outside: "failed" });
  expect(failures(result, "outside")[0].detail).toContain('"sub/inner/top"');
});

test("two tasks that change one submodule both end up in it", async () => {
  const { run, git } = projectWithSubmodules();
  const result = await run(["a", "b"].map((id) => ({ id, goal: `echo x > sub/${id}.txt`, attempts: 2 })));
  expect(statuses(result)).toEqual({ a: "accepted", b: "accepted" });
  expect(git("-C", "sub", "ls-tree", "--name-only", git("rev-parse", `${BRANCH}:sub`))).toContain(
    "a.txt\nb.txt",
  );
});

test("a submodule that is moved to another of its commits points at that commit", async () => {
  const { run, git } = projectWithSubmodules();
  await run([{ id: "a", goal: "rm -r sub/inner && git -C sub checkout -q HEAD^" }]);
  expect(git("rev-parse", `${BRANCH}:sub`)).toBe(git("-C", "sub", "rev-parse", "HEAD^"));
});

test("what a writer puts in a submodule's config does not run", async () => {
  const { run, scratch } = projectWithSubmodules();
  const settings = ["core.fsmonitor", "filter.x.clean"].map(
    (key) => `git config ${key} "touch ${scratch}/ran"`,
  );
  const goal = ["cd sub", ...settings, "echo '* filter=x' > .gitattributes"].join(" && ");
  expect(statuses(await run([{ id: "a", goal }]))).toEqual({ a: "accepted" });
  expect(existsSync(join(scratch, "ran"))).toBe(false);
});

test("a change in a submodule that the checkout lacks fails the attempt, and checking one out does not", async () => {
  const { run, git } = projectWithSubmodules();
  git("submodule", "--quiet", "deinit", "--force", "sub");
  const fill = "git -c protocol.file.allow=always submodule update --init";
  const goals = { added: "touch sub/new", edited: `${fill} && echo x >> sub/top`, filled: fill };
  const result = await run(Object.entries(goals).map(([id, goal]) => ({ id, goal, attempts: 1 })));
  expect(statuses(result)).toEqual({ added: "failed", edited: "failed", filled: "accepted" });
  expect(failures(result, "edited")[0].detail).toContain("is a submodule");
});

test("a run in a copy of the repository has its own work trees, and leaves the original's alone", async () => {
  const { dir, git, scratch: copy } = project();
  const original = runWorktrees(await openRepository(dir), "r");
  const trees = [await original.create("kept", "HEAD"), await original.create("dropped", "HEAD")];
  cpSync(dir, copy, { recursive: true });
  rmSync(join(copy, ".threadkeep/runs/r/dropped"), { recursive: true });
  const copied = runWorktrees(await openRepository(copy), "r");
  await copied.keepOnly(["kept"]);
  const repositoryOf = (tree) => dirname(git("-C", tree, "rev-parse", "--git-common-dir"));
  expect([...trees, copied.pathOf("kept")].map(repositoryOf)).toEqual([dir, dir, copy]);
});

test("a run works on a store that is written as a class", async () => {
  const { run } = project({ store: new ClassStore(createMemoryStore()) });
  expect(statuses(await run([{ id: "a", goal: "echo new > a", gates: ["true"] }]))).toEqual({
    a: "accepted",
  });
});

test("a line and a commit of the run's branch lead to their writer, also one that was parked and resumed", async () => {
  async function writer(turn, { cwd }) {
    const call = { toolCallId: `edit-${turn.attempt}`, kind: "edit", title: "Write" };
    await turn.emitEvent({ type: "tool.called", data: call });
    put(cwd, turn.attempt === 1 ? "before" : "after", `Written in attempt ${turn.attempt}\n`);
    await turn.emitEvent({
      type: "tool.updated",
      data: { toolCallId: call.toolCallId, status: "completed" },
    });
    await turn.requestApproval({ toolCallId: "ask", action: { kind: "execute", input: { command: "go" } } });
    say(turn, "done");
  }
  const { run, git, dir, backend, allow } = project({ agents: { writer } });
  const tasks = [
    { id: "a", goal: "Work", writer: "writer" },
    { id: "b", goal: "echo the shell wrote this >> top", gates: ["touch by-the-gate"] },
  ];
  const parked = await run(tasks, { onWait: (it) => (it.conversationId === "r.a.1" ? "park" : allow(it)) });
  expect(parked.outcome).toBe("parked");
  const receipts = receiptsOf((await run(tasks)).state);

  expect((await backend.diff("r.a.1")).files.map(({ path }) => path)).toEqual(["after", "before"]);
  expect((await backend.listCheckpoints("r.b.1.gates")).checkpoints).toEqual([]);
  expect(receipts).toHaveLength(2);
  for (const { attemptCommit: commit, conversations } of receipts) {
    const links = await findTurnsOfCommit({ backend, dir, commit });
    expect(links).toEqual([{ conversationId: conversations.writer, turnId: "t1" }]);
  }
  git("merge", "--quiet", BRANCH);
  const linesOf = async (path) => (await blame({ backend, dir, path })).lines;
  expect(await linesOf("before")).toMatchObject([{ line: 1, conversationId: "r.a.1" }]);
  expect(await linesOf("top")).toMatchObject([{ line: 2, conversationId: "r.b.1" }]);
});

test("a command that was stopped halfway starts again with none of its earlier changes", async () => {
  const { run, git, backend, scratch } = project();
  const halt = `[ -e ${scratch}/once ] || { touch half ${scratch}/once; sleep 600; }`;
  const tasks = [{ id: "a", goal: `echo more >> top; ${halt}`, attempts: 1 }];
  const stop = new AbortController();
  const running = run(tasks, { signal: stop.signal });
  await vi.waitFor(() => expect(existsSync(join(scratch, "once"))).toBe(true), { timeout: 30_000 });
  stop.abort();
  expect((await running).outcome).toBe("stopped");

  const [receipt] = receiptsOf((await run(tasks)).state);
  expect([git("diff", "--name-only", "HEAD", BRANCH), git("show", `${BRANCH}:top`)]).toEqual([
    "top",
    "top\nmore",
  ]);
  expect((await backend.diff(receipt.conversations.writer)).files).toMatchObject([{ path: "top", added: 1 }]);
});

test("writers and gates get a prepared work tree, whose set-up sees no secret and whose copies stay private", async () => {
  const { run, git, dir } = project();
  put(dir, "ignored", "private\n");
  const setup =
    'test -z "$SOME_TOKEN" && test ! -e broken && mkdir src/ignored && touch src/ignored/installed';
  const runner = {
    env: { ...process.env, SOME_TOKEN: "hunter2hunter2" },
    workspace: { worktree: { copy: ["/ignored"], setup } },
  };
  const isReady = "test -f ignored && test -f src/ignored/installed";
  const result = await run(
    [
      { id: "a", goal: `${isReady} && touch made`, gates: [isReady] },
      { id: "b", goal: "touch broken", gates: ["true"], attempts: 1 },
      { id: "c", goal: "rm .gitignore", attempts: 1 },
    ],
    { runner },
  );
  expect(statuses(result)).toEqual({ a: "accepted", b: "failed", c: "failed" });
  expect(failures(result, "b")).toEqual([
    { cause: "gate", detail: expect.stringContaining("set-up command") },
  ]);
  expect(failures(result, "c")).toEqual([
    { cause: "writer", detail: expect.stringMatching(/private.*\n.*ignored/) },
  ]);
  expect(git("diff", "--name-only", "HEAD", BRANCH)).toBe("made");
});

test("a writer that was steered is judged by its own turn, and not by the steer's", async () => {
  const { run, backend } = project({
    agents: {
      async writer(turn) {
        await backend.send(turn.conversationId, { text: "left", steer: true });
        await turn.steers.take(() => true);
        throw new Error("Half done.");
      },
    },
  });
  const result = await run([{ id: "a", goal: "Do it", writer: "writer", attempts: 1 }]);
  expect(failures(result, "a")).toEqual([{ cause: "writer", detail: expect.stringContaining("Half done.") }]);
});

test("a run parks at a question in one of its conversations", async () => {
  const { run, backend, allow } = project({
    agents: {
      async writer(turn) {
        if (turn.askQuestion) await turn.askQuestion({ message: "Which?", schema: {} });
        else await backend.send(turn.conversationId, { text: "Ask me", questions: true });
      },
    },
  });
  let asked = 0;
  function onWait(wait) {
    if (wait.kind === "approval") return allow(wait);
    if (++asked > 1) throw new Error("It was taken up again.");
    return "park";
  }
  const result = await run([{ id: "a", goal: "Do it", writer: "writer" }], { onWait });
  expect(result).toMatchObject({ outcome: "parked", problems: [], questions: [{ message: "Which?" }] });
  const [summary] = (await backend.getEvents("r", { type: "agent.text", last: 1 })).events;
  expect(summary.data.text).toContain(`"${result.questions[0].conversationId}" waits for an answer.`);
});

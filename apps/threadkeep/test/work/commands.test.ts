import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, test } from "vitest";
import { needBubblewrap } from "../isolation/witness.ts";
import { needTerminal } from "../project.ts";
import { decisionFlags, served } from "../server/server.ts";
import { repository } from "./repository.ts";

const RUN = ["work", "run", "job.json"];
const ALLOWED = [...RUN, "--approve", "all"];
const ENDLESS = "until false; do sleep 1; done";

const job = (...tasks) => ({ defaults: { writer: "shell", reviewer: "none", gates: ["true"] }, tasks });
const touching = (id, more = {}) => ({ id, goal: `touch ${id}`, ...more });
const project = (...tasks) => repository({ "job.json": job(...tasks) });
const statuses = ({ values }) => values.at(-1).tasks.map(({ status }) => status);
const expectExit = ({ code, stdout, stderr }, wanted) => expect(code, stdout + stderr).toBe(wanted);

test("a run parks at its plan and at an attempt, and goes on as a server's client approves each", async () => {
  const tk = project(touching("a"));
  const { client } = await served(["--no-runner"], tk);
  for (const conversationId of ["job", "job.a.1"]) {
    expectExit(await tk.json(RUN), 3);
    const [{ approvals }] = (await client.json(["work", "status", "job"])).values;
    expect(approvals).toMatchObject([{ conversationId }]);
    expectExit(await client.run(["approve", conversationId, ...decisionFlags(approvals[0])]), 0);
  }
  expectExit(await tk.json(RUN), 0);
  expect((await client.json(["work", "receipts", "job"])).values).toMatchObject([
    { taskId: "a", attempt: 1, commit: tk.git("rev-parse", "threadkeep-run/job") },
  ]);
  expect((await client.json(RUN)).error.code).toBe("unsupported");
});

test("a task whose turn is parked or blocked is shown as waiting, until it is seen to", async () => {
  const { run, json, write } = project();
  write("job.json", job(touching("a"), touching("b", { writer: "custom" })));
  const withAgent = [...RUN, "--agent", "./no-such-agent"];
  async function approve(id) {
    const [approval] = (await json(["approvals", id])).values;
    expectExit(await run(["approve", id, ...decisionFlags(approval)]), 0);
  }
  const waits = async () => (await json(["work", "status", "job"])).values[0].tasks.map((it) => it.waitsFor);
  expectExit(await run(withAgent), 3);
  await approve("job");

  for (const { stdout, stderr } of [await run(withAgent), await run(["work", "status", "job"])]) {
    expect(stdout).toMatch(/a +waiting +for a decision in job\.a\.1.*\n.*b +waiting +for a fix in job\.b\.1/);
    expect(stderr).toMatch(/Task "b": custom is not installed.*\n.*no-such-agent/);
  }
  const fix = { kind: "fix", conversationId: "job.b.1", error: { code: "harness_unavailable" } };
  expect(await waits()).toMatchObject([{ kind: "decision", conversationId: "job.a.1" }, fix]);
  await approve("job.a.1");
  expect(await waits()).toMatchObject([undefined, fix]);
});

test("the graph at a terminal shows a task as waiting while the run goes on", async ({ skip }) => {
  needTerminal(skip);
  const { atTerminal, run, json } = project({ id: "a", goal: ENDLESS });
  const session = atTerminal([...RUN, "--approve", "wait"], { NO_COLOR: "1" });
  for (const [id, sign] of [
    ["job", "Approval needed"],
    ["job.a.1", "a  waiting    for a decision in job.a.1"],
  ]) {
    await session.sees(sign);
    const [approval] = (await json(["approvals", id])).values;
    expectExit(await run(["approve", id, ...decisionFlags(approval)]), 0);
  }
  await session.sees("a  writing    attempt 1");
  expectExit(await run(["work", "cancel", "job"]), 0);
  expectExit(await session.done, 4);
});

test("editing, moving or reordering a pack asks for approval again, and redoes no accepted task", async () => {
  const withPacks = (a, b) => job(touching("a", { packs: a }), touching("b", { packs: b }));
  const { json, write, git } = repository({
    "job.json": withPacks(["x", "y"], []),
    "context/x/notes.md": "x",
    "context/y/notes.md": "y",
  });
  expectExit(await json(ALLOWED), 0);
  const results = async () => [
    (await json(["work", "receipts", "job.json"])).values,
    git("rev-parse", "threadkeep-run/job"),
  ];
  const accepted = await results();
  expect(accepted[0].map(({ taskId }) => taskId)).toEqual(["a", "b"]);
  expectExit(await json(RUN), 0);

  for (const [path, content] of [
    ["context/x/notes.md", "edited"],
    ["job.json", withPacks(["y", "x"], [])],
    ["job.json", withPacks(["y"], ["x"])],
  ]) {
    write(path, content);
    const asked = await json(RUN);
    expectExit(asked, 3);
    expect(asked.values.at(-1)).toMatchObject({ approved: false, approvals: [{ conversationId: "job" }] });
    const again = await json(ALLOWED);
    expectExit(again, 0);
    expect(again.values.at(-1).tasks.map(({ attempts }) => attempts.length)).toEqual([1, 1]);
  }
  expect(await results()).toEqual(accepted);
});

test("a second controller is busy, and a cancel ends the first, keeps what was accepted and leaves no work tree", async () => {
  const { start, json, git } = project(touching("a"), { id: "b", goal: ENDLESS, needs: ["a"] });
  const first = start(ALLOWED);
  await first.sees("b: writing", "stderr");
  const second = await json(ALLOWED);
  expect([second.code, second.error.code]).toEqual([75, "busy"]);

  expectExit(await json(["work", "cancel", "job.json"]), 0);
  expectExit(await first.done, 4);
  expect(statuses(await json(["work", "status", "job"]))).toEqual(["accepted", "pending"]);
  expect(git("worktree", "list").split("\n")).toHaveLength(1);
});

test.each([
  ["SIGTERM", 143, "writing"],
  ["SIGINT", 4, "pending"],
])("%s exits %i, and leaves the task %s", async (signal, code, status) => {
  const { start, json } = project({ id: "a", goal: ENDLESS });
  const run = start(ALLOWED);
  await run.sees("a: writing", "stderr");
  run.child.kill(signal);
  expectExit(await run.done, code);
  expect(statuses(await json(["work", "status", "job"]))).toEqual([status]);
});

test("a failed task blocks only what needs it, and what its gate printed stays text", async () => {
  const gates = [String.raw`printf 'red \033[31m alert'; false`];
  const { run, json } = project(
    touching("bad", { gates, attempts: 1 }),
    touching("after", { needs: ["bad"] }),
    touching("beside"),
  );
  const result = await run([...ALLOWED, "--parallel", "1"]);
  expectExit(result, 1);
  expect(result.stderr).toContain("bad: attempt 1 failed a gate");
  expect(result.stdout).toContain(String.raw`red \x1b[31m alert`);
  expect(result.stdout + result.stderr).not.toContain("\x1b");
  const { tasks } = (await json(["work", "status", "job"])).values[0];
  expect(Object.fromEntries(tasks.map(({ id, status }) => [id, status]))).toEqual({
    bad: "failed",
    after: "blocked",
    beside: "accepted",
  });
});

test("a writer or a reviewer that nothing could run is refused before anything starts", async () => {
  const { json, write } = project();
  for (const [roles, hint] of [
    [{ writer: "cluade" }, 'Did you mean "claude"?'],
    [{ reviewer: "shell" }, "Make the command a gate"],
  ]) {
    write("job.json", job(touching("a"), touching("b", roles)));
    expect((await json(ALLOWED)).error).toMatchObject({
      code: "invalid",
      hint: expect.stringContaining(hint),
    });
  }
  expect((await json(["ls"])).values).toEqual([]);
  expect((await json(["work", "status", "job.json"])).error.code).toBe("not_found");
});

test("a writer that is not installed is named before the plan is approved", async () => {
  const { run, write } = project();
  write("job.json", job(touching("a", { writer: "custom" })));
  const result = await run([...RUN, "--agent", "./no-such-agent"]);
  expectExit(result, 3);
  expect(result.stderr).toContain('"custom" is not ready here');
});

test("a terminal is asked one question at a time, and shown the graph", async ({ skip }) => {
  needTerminal(skip);
  const session = project(touching("a"), touching("b")).atTerminal(RUN, { NO_COLOR: "1" });
  for (let asked = 0; asked < 3; asked++) {
    await session.sees("Allow this once?");
    session.type("y\n");
  }
  const result = await session.done;
  expectExit(result, 0);
  expect(result.stdout.match(/Approval needed|\[p\]ark y/g)).toEqual(
    Array(3).fill(["Approval needed", "[p]ark y"]).flat(),
  );
  expect(result.stdout).toMatch(/● a +writing +attempt 1/);
  expect(result.stdout).toContain("2 of 2 tasks accepted");
});

test("a writer whose profile says so works in the sandbox", async ({ skip }) => {
  needBubblewrap(skip);
  const home = tempDir();
  const peek = (id, writer) => ({ id, writer, goal: `cat ${home}/private > ${id} || echo hidden > ${id}` });
  const tk = repository(
    { "job.json": job(peek("in", "boxed"), peek("out", "shell")) },
    { env: { HOME: home } },
  );
  tk.write("private", "seen", home);
  tk.write("config.json", { profiles: { boxed: { harness: "shell", sandbox: true } } }, tk.home);
  expectExit(await tk.json(ALLOWED), 0);
  expect(["in", "out"].map((id) => tk.git("show", `threadkeep-run/job:${id}`))).toEqual(["hidden", "seen"]);
});

test("the examples in the guide, and in the skill that setup installs, plan", async () => {
  const home = tempDir();
  const { json, write } = repository({}, { env: { HOME: home } });
  expectExit(await json(["setup", "claude"]), 0);
  for (const page of [
    join(home, ".claude/skills/threadkeep-work/SKILL.md"),
    new URL("../../../../docs/work.md", import.meta.url),
  ]) {
    write("example.yaml", /```yaml\n(.*?)```/s.exec(readFileSync(page, "utf8"))[1]);
    const planned = await json(["work", "plan", "example.yaml"]);
    expectExit(planned, 0);
    expect(planned.values[0].tasks.map(({ id }) => id)).toEqual(["schema", "api"]);
  }
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { WORK_DECLINED } from "@threadkeep/contract/work";
import * as engine from "@threadkeep/engine";
import { shellHarness } from "@threadkeep/harness-shell";
import { gitIn } from "@threadkeep/test-fixtures/git.ts";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { createMemoryStore } from "@threadkeep/testkit";
import * as work from "@threadkeep/work";
import { expect, onTestFinished, test, vi } from "vitest";
import { takeUpRun } from "./take-up.ts";

vi.mock("../runner/runner-options.ts", () => ({ runnerOptions: (_, { runner }) => runner }));

/** A run whose plan is approved, and that has no controller. */
async function approvedRun() {
  const cwd = tempDir();
  const git = gitIn(cwd);
  const file = "work.json";
  const write = (goal) =>
    writeFileSync(
      join(cwd, file),
      JSON.stringify({ id: "r", tasks: [{ id: "a", goal, writer: "shell", reviewer: "none" }] }),
    );
  write("touch a");
  git("init", "--quiet");
  git("add", ".");
  git("commit", "--quiet", "-m", "Start");
  const store = createMemoryStore();
  const backend = engine.createBackend({ store });
  onTestFinished(backend.close);
  const runner = { store, harnesses: [shellHarness()] };
  const { approvals } = await work.runWork({
    prepared: await work.planWork({ file, cwd }),
    backend,
    createRunner: engine.createRunner,
    runner,
    origin: { workspace: (await engine.describeWorkspace(cwd)).name, file, parallel: 7 },
  });
  const [{ approvalId, digest }] = approvals;
  await backend.decide("r", { approvalId, digest, decision: "allow" });

  const server = { backend, runner, config: {}, workspaceRoots: [cwd], signal: new AbortController().signal };
  async function takeUp(replaced = {}) {
    const modules = { work: async () => ({ ...work, ...replaced }), engine: async () => engine };
    return takeUpRun({ env: {}, modules }, server, "r", await backend.getConversation("r"));
  }

  /** Takes the run up, and dies just before it would store an event of this type. */
  async function takeUpAndDie(type) {
    const leases = [];
    let isDead = false;
    const dying = {
      ...store,
      async lease(...args) {
        const lease = await store.lease(...args);
        leases.push(lease);
        return lease;
      },
    };
    const died = new Promise((resolve) => {
      dying.append = (...args) => {
        isDead ||= JSON.stringify(args).includes(type);
        if (!isDead) return store.append(...args);
        resolve(undefined);
        return new Promise(() => {});
      };
    });
    const own = {
      backend: engine.createBackend({ store: dying }),
      runner: { ...runner, store: dying },
      async onWait({ conversationId, approvalId, digest }) {
        await backend.decide(conversationId, { approvalId, digest, decision: "allow" });
        return "wait";
      },
    };
    await Promise.race([died, takeUp({ runWork: (options) => work.runWork({ ...options, ...own }) })]);
    for (const lease of leases) await lease?.release();
  }
  return { backend, write, takeUp, takeUpAndDie };
}

/** Whether a server would become the run's controller. */
async function wouldStart(takeUp) {
  let started = false;
  await takeUp({
    async runWork({ shouldStart }) {
      started = await shouldStart();
    },
  });
  return started;
}

test.for(["message.admitted", "turn.cancelled", "turn.started", "work.opened"])(
  "a run is taken up again after its server died just before writing %s",
  async (type) => {
    const { takeUp, takeUpAndDie } = await approvedRun();
    await takeUpAndDie(type);
    expect(await wouldStart(takeUp)).toBe(true);
  },
);

test("a message to a cancelled run does not start it again", async () => {
  const { backend, takeUp, takeUpAndDie } = await approvedRun();
  await takeUpAndDie("work.opened");
  await work.cancelWork({ backend, runId: "r" });
  await backend.send("r", { text: "Go on.", harness: "shell" });
  expect(await wouldStart(takeUp)).toBe(false);
});

test("a server declines a run that has lost three controllers in a row", async () => {
  const { backend, takeUp, takeUpAndDie } = await approvedRun();
  await takeUpAndDie("work.started");
  await takeUpAndDie("work.started");
  expect(await wouldStart(takeUp)).toBe(true);
  await takeUpAndDie("work.started");
  await expect(wouldStart(takeUp)).rejects.toThrow("lost its controller 3 times");
  expect((await backend.getEvents("r", { last: 1 })).events).toMatchObject([{ type: WORK_DECLINED }]);
});

test("a stage that ends starts the count of a run's crashes again", async () => {
  const { takeUp, takeUpAndDie } = await approvedRun();
  await takeUpAndDie("work.started");
  await takeUpAndDie("work.started");
  await takeUpAndDie("work.checked");
  expect(await wouldStart(takeUp)).toBe(true);
});

test("a run that is cancelled while the server reads its work file stays cancelled", async () => {
  const { backend, takeUp } = await approvedRun();
  await takeUp({
    async planWork(options) {
      await work.cancelWork({ backend, runId: "r" });
      return work.planWork(options);
    },
  });
  expect((await backend.getEvents("r", { last: 1 })).events).toMatchObject([{ type: "turn.cancelled" }]);
});

test("a second server that cannot run a plan writes nothing, so that the first does not try again", async () => {
  const { backend, write, takeUp } = await approvedRun();
  write("touch b");
  await expect(takeUp()).rejects.toThrow("has changed");
  await expect(takeUp()).rejects.toThrow("has changed");
  expect((await backend.getEvents("r", { type: WORK_DECLINED })).events).toHaveLength(1);
});

test("a server runs as many tasks at once as the run was started with", async () => {
  const runWork = vi.fn();
  await (await approvedRun()).takeUp({ runWork });
  expect(runWork.mock.calls[0][0].prepared.plan.parallel).toBe(7);
});

import { ThreadkeepError } from "@threadkeep/contract";
import { scriptedHarness } from "@threadkeep/testkit";
import { expect, test } from "vitest";
import { resolveConfig } from "../src/runner/session/turn-config.ts";
import { execute, manualClock, runCommand, say, scene } from "./scene.ts";

const MINUTE = 60_000;
const DAY = 86_400_000;
const limit = (retryAt?) => new ThreadkeepError("rate_limited", "Come back later.", { details: { retryAt } });

/** An agent that is refused until `provider.until`, on a clock that the test moves. */
function limited(more = {}) {
  const clock = manualClock();
  const provider = { until: clock.now() + 5 * 60 * MINUTE, asked: [] };
  const made = scene(
    (turn) => {
      provider.asked.push(`${turn.conversationId} ${turn.turnId}`);
      if (clock.now() < provider.until) throw limit(provider.until);
      say(turn, "done");
    },
    { clock, ...more },
  );
  const status = async (id = "c") => (await made.backend.getConversation(id)).status;
  return { ...made, clock, provider, status };
}

test("a long limit leaves the turn asleep with no lease, its queue behind it, and a later drive goes on", async () => {
  const { send, runner, backend, store, harness, clock, provider, types } = limited();
  await send();
  await send();
  const wakeAt = "2026-01-01T05:00:01.000Z";
  for (const _ of [1, 2])
    expect(await runner().drive("c")).toMatchObject({ outcome: "sleeping", turnId: "t1", wakeAt });
  expect(await backend.getConversation("c")).toMatchObject({
    status: "sleeping",
    wakeAt,
    unfinishedTurns: 2,
  });
  expect([await store.isLeased("c"), harness.sessions.map(({ closed }) => closed)]).toEqual([false, [true]]);

  clock.advance(6 * 60 * MINUTE);
  const driving = runner().drive("c");
  await expect
    .poll(async () => clock.advance(0) ?? (await types()).includes("wake.requested"), { timeout: 60_000 })
    .toBe(true);
  expect([(await driving).outcome, provider.asked]).toEqual(["done", ["c t1", "c t1", "c t2"]]);
  expect(await types()).not.toContain("turn.failed");
});

test("two servers that start during the sleep wake it once", async () => {
  const { send, runner, clock, provider, events, status } = limited();
  await send();
  await runner().drive("c");
  for (const _ of [1, 2]) runner({ claim: "all" });
  await expect
    .poll(async () => clock.advance(60 * MINUTE) ?? status(), { timeout: 60_000, interval: 10 })
    .toBe("idle");
  expect([(await events("wake.requested")).length, provider.asked.length]).toEqual([1, 2]);
});

test("another conversation on that login sleeps without asking, unless somebody wakes it", async () => {
  const { send, runner, backend, provider } = limited();
  await send();
  await runner().drive("c");
  await backend.send("d", { text: "go" });
  expect([(await runner().drive("d")).outcome, provider.asked]).toEqual(["sleeping", ["c t1"]]);
  provider.until = 0;
  await backend.wake("d");
  expect((await runner().drive("d")).outcome).toBe("done");
});

test("a sleep never ends in a wake after a cancel, and `stop` has none", async () => {
  const { send, runner, backend, clock, provider, types } = limited();
  await send("go", { onLimit: "stop" });
  await send();
  await runner().drive("c");
  await backend.cancel("c");
  clock.advance(DAY);
  expect([(await runner().drive("c")).outcome, provider.asked]).toEqual(["done", ["c t1"]]);
  expect((await types()).filter((type) => /^(turn|wake)/.test(type))).toEqual([
    "turn.started",
    "turn.failed",
    "turn.slept",
    "turn.cancelled",
  ]);
});

test("a fallback takes the turn over with its rules and what was done, and the next message is the first agent's", async () => {
  const first = scriptedHarness({
    script: async (turn) => {
      await runCommand(turn, "make");
      throw limit();
    },
  });
  const second = scriptedHarness({
    id: "second",
    script: async (turn) => say(turn, await runCommand(turn, "wipe")),
  });
  const profiles = {
    careful: { onLimit: "spare", rules: [{ match: "wipe", decision: "deny" }] },
    spare: { harness: "second", model: "small" },
  };
  const { send, runner, text, backend } = scene(() => {}, { harnesses: [first, second], profiles });
  await send("go", { profile: "careful", approve: "all" });
  expect([(await runner().drive("c")).outcome, await text()]).toEqual(["done", "deny"]);
  const [{ options, turns }] = second.sessions;
  expect([options.model, turns[0].briefing]).toEqual([
    "small",
    expect.stringContaining("Tool call (finished): make"),
  ]);
  expect((await backend.getConversation("c")).harness).toBe("scripted");
});

test("a fallback that cannot run here leaves the turn asleep, and says so", async () => {
  const { send, runner, events } = limited();
  await send("go", { onLimit: "absent" });
  expect((await runner().drive("c")).outcome).toBe("sleeping");
  expect((await events("turn.slept"))[0].data.error.message).toContain('"absent" cannot take over');
});

test("a fallback that turns out unable to start hands the turn back, to sleep", async () => {
  const first = scriptedHarness({ measures: ["usd"], script: () => Promise.reject(limit(Date.now() + DAY)) });
  const second = scriptedHarness({ id: "second", measures: ["tokens"], script() {} });
  const { send, runner, backend, events } = scene(() => {}, { harnesses: [first, second] });
  await send("go", { onLimit: "second", budget: { amount: 5, unit: "usd" } });
  expect((await runner().drive("c")).outcome).toBe("sleeping");
  expect((await backend.getConversation("c")).harness).toBe("scripted");
  expect((await events("turn.switched"))[1].data.error.message).toContain("does not report its spend");
});

test("one model's limit does not keep another model on that login from taking over", async () => {
  const { send, runner } = scene(
    async (_, { model }) => {
      if (model === "large") throw limit(Date.now() + DAY);
    },
    { profiles: { spare: { model: "small" } } },
  );
  await send("go", { model: "large", onLimit: "spare" });
  expect((await runner().drive("c")).outcome).toBe("done");
});

test("`approve: all` holds on any runner, leaves what only a person may allow, and is a person's to give", async () => {
  const { send, runner, backend, events } = scene(async (turn) => {
    await runCommand(turn, "make");
    await turn.requestApproval({ toolCallId: "x", action: execute("$CMD") });
  });
  const limited = backend.as("bot", { cannotApprove: true });
  await expect(limited.send("c", { text: "go", approve: "all" })).rejects.toMatchObject({
    code: "forbidden",
  });
  await expect(send("go", { approve: "all", depth: 1 })).rejects.toMatchObject({ code: "forbidden" });
  await send("go", { approve: "all" });
  expect((await limited.send("c", { text: "and this", steer: true })).steering.outcome).toBe("next_turn");
  const { waitingOn } = await runner({ rules: [{ match: "curl *", decision: "deny" }] }).drive("c");
  expect([waitingOn.title, (await events("approval.decided")).map(({ actor }) => actor)]).toEqual([
    "$CMD",
    ["approve:all"],
  ]);
});

test("a list can say why no runner takes a message", async () => {
  const { send, runner, backend } = scene(() => {});
  const why = async () =>
    (await backend.listConversations({ explain: true })).conversations[0].unclaimed?.message;
  await send("go", { profile: "night" });
  expect(await why()).toBe("No server or worker is up.");
  await runner({ claim: "all", harnesses: [scriptedHarness({ id: "other", script() {} })] }).ready;
  expect(await why()).toContain('has the harness "scripted"');
  runner({ claim: "all" });
  await expect.poll(why, { timeout: 60_000 }).toContain('no profile "night"');
});

test("a fallback's sandbox settings add to those of the turn's own profile", async () => {
  const profiles = {
    own: { sandbox: { allowedHosts: ["own.example"] } },
    spare: { sandbox: { allowedHosts: ["spare.example"] } },
  };
  const harnesses = [{ ...scriptedHarness({ script() {} }), usesSandbox: true }];
  const hands = { isolated: () => ({ isolated: true, check: () => ({ ready: true }) }) };
  const options = { harnesses, profiles, hands, env: {} };
  const { isolation } = await resolveConfig(
    { harness: "scripted", profile: "own", fallbackProfile: "spare" },
    { options, workspaces: { locate: () => ({}) } },
  );
  expect(isolation.allowedHosts.toSorted()).toEqual(["own.example", "spare.example"]);
});

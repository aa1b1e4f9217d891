import { createBackend, createRunner } from "@threadkeep/engine";
import { localHands } from "@threadkeep/hands";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { createMemoryStore, scriptedHarness } from "@threadkeep/testkit";
import { APICallError } from "ai";
import { convertArrayToReadableStream, MockLanguageModelV3 } from "ai/test";
import { expect, onTestFinished, test, vi } from "vitest";
import { modelHarness } from "./index.ts";

const usage = { inputTokens: { total: 7 }, outputTokens: { total: 3 } };
const finish = (unified) => ({ type: "finish", finishReason: { unified, raw: unified }, usage });
const streamed = (kind, text, providerMetadata?) => [
  { type: `${kind}-start`, id: kind },
  { type: `${kind}-delta`, id: kind, delta: text },
  { type: `${kind}-end`, id: kind, providerMetadata },
];
const says = (text, reason = "stop") => [...streamed("text", text), finish(reason)];
const calls = (...names) => [
  ...streamed("reasoning", "Let me see", { mock: { signature: "signed" } }),
  ...streamed("text", "On it"),
  ...names.map((name) => ({
    type: "tool-call",
    toolCallId: name,
    toolName: "note",
    input: `{"name":"${name}"}`,
  })),
  finish("tool-calls"),
];
const refuses = (statusCode, message) => {
  throw new APICallError({ message, statusCode, url: "", requestBodyValues: {}, isRetryable: false });
};
const resultsIn = (prompt) => prompt.flatMap(({ role, content }) => (role === "tool" ? content : []));
/** Calls n1, n2 and so on. It goes by the last result, since earlier ones may be trimmed. */
const counting = (last) => (prompt) => {
  const done = Number(resultsIn(prompt).at(-1)?.toolCallId.slice(1) ?? 0);
  return done < last ? calls(`n${done + 1}`) : says("All notes");
};

/** A real engine and real hands, with one more tool, around a model that `answer` speaks for. */
function setUp(answer, { rules = [{ decision: "allow" }], others = [], cwd = tempDir(), ...options } = {}) {
  const store = createMemoryStore();
  const [requests, ran] = [[], []];
  const model = new MockLanguageModelV3({
    async doStream({ prompt, abortSignal }) {
      requests.push(JSON.stringify(prompt));
      return { stream: convertArrayToReadableStream(await answer(prompt, abortSignal)) };
    },
  });
  const note = {
    name: "note",
    description: "Takes a note",
    inputSchema: { type: "object" },
    async run({ name }) {
      ran.push(name);
      return `${name} hunter2-hunter2 ${"x".repeat(300)}`;
    },
  };
  const backend = createBackend({ store });
  const runner = createRunner({
    store,
    rules,
    claim: "none",
    parkAfterMs: 0,
    env: { PATH: process.env.PATH, DB_PASSWORD: "hunter2-hunter2" },
    workspace: { cwd, project: cwd },
    hands: { local: () => localHands({ tools: [note] }) },
    harnesses: [modelHarness({ model, ...options }), ...others],
  });
  onTestFinished(() => runner.close().then(backend.close));
  const send = (text, more = {}, id = "c") => backend.send(id, { text, harness: "model", ...more });
  const last = async (type, id = "c") => (await backend.getEvents(id, { type, last: 1 })).events[0];
  async function run(text, more?, id = "c") {
    await send(text, more, id);
    await runner.drive(id);
    return last("turn.*", id);
  }
  return { store, backend, runner, requests, ran, send, last, run };
}

test("from every prefix of a log, the same requests follow, and no call runs twice", async () => {
  const settings = { contextTokens: 600, cwd: tempDir() };
  const answer = (prompt) => (resultsIn(prompt).length > 0 ? counting(8)(prompt) : calls("n1", "n2"));
  const whole = setUp(answer, settings);
  expect((await whole.run("Take notes")).type).toBe("turn.completed");
  expect(whole.requests[1]).toContain('"signature":"signed"');
  expect(whole.requests[1]).toContain("[secret:DB_PASSWORD]");
  expect(whole.requests.at(-1)).toContain("left out, for length");
  const lines = await Array.fromAsync(whole.backend.exportLog("c"));

  for (let length = 2; length < lines.length; length++) {
    const prefix = lines.slice(0, length);
    const events = prefix.map((line) => JSON.parse(line));
    const count = (test) => events.filter(test).length;
    const steps = count(({ data }) => data.kind === "model.step");
    const begun = count(({ type }) => type === "approval.used");
    const resumed = setUp(answer, settings);
    await resumed.backend.importLog(() => prefix, { trustPending: true });
    for (const { approvalId, digest } of await resumed.backend.listApprovals("c"))
      await resumed.backend.decide("c", { approvalId, digest, decision: "allow" });
    await resumed.runner.drive("c");

    expect((await resumed.last("turn.*")).type, `after ${length}`).toBe("turn.completed");
    expect(resumed.ran, `after ${length}`).toEqual(whole.ran.slice(begun));
    if (begun > count(({ data }) => data.status === "completed"))
      expect(resumed.requests[0]).toContain("the outcome of this call is unknown");
    else expect(resumed.requests, `after ${length}`).toEqual(whole.requests.slice(steps));
  }
}, 60_000);

test("trimming keeps the message, keeps calls with their results, and seldom moves the start", async () => {
  const { run, requests } = setUp(counting(60), { contextTokens: 3000 });
  await run("The task");
  for (const request of requests) {
    const parts = JSON.parse(request).flatMap(({ content }) => content);
    const ids = (wanted) => parts.filter(({ type }) => type === wanted).map(({ toolCallId }) => toolCallId);
    expect(ids("tool-result")).toEqual(ids("tool-call"));
    expect(request).toContain("The task");
    expect(ids("tool-call").length).toBeLessThan(25);
  }
  const cuts = requests.filter((request, at) => at > 0 && !request.startsWith(requests[at - 1].slice(0, -1)));
  expect(cuts.length).toBeGreaterThan(0);
  expect(cuts.length).toBeLessThan(7);
});

test("a turn after a long history reads only the end of the log", async () => {
  const { run, send, runner, store, requests } = setUp(counting(300), { contextTokens: 2000, maxSteps: 400 });
  const { seq: length } = await run("Go");
  await send("Again");
  const read = vi.spyOn(store, "read");
  await runner.drive("c");
  expect(requests.at(-1)).toMatch(/n300.*Again/);
  const seqs = read.mock.settledResults.flatMap(({ value }) => value.entries.map(({ event }) => event.seq));
  expect(new Set(seqs).size).toBeLessThan(length / 2);
});

test("a request that is too long is trimmed harder, and a message that cannot fit fails", async () => {
  const { run, ran } = setUp((prompt) =>
    JSON.stringify(prompt).length > 12_000 ? refuses(400, "prompt is too long") : counting(30)(prompt),
  );
  expect((await run("Go")).type).toBe("turn.completed");
  expect(ran).toHaveLength(30);
  expect((await run("x".repeat(20_000))).data.error.code).toBe("too_large");
});

test("history holds other harnesses' turns and images, survives a fork, and leaves out what is queued", async () => {
  const other = scriptedHarness({
    script: async (turn) => turn.emitEvent({ type: "agent.text", data: { text: "From the other" } }),
  });
  const { run, send, backend, runner, requests } = setUp(() => says("Fine"), { others: [other] });
  await run("First", { harness: other.descriptor.id });
  await run(undefined, { parts: [{ type: "image", mimeType: "image/png", data: "AQID" }] });
  await backend.fork("c", { id: "f" });
  await send("Third");
  await backend.cancel("c", { turnId: (await send("Withdrawn")).turnId });
  await send("Queued");
  await runner.drive("c");
  await run("Third", {}, "f");

  const [, third, fourth, forked] = requests;
  expect(third).toMatch(/First.*From the other.*image\/png.*Fine.*Third/);
  expect(third).not.toContain("Queued");
  expect(fourth).toMatch(/Third.*Fine.*Queued/);
  expect(fourth).not.toContain("Withdrawn");
  expect(forked).toBe(third);
});

test.for(["allow", "deny"])("a parked call is answered from the decision: %s", async (decision) => {
  const { run, backend, runner, requests, ran, last } = setUp(counting(1), { rules: [] });
  expect((await run("Go")).type).toBe("turn.parked");
  expect(ran).toEqual([]);
  const [{ approvalId, digest }] = await backend.listApprovals("c");
  await backend.decide("c", { approvalId, digest, decision, reason: "My reason" });
  await runner.drive("c");

  expect((await last("turn.*")).type).toBe("turn.completed");
  expect(requests).toHaveLength(2);
  expect(ran).toEqual(decision === "allow" ? ["n1"] : []);
  expect(requests[1].includes("denied, and did not run. My reason")).toBe(decision === "deny");
});

test("a cancel aborts the request, and the next turn is told of it", async () => {
  const { run, backend, requests } = setUp(async (_, signal) => {
    if (requests.length > 1) return says("Fine");
    const aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
    await Promise.all([backend.cancel("c"), aborted]);
    throw signal.reason;
  });
  expect((await run("Wait")).type).toBe("turn.cancelled");
  await run("Next");
  expect(requests[1]).toMatch(/Wait.*was cancelled.*Next/);
});

test.for([
  ["a refused key", () => refuses(401, "no"), { error: { code: "agent_login_required" } }],
  ["a refusal", () => says("No", "content-filter"), { stopReason: "refusal" }],
  ["the token limit", () => says("Half", "length"), { stopReason: "max_tokens" }],
  ["a reply that breaks off", () => streamed("text", "Half"), { error: { code: "agent_failed" } }],
  ["the step limit", counting(9), { stopReason: "max_turn_requests" }],
])("%s is not success", async ([, answer, data]) => {
  expect(await setUp(answer, { maxSteps: 3 }).run("Go")).toMatchObject({ data });
});

test.for([
  ["anthropic/any", "turn.blocked", "ANTHROPIC_API_KEY is not set"],
  ["sonnet", "turn.failed", "names no known provider"],
])("the model %s leads to %s, and says why", async ([model, ending, why]) => {
  const { type, data } = await setUp(() => [], { env: {} }).run("Go", { model });
  expect(type).toBe(ending);
  expect(data.error.message).toContain(why);
});

test("a call that fits no tool is an error for the model, and nobody is asked", async () => {
  const bad = [
    { type: "tool-call", toolCallId: "n1", toolName: "run", input: "{not json" },
    finish("tool-calls"),
  ];
  const { run, requests, last } = setUp((prompt) => (resultsIn(prompt).length > 0 ? says("Oh") : bad));
  expect((await run("Go")).type).toBe("turn.completed");
  expect(requests[1]).toContain("does not fit");
  expect(await last("approval.*")).toBeUndefined();
  expect((await last("agent.usage")).data).toMatchObject({ inputTokens: 14, outputTokens: 6 });
});

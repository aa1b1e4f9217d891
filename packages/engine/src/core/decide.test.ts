import { expect, test } from "vitest";
import { apply } from "./apply.ts";
import { seal } from "./chain.ts";
import { decide } from "./decide.ts";
import { runnableTurn } from "./state.ts";
import { summarize } from "./summary.ts";

const context = { conversationId: "c", now: 0, randomId: () => "0".repeat(32) };
const stamp = { conversationId: "c", at: new Date(0).toISOString(), actor: "test" };

const applyDraft = (state, draft) => apply(state, seal(draft, state?.head, stamp).event);
const run = (start, ...commands) =>
  commands.reduce((state, command) => decide(state, command, context).reduce(applyDraft, state), start);
const refusedAs = (code) => expect.objectContaining({ code });

const send = (key, text = "hi") => ({
  type: "send",
  key,
  contentHash: text,
  equivalentHashes: [],
  parts: [{ type: "text", text }],
  settings: { harness: "shell" },
});
const attach = { type: "attach", runnerId: "r", machine: "m" };
const fenceOf = ({ nonce, epoch }) => ({ nonce, epoch, turnId: "t1", harness: "shell" });
const finish = (fence) => ({
  type: "finish",
  fence,
  ending: { type: "turn.completed", data: { stopReason: "end_turn" } },
});

function running() {
  const state = run(undefined, send("a"), attach);
  const fence = fenceOf(state);
  return { fence, state: run(state, { type: "start", fence, details: { context: "fresh", cwd: "/" } }) };
}

test("a repeated key writes nothing, even once the conversation is closed", () => {
  const state = run(undefined, send("a"), { type: "close" });
  expect(decide(state, send("a"), context)).toEqual([]);
  expect(() => decide(state, send("b"), context)).toThrow(refusedAs("closed"));
});

test("a key cannot be used for another message", () => {
  expect(() => run(undefined, send("a"), send("a", "other"))).toThrow(refusedAs("key_conflict"));
});

test("a runner cannot end its turn once another has attached", () => {
  const { state, fence } = running();
  expect(summarize(run(state, finish(fence))).status).toBe("idle");
  expect(() => run(state, attach, finish(fence))).toThrow(refusedAs("stale_epoch"));
});

test("a cancel of all turns that is cut short lets no later turn start", () => {
  const state = run(undefined, send("a"), send("b"), send("c"));
  const drafts = decide(state, { type: "cancel", all: true }, context);
  const nextTurns = [1, 2, 3].map(
    (kept) => runnableTurn(drafts.slice(0, kept).reduce(applyDraft, state))?.id,
  );
  expect(nextTurns).toEqual(["t1", "t1", undefined]);
});

test("nothing is written after an event that this release does not understand", () => {
  const state = applyDraft(run(undefined, send("a")), { type: "turn.of_a_later_release", data: {} });
  expect(() => decide(state, send("b"), context)).toThrow(refusedAs("unsupported"));
});

test("deciding and applying leave the earlier state as it was", () => {
  const { state, fence } = running();
  const before = structuredClone(state);
  run(state, send("b"), finish(fence), { type: "close" });
  expect(state).toEqual(before);
});

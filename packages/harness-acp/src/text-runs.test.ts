import { expect, test } from "vitest";
import { joinTextRuns } from "./text-runs.ts";

const said = (text) => ({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
const thought = (text) => ({ ...said(text), sessionUpdate: "agent_thought_chunk" });

function joined(updates) {
  const passed = [];
  const runs = joinTextRuns((update) => passed.push(update));
  for (const update of updates) runs.push(update);
  runs.flush();
  return passed;
}

test("text is joined with its own kind alone, and nothing changes places", () => {
  const call = { sessionUpdate: "tool_call", toolCallId: "1" };
  const rest = [call, said("d"), said(7), null];
  expect(joined([thought("a"), said("b"), said("c"), ...rest])).toEqual([thought("a"), said("bc"), ...rest]);
});

test("a large chunk is joined with no other", () => {
  const updates = [said("a"), said("x".repeat(100_000)), said("b")];
  expect(joined(updates)).toEqual(updates);
});

import { foldTranscript } from "@threadkeep/contract";
import { expect, test } from "vitest";
import { spansOf } from "./spans.ts";

function lanesOf(steps, abandoned = false) {
  const events = steps.map(([second, type, data = {}], at) => ({
    seq: at + 1,
    turnId: "t1",
    at: new Date(second * 1000).toISOString(),
    type,
    actor: type === "approval.decided" ? "person" : "runner:1",
    data,
  }));
  return spansOf(foldTranscript(events).turns[0], 100_000, abandoned).map(
    ({ lane, from, to }) => `${lane} ${from / 1000}-${to / 1000}`,
  );
}

test("the wait for a person is not counted as the tool's time", () => {
  expect(
    lanesOf([
      [0, "turn.started", { attempt: 1 }],
      [2, "tool.called", { toolCallId: "a" }],
      [3, "approval.requested", { approvalId: "p" }],
      [10, "approval.decided", { approvalId: "p", decision: "allow" }],
      [14, "tool.updated", { toolCallId: "a", status: "completed" }],
      [15, "turn.completed"],
    ]),
  ).toEqual(["agent 0-2", "tools 2-3", "person 3-10", "tools 10-14", "agent 14-15"]);
});

test("a parked turn waits for a person, then for a runner, and an unfinished one runs until now", () => {
  expect(
    lanesOf([
      [0, "turn.started", { attempt: 1 }],
      [1, "tool.called", { toolCallId: "a" }],
      [1, "approval.requested", { approvalId: "p" }],
      [5, "turn.parked"],
      [50, "approval.decided", { approvalId: "p", decision: "allow" }],
      [60, "turn.started", { attempt: 2 }],
    ]),
  ).toEqual(["agent 0-1", "person 1-50", "stopped 50-60", "agent 60-100"]);
});

const toolBegan = [
  [0, "turn.started", { attempt: 1 }],
  [2, "tool.called", { toolCallId: "a" }],
];

test("the time in which a runner was dead is not the agent's or its tools'", () => {
  expect(
    lanesOf([
      ...toolBegan,
      [32, "turn.interrupted", { cause: "crash" }],
      [33, "turn.started", { attempt: 2 }],
      [35, "turn.completed"],
    ]),
  ).toEqual(["agent 0-2", "stopped 2-33", "agent 33-35"]);
});

test("nor is it while that runner is still dead", () => {
  expect(lanesOf(toolBegan, true)).toEqual(["agent 0-2", "stopped 2-100"]);
});

test("a wait in a fork's history is a wait for a person", () => {
  const at = (second) => new Date(second * 1000).toISOString();
  expect(
    lanesOf([
      ...toolBegan,
      [5, "turn.parked"],
      [60, "turn.started", { attempt: 2 }],
      [61, "turn.completed", { waits: [{ title: "x", from: at(3), to: at(50) }] }],
    ]),
  ).toEqual(["agent 0-2", "tools 2-3", "person 3-50", "stopped 50-60", "agent 60-61"]);
});

const atLimit = { harness: "other", error: { message: "At a limit." } };

test.for(["turn.slept", "turn.switched"])("the time after %s is not the agent's or its tools'", (type) => {
  expect(
    lanesOf([...toolBegan, [5, type, atLimit], [60, "turn.started", { attempt: 2 }], [61, "turn.completed"]]),
  ).toEqual(["agent 0-2", "tools 2-5", "stopped 5-60", "agent 60-61"]);
});

test("a sleep before the first attempt is no part of the turn's time", () => {
  expect(
    lanesOf([
      [0, "turn.slept", atLimit],
      [50, "turn.started", { attempt: 1 }],
      [60, "turn.completed"],
    ]),
  ).toEqual(["agent 50-60"]);
});

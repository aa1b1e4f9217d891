import { runs } from "@threadkeep/test-fixtures/fuzz.ts";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { allTextOf, holdsText, passagesOf, READ_TYPES } from "./passages.ts";

// With two letters, one output often begins with another, which is where a passage is extended.
const text = fc.string({ unit: fc.constantFrom("a", "b"), maxLength: 6 });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

const toolCall = fc.record({
  toolCallId: fc.constantFrom("x", "y"),
  kind: fc.constant("execute"),
  title: text,
  input: maybe(fc.record({ command: fc.oneof(text, fc.array(text)), other: text })),
  diffs: maybe(
    fc.array(fc.record({ path: text, oldText: fc.option(text), newText: text }), { maxLength: 2 }),
  ),
  output: maybe(text),
  outputDelta: maybe(text),
});

const DATA = {
  "message.admitted": fc.record({
    harness: fc.constant("shell"),
    parts: fc.array(fc.record({ type: fc.constant("text"), text }), { maxLength: 2 }),
  }),
  "agent.text": fc.record({ text }),
  "agent.thought": fc.record({ text }),
  "tool.called": toolCall,
  "tool.updated": toolCall,
};

const event = fc.oneof(
  ...Object.entries(DATA).map(([type, data]) =>
    fc.record({ type: fc.constant(type), turnId: fc.constantFrom("t1", "t2"), data }),
  ),
);

// Search skips a page if allTextOf lacks the text, so whatever that leaves out could never be found.
test("every passage is contained in allTextOf", async () => {
  await fc.assert(
    fc.property(fc.array(event, { maxLength: 20, size: "max" }), (events) => {
      expect(events.every(holdsText)).toBe(true);
      const all = allTextOf(events);
      expect(passagesOf(events).filter(({ text }) => !all.includes(text))).toEqual([]);
    }),
    runs(500),
  );
});

test("that property covers every type of event that search reads", () => {
  expect(Object.keys(DATA)).toEqual(READ_TYPES);
});

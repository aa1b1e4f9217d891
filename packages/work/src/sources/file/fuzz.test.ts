import { mutationsOf, outcomeOf, runs, textOf, valueSwapsOf } from "@threadkeep/test-fixtures/fuzz.ts";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseWorkFile } from "./parse.ts";

const YAML = `parallel: 2
defaults: &usual { writer: claude, reviewer: codex, gates: [lint] }
tasks:
  - id: schema
    goal: |
      Add the table.
    paths: ["db/**"]
  - <<: *usual
    id: api
    goal: Serve it
    needs: [schema, q3/auth]
    attempts: 5
`;
const WORK = {
  parallel: 2,
  defaults: { writer: "claude", reviewer: "none", gates: ["lint"], packs: ["style"] },
  tasks: [
    { id: "api", goal: "Serve it", needs: ["q3/auth"], paths: ["src/**"], criteria: ["Fast"], attempts: 5 },
  ],
};
const PIECES = [
  ...`{}[],:"'#|>\n\t\0`,
  "- ",
  "? ",
  ": ",
  "*usual",
  "&usual ",
  "<<: ",
  "!!set ",
  "!!binary ",
  "!!omap ",
  "---\n",
  "%YAML 1.1\n---\n",
  "__proto__",
  "{ toString: a }: ",
];

const damaged = fc.oneof(
  fc.tuple(mutationsOf(YAML, PIECES), fc.constant("work.yaml")),
  fc.tuple(valueSwapsOf(WORK, ["a/b/c", "../x", "none", "7"]), fc.constantFrom("work.yaml", "work.json")),
);

test("a damaged work file is refused with its name, or gives tasks that are whole", async () => {
  await fc.assert(
    fc.property(damaged, ([bytes, name]) => {
      const { value, error } = outcomeOf(() => parseWorkFile(bytes, name));
      if (error) expect(`${error.code} ${error.message}`).toMatch(/^(invalid|too_large) work\.(yaml|json)/);
      for (const { id, goal, writer, maxAttempts, placeOf } of value?.tasks ?? []) {
        expect([id, goal, writer].every((text) => text.trim() !== "") && maxAttempts >= 1).toBe(true);
        expect(placeOf("id")).toMatch(/, line [1-9]/);
      }
    }),
    runs(1500),
  );
});

test("a goal in quotes comes through as it was typed, in YAML as in JSON", async () => {
  await fc.assert(
    fc.property(textOf([...PIECES.filter((piece) => piece !== "\0"), "010", "é", "\\"], 8), (middle) => {
      const goal = `a${middle}z`;
      const bytes = Buffer.from(JSON.stringify({ ...WORK, tasks: [{ id: "a", goal }] }));
      for (const name of ["work.yaml", "work.json"])
        expect(parseWorkFile(bytes, name).tasks[0].goal).toBe(goal);
    }),
    runs(200),
  );
});

import { expect, test } from "vitest";
import { inputParts } from "./action-parts.ts";

const diffs = [{ path: "a.js", oldText: "old", newText: "" }];
const fieldsOf = (input) => inputParts({ kind: "edit", input, diffs }).fields;

test("the fields that a diff stands for are not shown twice", () => {
  expect(fieldsOf({ file_path: "a.js", old_string: "old", new_string: "" })).toEqual([]);
});

test("a field that only shares a value with a diff is shown", () => {
  const input = { thenRun: "a.js", delete: "old", new_string: "old", path: "old" };
  expect(fieldsOf(input)).toEqual(Object.entries(input).map(([name, text]) => ({ name, text })));
});

test("a blank name or value is quoted", () => {
  expect(fieldsOf({ "": " \n", password: "" })).toEqual([
    { name: '""', text: '" \\n"' },
    { name: "password", text: '""' },
  ]);
});

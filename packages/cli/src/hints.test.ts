import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProgram } from "./program.ts";

const PACKAGES = join(import.meta.dirname, "../..");
/** A command after a colon or in backticks, as far as the end of its sentence or its string. */
const SUGGESTION = /(?:: |\\`)threadkeep ((?:\$\{[^}]*\}|[^`"\n.,)\\])+)/g;

function unknownIn(line) {
  const program = createProgram({ version: "0", terminal: {}, run() {} });
  const words = line.trim().split(" ");
  let command = program;
  while (command.commands.length > 0 && /^[a-z]/.test(words[0] ?? "")) {
    const word = words.shift();
    command = command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
    if (!command) return [word];
  }
  const flags = ["--help", ...[...program.options, ...command.options].map(({ long }) => long)];
  return words.filter((word) => word.startsWith("--") && !flags.includes(word));
}

test("every command that a package suggests exists, with its flags", () => {
  const suggested = globSync("*/src/**/*.ts", { cwd: PACKAGES })
    .filter((path) => !path.endsWith(".test.ts"))
    .flatMap((path) => [...readFileSync(join(PACKAGES, path), "utf8").matchAll(SUGGESTION)])
    .map(([, line]) => line);
  expect(suggested.length).toBeGreaterThan(50);
  expect(suggested.filter((line) => unknownIn(line).length > 0)).toEqual([]);
});

test.for([
  ["schedule remove-all", "remove-all"],
  ["cancel ID --every", "--every"],
])("a suggestion of %s would be found out", ([line, word]) => {
  expect(unknownIn(line)).toEqual([word]);
});

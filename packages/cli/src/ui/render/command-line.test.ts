import { expect, test } from "vitest";
import { commandLine, withLocation } from "./command-line.ts";

test.each([
  ["origin", "origin"],
  ["git@example.com:a/b.git", "git@example.com:a/b.git"],
  ["ssh://git:hunter2@example.com/a", "ssh://git@example.com/a"],
  ["https://me:hun/t@er2@example.com/a.git", "https://example.com/a.git"],
  ["https://hunter2@example.com/a.git?token=hunter2", "https://example.com/a.git"],
])("a hint names the remote %s with no password", (remote, shown) => {
  const overrides = { store: "git:.", remote, refPrefix: "refs/heads/tk/" };
  expect(commandLine({ overrides }, "resume", "c").replaceAll("'", "")).toBe(
    `threadkeep resume c --store git:. --remote ${shown} --ref-prefix refs/heads/tk/`,
  );
});

test.each([
  ["postgres://me:hun/t@er2@db:5432/tk", "postgres://me@db:5432/tk"],
  ["postgresql://db:5432/tk?password=hun@ter2&sslmode=require", "postgresql://db:5432/tk?sslmode=require"],
  ["postgres://me@db:5432/tk", "postgres://me@db:5432/tk"],
])("a hint names the store %s with no password", (store, shown) => {
  expect(commandLine({ overrides: { store } }, "ls").replaceAll("'", "")).toBe(
    `threadkeep ls --store ${shown}`,
  );
});

test("a hint that suggests a command is followed by the flags that name this store", () => {
  const hint = "See them: threadkeep ls";
  expect(withLocation(hint, { store: "my logs" })).toBe(
    `${hint}\nFor the same store, add: --store 'my logs'`,
  );
});

test.for([
  ["See them: threadkeep ls", {}],
  ["See them: threadkeep ls --store logs", { store: "logs" }],
  ["Keep one.", { store: "logs" }],
])("the hint %j needs no flags with %j", ([hint, overrides]) => {
  expect(withLocation(hint, overrides)).toBe(hint);
});

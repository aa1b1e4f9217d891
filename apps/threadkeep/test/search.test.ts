import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allowedShell, newProject, shell } from "./project.ts";
import { served } from "./server/server.ts";

test("search finds what a command printed, in a store and through a server", async () => {
  const tk = newProject();
  await tk.run(["run", "-c", "a", ...allowedShell, "printf 'Hay%s\\n' stack stack stack stack"]);
  await tk.run(["run", "-c", "b", ...allowedShell, "echo no haystack"]);
  const { client } = await served([], tk);

  for (const user of [tk, client]) {
    const found = async (...flags) => (await user.json(["search", "HAYSTACK", ...flags])).values;
    expect((await found()).map(({ conversationId }) => conversationId).join("")).toBe("bbbaaa");
    expect(await found("-c", "a")).toMatchObject(Array(4).fill({ source: "tool", match: "Haystack" }));
    expect(await found("--limit", "1")).toMatchObject([{ source: "title", before: "echo no " }]);
    expect(await user.json(["search", "x", "-c", "gone"])).toMatchObject({
      code: 2,
      error: { code: "not_found" },
    });
  }
});

test("search groups matches by conversation, and prints control characters as text", async () => {
  const tk = newProject();
  await tk.run(["send", "a", ...shell, "\x1b[2J pin \u202e"]);
  expect((await tk.run(["search", "pin"])).stdout).toBe(
    ["a  TEXT", "     1 title    TEXT", "     2 message  TEXT", ""]
      .join("\n")
      .replaceAll("TEXT", "\\x1b[2J pin \\u{202e}"),
  );
  expect(await tk.run(["search", "absent"])).toEqual({ code: 0, stdout: "", stderr: "No matches.\n" });
  expect(await tk.run(["search", " "])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("white space"),
  });
});

test("a damaged log does not fail a search", async () => {
  const tk = newProject();
  for (const id of ["whole", "torn"]) await tk.run(["run", "-c", id, ...allowedShell, "echo pin"]);
  const [log] = [tk.home, join(tk.dir, ".git"), join(tk.dir, ".threadkeep")].flatMap((base) =>
    globSync(`${base}/**/torn/events.jsonl`),
  );
  writeFileSync(log, readFileSync(log, "utf8").replace('"seq":3', '"seq"?3'));
  expect((await tk.json(["verify", "torn"])).error.code).toBe("corrupt");
  const { code, values } = await tk.json(["search", "pin"]);
  expect([code, new Set(values.map(({ conversationId }) => conversationId))]).toEqual([
    0,
    new Set(["torn", "whole"]),
  ]);
});

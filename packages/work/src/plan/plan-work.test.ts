import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, test } from "vitest";
import { DEFAULTS, planRepository } from "../../test/plan-repository.js";
import { planWork, runIdOf } from "./plan-work.ts";

const file = (...tasks) =>
  `${DEFAULTS}tasks:\n${tasks.map((task) => `  - { goal: Go, ${task} }\n`).join("")}`;
const refusal = (planning) => planning.catch((error) => `${error.code} ${error.message} ${error.hint}`);
const PACKS = { "context/api/a.md": "A", "context/api/references/b.md": "B", "context/style/c.md": "C" };
const digests = (plan) => plan.tasks.map((task) => task.digest);

test("each task comes after those that it needs, and otherwise as written", async () => {
  const plan = await planRepository().plan(
    file("id: z", "id: d, needs: [b, c]", "id: b, needs: a", "id: c, needs: a", "id: a"),
  );
  expect(plan.tasks.map((task) => task.id)).toEqual(["z", "a", "b", "c", "d"]);
  expect(plan.runId).toBe("work");
});

test("a chain of 5,000 is ordered, and closed into a cycle it is refused in a line", async () => {
  const { plan } = planRepository();
  const chain = Array.from({ length: 4999 }, (_, n) => `id: t${n}, needs: t${n + 1}`);
  expect((await plan(file(...chain, "id: t4999"))).tasks[0].id).toBe("t4999");
  expect(await refusal(plan(file(...chain, "id: t4999, needs: t0")))).toMatch(
    /line 5002: .*t0 → t1 → t2 → t3 → 4994 more → t4998 → t4999 → t0\./,
  );
}, 60_000);

test.each([
  [["id: a, needs: b", "id: b, needs: a"], /^invalid work.yaml, line 4: .*a → b → a/],
  [["id: a, needs: a"], /line 3: .*a → a/],
  [["id: schema", "id: b, needs: shema"], /line 4: .*not a task\. Did you mean "schema"/],
  [["id: a", "id: A"], /line 4: the id "a" is used twice.*line 3/],
  [["id: a", "id: b, needs: work/a"], /line 4: .*this very run/],
  [["id: a, packs: stile"], /^not_ready .*line 3: pack "stile".*Did you mean "style"/],
  [[], /^not_ready There are no tasks/],
])("%j is refused", async (tasks, expected) => {
  expect(await refusal(planRepository(PACKS).plan(file(...tasks)))).toMatch(expected);
});

test("a required document must be committed", async () => {
  const { plan, write } = planRepository({ "docs/a b.md": "" });
  write({ "draft.md": "" });
  expect((await plan(file("id: a, documents: ./docs/a b.md"))).tasks[0].documents).toEqual(["docs/a b.md"]);
  expect(await refusal(plan(file("id: a, documents: draft.md")))).toMatch(/^not_ready .*line 3: .*draft.md/);
});

test("a repository with no commit is not ready, and a missing file is no empty plan", async () => {
  expect(await refusal(planRepository(null).plan(file("id: a")))).toMatch(/^not_ready .*no commit/);
  expect(await refusal(planWork({ file: join(tempDir(), "work.yaml") }))).toMatch(/^not_found/);
});

test("a run's id is known without its packs or a token", async () => {
  const text = `id: Orders\ngithub: { repository: a/b, label: c }\n${file("id: a, packs: gone")}`;
  expect(await runIdOf({ file: "w.yaml", cwd: planRepository({ "w.yaml": text }).root })).toBe("orders");
});

test("a plan keeps the bytes that it pinned, and marks references as on demand", async () => {
  const { prepare, write } = planRepository(PACKS);
  const { plan, bytesOf } = await prepare(file("id: a, packs: api"));
  write({ "context/api/a.md": "Changed" });
  expect(
    plan.packs[0].files.map((it) => [it.path, it.onDemand, `${Buffer.from(bytesOf(it.digest))}`]),
  ).toEqual([
    ["a.md", false, "A"],
    ["references/b.md", true, "B"],
  ]);
});

const BEFORE = file("id: a, packs: [api, style]", "id: b");

test.each([
  ["editing a pack", ({ write }) => write({ "context/api/a.md": "A!" })],
  ["editing a reference", ({ write }) => write({ "context/api/references/b.md": "B!" })],
  [
    "renaming a pack's file",
    ({ root }) => renameSync(`${root}/context/api/a.md`, `${root}/context/api/z.md`),
  ],
  ["moving a pack to another task", () => file("id: a, packs: api", "id: b, packs: style")],
  ["reordering packs", () => file("id: a, packs: [style, api]", "id: b")],
  ["allowing more attempts", () => BEFORE.replace("id: b", "id: b, attempts: 9")],
])("%s makes a new revision, and changes no task's digest", async (_, change) => {
  const repository = planRepository(PACKS);
  const before = await repository.plan(BEFORE);
  const after = await repository.plan(change(repository) ?? BEFORE);
  expect(after.revision).not.toBe(before.revision);
  expect(digests(after)).toEqual(digests(before));
});

test.each([
  "criteria: x",
  "needs: a",
  "needs: q/a",
  "paths: []",
  "gates: x",
  "writer: x",
  "reviewer: x",
  "documents: context",
])("setting %s changes the revision, and that task's digest alone", async (setting) => {
  const { plan } = planRepository(PACKS);
  const before = await plan(BEFORE);
  const after = await plan(BEFORE.replace("id: b", `id: b, ${setting}`));
  expect(after.revision).not.toBe(before.revision);
  expect(digests(after).map((digest) => digests(before).includes(digest))).toEqual([true, false]);
});

test("comments, unused packs, litter and the checkout's place leave the revision alone", async () => {
  const other = planRepository({ ...PACKS, "context/more/x.md": "", "context/api/.DS_Store": "\0" });
  expect((await other.plan(`# Ours\n${BEFORE}`)).revision).toBe(
    (await planRepository(PACKS).plan(BEFORE)).revision,
  );
});

const KIB = "x".repeat(1024);

test.each([
  [{ a: KIB.repeat(257) }, /^too_large .*256 KiB.*references/],
  [{ "references/a": KIB.repeat(8193) }, /^too_large .*8 MiB/],
  [Object.fromEntries(Array.from({ length: 501 }, (_, n) => [n, ""])), /^too_large .*500 entries/],
  [{ "a.png": Buffer.from([0x89, 0x50, 0]) }, /^invalid .*a.png is not text.*references/],
  [{ ".gitkeep": "" }, /^not_ready .*no files/],
])("a pack is checked at planning (%#)", async (files, expected) => {
  const { plan, write } = planRepository();
  for (const [path, content] of Object.entries(files)) write({ [`context/p/${path}`]: content });
  expect(await refusal(plan(file("id: a, packs: p")))).toMatch(expected);
});

test("no link leads out of a pack, and no pack lies outside the repository", async () => {
  const { plan, root } = planRepository({ ...PACKS, ".env": "KEY=1" });
  const elsewhere = planRepository(PACKS).root;
  symlinkSync("../../.env", join(root, "context/api/env.md"));
  symlinkSync(".", join(root, "context/style/loop"));
  symlinkSync(join(elsewhere, "context/api"), join(root, "context/far"));
  expect(await refusal(plan(file("id: a, packs: api")))).toMatch(/env.md leads out of the pack/);
  expect(await refusal(plan(file("id: a, packs: style")))).toMatch(/loop is not a regular file/);
  expect(await refusal(plan(file("id: a, packs: far")))).toMatch(/leads out of the repository/);
  expect(await refusal(plan(`contextDir: ${elsewhere}/context\n${file("id: a, packs: api")}`))).toMatch(
    /leads out of the repository/,
  );
});

import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createFileStore } from "@threadkeep/store-file";
import { expect, onTestFinished, test, vi } from "vitest";
import { allowedShell, newProject, shell } from "./project.ts";

async function setUp() {
  const it = newProject({ create: ["init", "-b", "main"] });
  await it.sh(
    "git config user.name User; git config user.email user@example.com; echo '*.log' > .gitignore; git add -A; git commit -qm Start",
  );
  const storeDir = join(it.dir, ".git/threadkeep");
  const store = createFileStore({ dir: storeDir });
  onTestFinished(() => store.close());
  return {
    ...it,
    store,
    storeDir,
    turn: (id, ...args) => it.run(["run", "-c", id, ...allowedShell, ...args]),
    gc: async (...args) => (await it.json(["gc", ...args])).values,
    ids: async () => (await store.list({ limit: 99 })).map(({ id }) => id).sort(),
    trees: () => readdirSync(join(it.dir, ".threadkeep/worktrees")).filter((name) => !name.startsWith(".")),
  };
}

test("gc frees what nothing refers to, and nothing else", async () => {
  const { turn, gc, run, store, storeDir, home, sh, trees, ids } = await setUp();
  await turn("kept", "--worktree", "echo work > file");
  await turn("gone", "--worktree", "echo draft > draft");
  await run(["rm", "gone", "--yes"]);
  const bytes = Buffer.from("for a checkpoint that was never written");
  const name = hash("sha256", bytes);
  await store.attachments.put("kept", name, bytes);
  const leftovers = [
    join(storeDir, "conversations/half-removed/attachments", name),
    join(home, "harnesses/packages/old/x"),
  ];
  for (const path of leftovers) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
  }
  writeFileSync(join(home, "harnesses/packages/old.in-use"), "");

  const planned = await gc("--dry-run");
  expect(planned.map(({ kind, kept }) => `${kind}${kept ? " kept" : ""}`)).toEqual([
    "blobs",
    "blobs",
    "worktree kept",
    "package",
  ]);
  expect(leftovers.map(existsSync)).toEqual([true, true]);

  // A runner may have attached it, and be about to write its checkpoint.
  const lease = await store.lease("kept");
  expect(await gc()).toEqual(
    planned.filter((item) => item.name !== "kept").map((item) => ({ ...item, dryRun: false })),
  );
  expect([leftovers.map(existsSync), trees()]).toEqual([
    [false, false],
    ["gone", "kept"],
  ]);
  await lease.release();

  await sh("cp .threadkeep/worktrees/gone/draft . && git add draft && git commit -qm Draft");
  expect((await run(["gc"])).stdout).toMatch(
    /^Removed unused blobs of kept \(39 bytes\)\.\nRemoved the work tree .*gone .*\nFreed /,
  );
  expect([trees(), await ids(), await store.attachments.get("kept", name)]).toEqual([
    ["kept"],
    ["kept"],
    undefined,
  ]);
  expect((await run(["verify"])).code).toBe(0);
  expect((await run(["diff", "kept"])).stdout).toContain("+work");
  expect((await run(["gc"])).stdout).toBe("There is nothing to free.\n");
});

test("--older-than removes only what is finished and landed", async () => {
  const { turn, gc, run, ids, trees, dir } = await setUp();
  await turn("talk", "echo hello");
  await turn("landed", "--worktree", "echo 1 > one");
  await run(["land", "landed"]);
  await turn("unlanded", "--worktree", "echo 2 > two");
  await turn("ignored", "--worktree", "echo 3 > only.log");
  await run(["send", "queued", ...shell, "true"]);
  const all = await ids();

  expect(await gc("--older-than", "90d")).toEqual([]);
  const planned = await gc("--older-than", "1ms", "--dry-run");
  expect(Object.fromEntries(planned.map(({ name, kept }) => [name, kept]))).toEqual({
    ignored: expect.stringContaining("cannot be made again"),
    unlanded: expect.stringContaining("not landed"),
    landed: undefined,
    talk: undefined,
  });
  expect(await ids()).toEqual(all);

  await gc("--older-than", "1ms");
  expect([await ids(), trees()]).toEqual([
    ["ignored", "queued", "unlanded"],
    ["ignored", "unlanded"],
  ]);
  // The log is then the only copy of the work.
  rmSync(join(dir, ".threadkeep/worktrees/unlanded"), { recursive: true });
  await gc("--older-than", "1ms");
  expect(await ids()).toContain("unlanded");
});

test("a work tree stays while a turn of another store runs in it", async () => {
  const { start, gc, home, trees } = await setUp();
  const store = ["--store", join(home, "other-store")];
  const ready = join(home, "ready");
  const command = `touch ${ready}; sleep 600`;
  const turn = start([...store, "run", "-c", "other", ...allowedShell, "--worktree", command]);
  await vi.waitUntil(() => existsSync(ready), { timeout: 30_000 });
  expect(await gc()).toMatchObject([{ kind: "worktree", kept: expect.stringContaining("in use") }]);
  expect(trees()).toEqual(["other"]);
  turn.child.kill("SIGINT");
  await turn.done;
});

/** Kills gc at its first call of git after it has moved the work tree "gone" aside. */
async function killedWhileRemoving() {
  const it = await setUp();
  const { turn, run, start, home, sh, write } = it;
  await turn("gone", "--worktree", "echo draft > draft");
  await run(["rm", "gone", "--yes"]);
  await sh("cp .threadkeep/worktrees/gone/draft . && git add draft && git commit -qm Draft");
  const wrapper = join(home, "bin/git");
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  write(
    "bin/git",
    `#!/bin/sh\ncase "$*" in *"worktree remove"*) exec kill -9 $PPID ;; esac\nexec ${git} "$@"\n`,
    home,
  );
  chmodSync(wrapper, 0o755);
  await start(["gc"], { env: { PATH: `${dirname(wrapper)}:${process.env.PATH}` } }).done;
  const branches = () =>
    execFileSync("git", ["branch", "--format=%(refname:short)"], { cwd: it.dir, encoding: "utf8" })
      .trim()
      .split("\n");
  return { ...it, branches };
}

test("gc frees the work tree that a killed gc had moved aside, with its branch", async () => {
  const { gc, trees, branches, dir } = await killedWhileRemoving();
  const [aside] = trees();
  expect(aside).toMatch(/^threadkeep-/);

  const item = { kind: "worktree", name: expect.stringContaining(aside) };
  expect([await gc("--dry-run"), trees()]).toMatchObject([[item], [aside]]);
  expect(branches()).toEqual(["main", "threadkeep-work/gone"]);
  expect([await gc(), branches()]).toMatchObject([[item], ["main"]]);
  expect(readdirSync(join(dir, ".threadkeep/worktrees"))).toEqual([".gitignore"]);
});

test("gc keeps a branch that has moved since a killed gc judged it", async () => {
  const { gc, sh, branches } = await killedWhileRemoving();
  await sh("git update-ref refs/heads/threadkeep-work/gone $(git commit-tree -p HEAD -m Later HEAD^{tree})");
  await gc();
  expect(branches()).toEqual(["main", "threadkeep-work/gone"]);
});

test("gc keeps a work tree that was made again since a killed gc moved it aside", async () => {
  const { turn, gc, trees, branches } = await killedWhileRemoving();
  await turn("gone", "--worktree", "echo new > new");
  await gc();
  expect([trees(), branches()]).toEqual([["gone"], ["main", "threadkeep-work/gone"]]);
});

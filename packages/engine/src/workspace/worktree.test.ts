import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, test } from "vitest";
import { enterWorktree } from "./worktree.ts";

test("a link in a work tree is followed only within it, and nothing is made outside", async () => {
  const [root, outside] = [tempDir(), tempDir()];
  const who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  for (const args of [["init"], ["commit", "--allow-empty", "-m", "First"]])
    execFileSync("git", [...who, ...args], { cwd: root, stdio: "pipe" });
  const enter = (path) =>
    enterWorktree({ root, cwd: join(root, path), notes: [] }, { id: "a", gitFrom: root });
  const { cwd: top } = await enter(".");
  mkdirSync(join(top, "real"));
  symlinkSync("real", join(top, "in"));
  symlinkSync(outside, join(top, "out"));

  await enter("in/new");
  expect(readdirSync(join(top, "real"))).toEqual(["new"]);
  for (const path of ["out/new", "out"])
    await expect(enter(path)).rejects.toMatchObject({ code: "workspace_unavailable" });
  expect(readdirSync(outside)).toEqual([]);
});

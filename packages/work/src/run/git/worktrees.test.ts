import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withWorktreeLock } from "@threadkeep/internal/git/worktree-lock";
import { git } from "@threadkeep/test-fixtures/git.ts";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, test, vi } from "vitest";
import { openRepository } from "./repository.ts";
import { runWorktrees } from "./worktrees.ts";

vi.mock("@threadkeep/internal/git/worktree-lock", { spy: true });

test("a run waits while another process has a work tree half made, which git cannot list", async () => {
  const root = tempDir();
  git(root, "init");
  git(root, "commit", "--allow-empty", "-m", "First");
  const head = git(root, "rev-parse", "HEAD");
  const worktrees = runWorktrees(await openRepository(root), "r");
  const halfMade = join(root, ".git/worktrees/other");

  const { creating } = await withWorktreeLock(join(root, ".git"), async () => {
    mkdirSync(halfMade, { recursive: true });
    writeFileSync(join(halfMade, "gitdir"), join(root, "other/.git"));
    writeFileSync(join(halfMade, "commondir"), "");
    const creating = worktrees.create("a", head);
    await Promise.race([
      creating,
      vi.waitUntil(() => vi.mocked(withWorktreeLock).mock.calls.length > 1, 60_000),
    ]);
    rmSync(halfMade, { recursive: true });
    return { creating };
  });
  expect(git(await creating, "rev-parse", "HEAD")).toBe(head);
});

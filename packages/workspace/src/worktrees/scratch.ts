// A work tree for one job, which is gone afterwards.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { claimScratch, removeScratch, scratchPath } from "@threadkeep/internal/fs/scratch";
import { gitDirOf } from "@threadkeep/internal/git/git-link";
import { populateSubmodules } from "@threadkeep/internal/git/populate-submodules";
import { DURABLY, git } from "@threadkeep/internal/git/run";
import { worktreesDirectory } from "@threadkeep/internal/git/worktree-place";
import type { Project } from "../project/project.ts";

const NAME = "threadkeep-scratch";

export interface Scratch {
  top: string;
  /** A private directory for further files. */
  aside: string;
  /** It names the git directory outright, whatever a command has done to `.git`. */
  git(...args: string[]): Promise<string>;
  /** Puts HEAD at a commit, and the index and the files at a tree. Only ignored files stay. */
  checkOut(commit: string, tree?: string): Promise<void>;
}

/**
 * Outside the checkout, a program sees only the commit. Inside, it also finds the checkout's
 * `node_modules`, as hooks expect.
 */
export async function withScratch<Result>(
  project: Project,
  { commit, tree, inside }: { commit: string; tree?: string; inside?: boolean },
  job: (scratch: Scratch) => Promise<Result>,
): Promise<Result> {
  const aside = inside ? join(makeWorktreesDirectory(project), basename(scratchPath())) : scratchPath();
  const top = join(aside, NAME);
  mkdirSync(aside, { mode: 0o700 });
  try {
    claimScratch(aside);
    await project.worktree("add", "--quiet", "--force", "--detach", "--no-checkout", top, commit);
    const env = { GIT_DIR: await gitDirOf(top), GIT_WORK_TREE: top };
    const run = (...args: string[]) =>
      git(["-c", "core.sparseCheckout=false", ...DURABLY, ...args], { cwd: top, env });
    async function checkOut(head: string, files = head): Promise<void> {
      await run("update-ref", "--no-deref", "HEAD", head);
      await run("read-tree", "--reset", "-u", "--no-recurse-submodules", files);
      await run("clean", "--quiet", "--force", "-d");
      await populateSubmodules(project, top);
    }
    await checkOut(commit, tree);
    return await job({ top, aside, git: run, checkOut });
  } finally {
    removeScratch(aside);
    await forgetRemoved(project);
  }
}

function makeWorktreesDirectory({ top }: Project): string {
  const directory = worktreesDirectory(top);
  mkdirSync(directory, { recursive: true });
  if (!existsSync(join(directory, ".gitignore"))) writeFileSync(join(directory, ".gitignore"), "*\n");
  return directory;
}

/** Also those of a process that was killed. `git worktree prune` would forget the user's own as well. */
async function forgetRemoved(project: Project): Promise<void> {
  for (const { path } of await project.listWorktrees().catch(() => []))
    if (basename(path) === NAME && !existsSync(path))
      await project.worktree("remove", "--force", path).catch(() => {});
}

// Removes a conversation's own work tree, if nothing would be lost with it.

import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { WorktreeOwner } from "@threadkeep/contract/workspace";
import { claimScratch, removeClaimedScratch, scratchPath } from "@threadkeep/internal/fs/scratch";
import { mergeCommits, tipOf } from "@threadkeep/internal/git/branches";
import { ownIdentityEnv } from "@threadkeep/internal/git/environment";
import { gitDirOf, isRealDirectory } from "@threadkeep/internal/git/git-link";
import { relinkWorktree } from "@threadkeep/internal/git/relink-worktree";
import { listGitlinks } from "@threadkeep/internal/git/submodule-source";
import { worktreePlace } from "@threadkeep/internal/git/worktree-place";
import { isSame, versionOf } from "../checkpoints/content/versions.ts";
import { childOf } from "../checkpoints/files/paths.ts";
import { readDisk } from "../checkpoints/files/read-disk.ts";
import { readCommit } from "../checkpoints/git/commit-info.ts";
import type { Project } from "../project/project.ts";
import { lockUnusedWorktree } from "./in-use.ts";
import { finishRemoval, noteRemoval } from "./remove-branch.ts";
import { listIgnored, readSetUp } from "./set-up.ts";

/** Returns whether it was removed or, in a dry run, would be. */
export async function removeWorktree(
  project: Project,
  work: WorktreeOwner,
  { dryRun }: { dryRun: boolean },
): Promise<boolean> {
  const { id } = work.log;
  const { path, branch } = worktreePlace(project.top, id);
  if (!(await isRealDirectory(path)) || !(await relinkWorktree(project, path))) return false;
  const lock = await lockUnusedWorktree(path);
  if (!lock) return false;
  // Moved aside first, since half a work tree would pass for one in which files were deleted.
  const aside = join(dirname(path), basename(scratchPath()));
  try {
    const tip = await tipOf(project.call, branch);
    if (!tip || !(await wouldLoseNothing(project, work, tip))) return false;
    if (dryRun) return true;
    mkdirSync(aside, { mode: 0o700 });
    claimScratch(aside);
    noteRemoval(project, id, tip);
    renameSync(path, join(aside, "removed"));
    await finishRemoval(project, id);
  } finally {
    lock.close();
  }
  removeClaimedScratch(aside);
  return true;
}

async function wouldLoseNothing(project: Project, work: WorktreeOwner, tip: string): Promise<boolean> {
  const { path, branch } = worktreePlace(project.top, work.log.id);
  const gitDir = (await gitDirOf(path)) as string;
  const { fields = [] } = (await project.listWorktrees()).find((it) => it.path === path) ?? {};
  const isOnBranch = fields.includes(`branch refs/heads/${branch}`);
  if (!isOnBranch || fields.some((field) => field.startsWith("locked"))) return false;
  if (!(await canRemakeIgnored(project, path, gitDir)) || (await hasSubmodules(path, gitDir))) return false;

  const targets = await targetsOf(project, work, branch);
  const staged = await project.text(["write-tree"], "", { GIT_DIR: gitDir, GIT_WORK_TREE: path });
  const onDisk = await project.withIndex(
    staged,
    (index) => index(["add", "--all"]).then(() => index(["write-tree"])),
    path,
  );
  // What is staged counts by itself only if it is neither committed nor on disk.
  const isStagedOwn = staged !== onDisk && staged !== (await readCommit(project, tip))?.tree;
  for (const tree of isStagedOwn ? [staged, onDisk] : [onDisk]) {
    const commit = await project.text(["commit-tree", "-p", tip, tree], "", ownIdentityEnv(0));
    if (!(await isInAny(project, commit, targets))) return false;
  }
  return true;
}

/** The checkout's HEAD, and each landing that some other ref still holds. */
async function targetsOf(
  project: Project,
  { landings }: WorktreeOwner,
  ownBranch: string,
): Promise<string[]> {
  const targets = ["HEAD"];
  for (const { commit, branch } of landings.toReversed()) {
    const holders = (await project.ask("for-each-ref", "--format=%(refname)", "--contains", commit)) ?? "";
    if (holders.split("\n").some((ref) => ref && ref !== `refs/heads/${ownBranch}`)) targets.push(commit);
    else if (branch !== ownBranch) targets.push(`refs/heads/${branch}`);
  }
  return [...new Set(targets)];
}

/** Whether merging the commit into one of these would change nothing. */
async function isInAny(project: Project, commit: string, targets: string[]): Promise<boolean> {
  for (const name of targets) {
    const target = await readCommit(project, name);
    const merged = target && (await mergeCommits(project.call, target.id, commit));
    if (merged && "tree" in merged && merged.tree === target.tree) return true;
  }
  return false;
}

/** Their branches and stashes live in the work tree's git directory, and would go with it. */
async function hasSubmodules(top: string, gitDir: string): Promise<boolean> {
  const links = await listGitlinks({ cwd: top, env: { GIT_DIR: gitDir, GIT_WORK_TREE: top } });
  return links.some(({ path }) => existsSync(join(top, path)) && readdirSync(join(top, path)).length > 0);
}

/** Each ignored file must be a copy of the checkout's, or as the set-up command left it. */
async function canRemakeIgnored(project: Project, top: string, gitDir: string): Promise<boolean> {
  const { made = [], at = 0 } = readSetUp(gitDir) ?? {};
  const [here, original] = [readDisk(top), readDisk(project.top)];

  function canRemake(path: string, isMade: boolean): boolean {
    // Tools keep their caches there, so it is always newer.
    if (isMade && /(^|\/)node_modules$/.test(path)) return true;
    const stats = lstatSync(join(top, path));
    if (stats.isDirectory())
      return readdirSync(join(top, path)).every((name) => canRemake(childOf(path, name), isMade));
    const file = isMade && stats.ctimeMs <= at ? undefined : here.read(path);
    return (
      file === undefined ||
      (file?.bytes !== undefined && isSame(file.version, versionOf(original.read(path))))
    );
  }

  const ignored = await listIgnored(top, gitDir);
  return ignored.every((entry) => canRemake(entry.replace(/\/$/, ""), made.includes(entry)));
}

import { mkdir, mkdtemp, readdir, realpath, rm, rmdir, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, sep } from "node:path";
import { ThreadkeepError } from "@threadkeep/contract";
import { oneAtATime } from "@threadkeep/internal/async/one-at-a-time";
import { listWorktrees } from "@threadkeep/internal/git/branches";
import { gitDirOf, isRealDirectory } from "@threadkeep/internal/git/git-link";
import { populateSubmodules } from "@threadkeep/internal/git/populate-submodules";
import { relinkWorktree } from "@threadkeep/internal/git/relink-worktree";
import { askGit, git } from "@threadkeep/internal/git/run";
import { withWorktreeLock } from "@threadkeep/internal/git/worktree-lock";
import { isWithin } from "@threadkeep/internal/paths";
import { mainCheckoutOf, type RunRepository } from "./repository.ts";

const OUTSIDE_PREFIX = "threadkeep-gates-";

/** A run's work trees, each named for the conversation that works in it. */
export interface Worktrees {
  pathOf(name: string): string;
  /** Makes it anew, with the files of this commit and nothing else. */
  create(name: string, commit: string): Promise<string>;
  /** Like `create`, but in a temporary directory, where no parent directory is the checkout. */
  createOutside(name: string, commit: string): Promise<string>;
  /** False if its writer has removed or redirected its `.git`, so that git would find another repository. */
  isLinked(name: string): Promise<boolean>;
  remove(name: string): Promise<void>;
  /** Removes all others, in whichever checkout they were made. */
  keepOnly(names: string[]): Promise<void>;
  /** Where a branch is checked out, if it is. */
  holderOf(branch: string): Promise<string | undefined>;
}

export function runWorktrees(repository: RunRepository, runId: string): Worktrees {
  const place = join(".threadkeep", "runs", runId);
  const home = join(repository.root, place);
  const main = mainCheckoutOf(repository);
  const outside = new Map<string, string>();
  const pathOf = (name: string) => outside.get(name) ?? join(home, name);
  const isOutside = (path: string) =>
    basename(dirname(path)) === runId && basename(dirname(dirname(path))).startsWith(OUTSIDE_PREFIX);
  // This run's own calls queue here, so that they do not all poll for the lock.
  const inOrder = oneAtATime();
  const locked = <Result>(job: () => Promise<Result>) => inOrder(() => withWorktreeLock(main.commonDir, job));

  const list = () => locked(() => listWorktrees({ cwd: repository.root }));

  /** A project could put a symbolic link there, and we would delete its target. */
  async function refuseLinks(): Promise<void> {
    for (const path of [dirname(dirname(home)), dirname(home), home]) {
      if ((await realpath(path).catch(() => path)) === path) continue;
      throw new ThreadkeepError("not_ready", `${path} is a symbolic link, and a run's work trees go there.`, {
        hint: "Remove the link.",
      });
    }
  }

  /** The files go first, since git refuses a work tree whose `.git` an agent has damaged. */
  async function discard(path: string): Promise<void> {
    await removeFiles(path);
    await locked(() => askGit(["worktree", "remove", "--force", "--force", path], { cwd: repository.root }));
    if (isOutside(path)) await removeFiles(dirname(dirname(path)));
    outside.delete(basename(path));
  }

  /** A copy of a repository still lists the original's work trees, and must leave them alone. */
  async function isAnothers(path: string): Promise<boolean> {
    const gitDir = await gitDirOf(path);
    return (
      gitDir !== undefined && basename(dirname(gitDir)) === "worktrees" && !isWithin(gitDir, main.commonDir)
    );
  }

  async function checkOut(path: string, commit: string): Promise<string> {
    const flags = ["--quiet", "--force", "--force", "--detach", "--no-checkout"];
    await locked(() => repository.git("worktree", "add", ...flags, path, commit));
    const fill = ["read-tree", "--reset", "-u", "--no-recurse-submodules", commit];
    await git(["-c", "core.sparseCheckout=false", ...fill], { cwd: path });
    await populateSubmodules(main, path);
    return path;
  }

  return {
    pathOf,
    async create(name, commit) {
      const path = pathOf(name);
      await refuseLinks();
      await removeFiles(path);
      await mkdir(home, { recursive: true });
      await writeFile(join(home, ".gitignore"), "*\n");
      return checkOut(path, commit);
    },
    async createOutside(name, commit) {
      const usual = await realpath(tmpdir());
      const temporary = isWithin(usual, repository.root) ? await realpath("/tmp") : usual;
      outside.set(name, join(await mkdtemp(join(temporary, OUTSIDE_PREFIX)), runId, name));
      return checkOut(pathOf(name), commit);
    },
    isLinked: (name) => relinkWorktree(main, pathOf(name)),
    remove: (name) => discard(pathOf(name)),
    async keepOnly(names) {
      await refuseLinks();
      const present = (await readdir(home).catch(() => []))
        .filter((name) => name !== ".gitignore")
        .map(pathOf);
      for (const path of present) if (await isRealDirectory(path)) await relinkWorktree(main, path);
      const known: string[] = [];
      for (const { path } of await list()) {
        const isOfRun = dirname(path).endsWith(sep + place) || isOutside(path);
        if (isOfRun && !(await isAnothers(path))) known.push(path);
      }
      for (const path of new Set([...known, ...present]))
        if (dirname(path) !== home || !names.includes(basename(path))) await discard(path);
      if (present.some((path) => names.includes(basename(path)))) return;
      await removeFiles(home);
      for (const dir of [dirname(home), dirname(dirname(home))]) await rmdir(dir).catch(() => {});
    },
    holderOf: async (branch) =>
      (await list()).find(({ fields }) => fields.includes(`branch refs/heads/${branch}`))?.path,
  };
}

/** An agent of a controller that was killed may still be writing, for a moment. */
const removeFiles = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 8 });

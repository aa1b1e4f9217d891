import { join, resolve } from "node:path";
import { ThreadkeepError } from "@threadkeep/contract";
import { createObjectReader } from "@threadkeep/internal/git/object-reader";
import { type GitOptions, type GitResult, runGit } from "@threadkeep/internal/git/run";

const CONFIG = [
  // Git syncs neither loose objects nor refs unless it is told to.
  "core.fsync=objects,pack-metadata,reference",
  "core.fsyncMethod=fsync",
  // A reflog would keep what was removed.
  "core.logAllRefUpdates=false",
  // Another git holds a lock through its sync, which can outlast the default of 100 ms.
  "core.filesRefLockTimeout=1000",
  // In a reftable, the writers of all refs wait for one lock.
  "reftable.lockTimeout=10000",
].flatMap((setting) => ["-c", setting]);

export type RunOptions = Partial<GitOptions>;
export type StoreRepository = ReturnType<typeof openRepository>;
export type RepositoryPaths = Awaited<ReturnType<typeof locateRepository>>;

/** Finds the git directory that all worktrees of a repository share. */
export async function locateRepository(directory: string) {
  const cwd = resolve(directory);
  const args = ["rev-parse", "--show-object-format", "--path-format=absolute", "--git-common-dir"];
  const { code, stdout, stderr } = await runGit(args, { cwd });
  const [, objectFormat, gitDir] = /^(\w+)\n(.+)\n$/s.exec(stdout.toString()) ?? [];
  if (code !== 0 || !objectFormat || !gitDir) {
    throw new ThreadkeepError("invalid", `The git store needs a repository at ${cwd}: ${stderr.trim()}`, {
      hint: "Run this inside a git repository, make one with `git init`, or use another store.",
    });
  }
  return { cwd, gitDir, objectFormat, stateDir: join(gitDir, "threadkeep-git") };
}

/** Runs git on the objects and refs of one git directory. */
export function openRepository(gitDir: string) {
  const place = { cwd: gitDir, env: { GIT_DIR: gitDir } };

  function run(args: string[], options: RunOptions = {}): Promise<GitResult> {
    return runGit([...CONFIG, ...args], { ...place, ...options, env: { ...place.env, ...options.env } });
  }

  async function output(args: string[], options?: RunOptions): Promise<string> {
    const { code, stdout, stderr } = await run(args, options);
    if (code === 0) return stdout.toString().trimEnd();
    const words = stderr.trim() || "it was killed.";
    throw new ThreadkeepError("storage_failed", `git ${args[0]} failed in ${gitDir}: ${words}`, {
      hint: "Check that directory's permissions and free space, then run the same command again.",
    });
  }

  return { gitDir, run, output, objects: createObjectReader(place) };
}

/** Parses lines of `OID REF`, as `for-each-ref` and `ls-remote` print them, into ids by ref. */
export function parseRefs(text: string): Map<string, string> {
  return new Map([...text.matchAll(/^([0-9a-f]+)\s(\S+)$/gm)].map(([, oid = "", ref = ""]) => [ref, oid]));
}

export async function listRefs(repository: StoreRepository, prefix: string): Promise<Map<string, string>> {
  return parseRefs(await repository.output(["for-each-ref", "--format=%(objectname) %(refname)", prefix]));
}

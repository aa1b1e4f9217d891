import { mkdir, readdir, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { ownIdentityEnv } from "@threadkeep/internal/git/environment";
import { gitDirOf, isRealDirectory } from "@threadkeep/internal/git/git-link";
import { askGit, DURABLY, git, runGit } from "@threadkeep/internal/git/run";
import {
  listGitlinks,
  NO_TRANSPORT,
  objectFormatOf,
  submoduleSource,
} from "@threadkeep/internal/git/submodule-source";
import { PLAIN_PATHSPECS } from "./changes.ts";
import { mainCheckoutOf, type RunRepository } from "./repository.ts";
import { isSubmoduleChanged } from "./submodules.ts";

const PLAIN = ["core.sparseCheckout", "core.splitIndex", "core.ignoreStat"].flatMap((name) => [
  "-c",
  `${name}=false`,
]);

type Env = Record<string, string | undefined>;
type Refusal = { refusal: string };

/**
 * Writes a work tree's files as a git tree, or returns the reason why it cannot. The work tree's index,
 * HEAD and config are not used, since the writer may have tampered with them. A submodule's changes
 * become a commit in the checkout's own copy of that submodule, and the tree names that commit.
 */
export async function treeOf(
  repository: RunRepository,
  { dir: top, base, runId, message }: { dir: string; base: string; runId: string; message: string },
): Promise<{ tree: string } | Refusal> {
  const scratch = `${top}.index`;
  let names = 0;
  const scratchPath = () => join(scratch, String(names++));

  async function writeTree(prefix: string, commit: string, place: Env): Promise<{ tree: string } | Refusal> {
    const dir = join(top, prefix);
    const env = { ...PLAIN_PATHSPECS, ...place, GIT_WORK_TREE: dir, GIT_INDEX_FILE: scratchPath() };
    const options = { cwd: dir, env };
    await git([...PLAIN, "read-tree", commit], options);
    // Git would run inside a submodule, under a config that the writer could have planted.
    const submodules = await listGitlinks(options);
    const excluded = submodules.map(({ path }) => `:(exclude,literal)${path}`);
    const added = await runGit([...PLAIN, ...DURABLY, "add", "--all", "--", ".", ...excluded], options);
    if (added.code !== 0) return { refusal: added.stderr.trim().slice(-2000) };
    for (const { commit: before, path } of submodules) {
      const after = await commitSubmodule(posix.join(prefix, path), before);
      if (typeof after !== "string") return after;
      if (after !== before)
        await git([...PLAIN, "update-index", "--cacheinfo", "160000", after, path], options);
    }
    return { tree: await git([...PLAIN, ...DURABLY, "write-tree"], options) };
  }

  async function commitSubmodule(path: string, before: string): Promise<string | Refusal> {
    const dir = join(top, path);
    if ((await readdir(dir).catch(() => [])).length === 0) return before;
    const refuse = (why: string) => ({ refusal: `${JSON.stringify(path)} is a submodule, ${why}` });
    if (!(await isRealDirectory(dir))) return refuse("and a symbolic link has taken its place.");

    const source = await submoduleSource(mainCheckoutOf(repository), path);
    const place = source && (await borrowObjects(source, scratchPath(), before));
    const read = (commit: string) =>
      place ? askGit(["cat-file", "commit", commit], { cwd: dir, env: place }) : undefined;
    if (!place || !(await read(before))) {
      const changed = await isSubmoduleChanged(repository.commonDir, {
        dir,
        commit: before,
        index: scratchPath(),
      });
      const wayOut = "Run `git submodule update --init --recursive` in the checkout first.";
      return changed ? refuse(`and the checkout has no copy of it to keep changes in. ${wayOut}`) : before;
    }

    // A writer that moved the submodule to another of its commits means that commit, not a copy of its files.
    const head = await headOf(dir);
    const parent = head && (await read(head)) ? head : before;
    const written = await writeTree(path, parent, place);
    if ("refusal" in written) return written;
    const text = (await read(parent)) ?? "";
    if (text.startsWith(`tree ${written.tree}\n`)) return parent;

    const seconds = Number(/^committer .* (\d+) \S+$/m.exec(text)?.[1] ?? 0) + 1;
    const args = [
      "-c",
      "i18n.commitEncoding=UTF-8",
      ...DURABLY,
      "commit-tree",
      "--no-gpg-sign",
      "-p",
      parent,
    ];
    const commit = await git([...args, written.tree], {
      cwd: dir,
      env: { ...place, ...ownIdentityEnv(seconds) },
      input: message.replaceAll("\0", ""),
    });
    // Nothing else in the submodule refers to the commit, so `git gc` would delete it.
    await git([...DURABLY, "update-ref", "--no-deref", `refs/threadkeep-run/${runId}/${commit}`, commit], {
      cwd: source,
      env: { ...NO_TRANSPORT, GIT_DIR: source },
    });
    return commit;
  }

  await rm(scratch, { recursive: true, force: true });
  await mkdir(scratch);
  try {
    return await writeTree("", base, { GIT_DIR: repository.commonDir });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** An environment in which git reads and writes a repository's objects, and sees none of its config. */
async function borrowObjects(source: string, gitDir: string, commit: string): Promise<Env> {
  await mkdir(gitDir);
  await git(["init", "--bare", "--template=", `--object-format=${objectFormatOf(commit)}`], { cwd: gitDir });
  await git(["config", "lfs.storage", join(source, "lfs")], { cwd: gitDir, env: { GIT_DIR: gitDir } });
  return { GIT_DIR: gitDir, GIT_OBJECT_DIRECTORY: join(source, "objects") };
}

async function headOf(dir: string): Promise<string | undefined> {
  const gitDir = await gitDirOf(dir);
  const env = { ...NO_TRANSPORT, GIT_DIR: gitDir };
  return gitDir && askGit(["rev-parse", "--quiet", "--verify", "HEAD"], { cwd: dir, env });
}

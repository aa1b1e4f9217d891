import { realpath } from "node:fs/promises";
import { mergeCommits } from "@threadkeep/internal/git/branches";
import { ownIdentityEnv } from "@threadkeep/internal/git/environment";
import { askGit, DURABLY, git, runGit } from "@threadkeep/internal/git/run";

/** A repository's objects and refs. Nothing here reads or writes the checkout's files or its index. */
export interface RunRepository {
  root: string;
  commonDir: string;
  git(...args: string[]): Promise<string>;
  /** Undefined if there is no such commit here. */
  resolve(name: string): Promise<string | undefined>;
  /** False too if either is not here. */
  contains(commit: string, ancestor: string): Promise<boolean>;
  /** The same tree, parents and message always give the same commit. */
  commit(tree: string, parents: string[], message: string): Promise<string>;
  merge(onto: string, commit: string, message: string): Promise<{ commit: string } | { conflicts: string[] }>;
}

export const mainCheckoutOf = ({ root, commonDir }: RunRepository) => ({ top: root, commonDir });

export async function openRepository(checkout: string): Promise<RunRepository> {
  const cwd = await realpath(checkout);
  const run = (...args: string[]) => git(args, { cwd });

  async function contains(commit: string, ancestor: string): Promise<boolean> {
    return (await runGit(["merge-base", "--is-ancestor", ancestor, commit], { cwd })).code === 0;
  }

  async function commit(tree: string, parents: string[], message: string): Promise<string> {
    const times = await run("rev-list", "--no-walk", "--timestamp", ...parents, "--");
    const env = ownIdentityEnv(Math.max(...times.split("\n").map((line) => Number.parseInt(line, 10))) + 1);
    const args = [
      ...DURABLY,
      "commit-tree",
      "--no-gpg-sign",
      ...parents.flatMap((parent) => ["-p", parent]),
      tree,
    ];
    return git(["-c", "i18n.commitEncoding=UTF-8", ...args], {
      cwd,
      env,
      input: message.replaceAll("\0", ""),
    });
  }

  return {
    root: cwd,
    commonDir: await run("rev-parse", "--path-format=absolute", "--git-common-dir"),
    git: run,
    resolve: (name) => askGit(["rev-parse", "--quiet", "--verify", `${name}^{commit}`], { cwd }),
    contains,
    commit,
    async merge(onto, other, message) {
      if (await contains(other, onto)) return { commit: other };
      const merged = await mergeCommits({ cwd }, onto, other);
      return "tree" in merged ? { commit: await commit(merged.tree, [onto, other], message) } : merged;
    },
  };
}

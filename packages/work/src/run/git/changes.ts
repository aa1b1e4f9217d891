import { posix } from "node:path";
import { ThreadkeepError } from "@threadkeep/contract";
import { git, runGit } from "@threadkeep/internal/git/run";
import { type TreePair, withSubmodulesFlattened } from "./flatten.ts";
import type { RunRepository } from "./repository.ts";

const SUBMODULE = "160000";
const SYMLINK = "120000";
const NAMED_AT_MOST = 20;

/** The user's environment must not change what a pattern means. */
export const PLAIN_PATHSPECS = Object.fromEntries(
  ["LITERAL", "GLOB", "NOGLOB", "ICASE"].map((mode) => [`GIT_${mode}_PATHSPECS`, undefined]),
);

/** Describes a commit's changes outside its allowed paths. Both names of a renamed file count. */
export function findPathViolation(
  repository: RunRepository,
  change: { base: string; commit: string; paths?: string[] },
): Promise<string | undefined> {
  return withSubmodulesFlattened(repository, change, (comparison) => violationIn(comparison, change.paths));
}

async function violationIn({ sides, options }: TreePair, paths?: string[]): Promise<string | undefined> {
  async function changed(patterns: string[]): Promise<{ mode?: string; blob: string; path: string }[]> {
    const args = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", ...sides, "--"];
    const raw = await git([...args, ...patterns], {
      ...options,
      env: { ...options.env, ...PLAIN_PATHSPECS },
    });
    return [...raw.matchAll(/:\d+ (\d+) \w+ (\w+) \w+\0([^\0]*)\0/g)].map(
      ([, mode, blob = "", path = ""]) => ({ mode, blob, path }),
    );
  }

  const all = await changed([]);
  const nested = all.filter(({ mode }) => mode === SUBMODULE).map(({ path }) => path);
  if (nested.length > 0)
    return `These are git repositories of their own, so their files cannot be committed:\n${listPaths(nested)}`;
  if (!paths || all.length === 0) return undefined;

  const outside = await changed([".", ...paths.flatMap(withContents).map((it) => `:(exclude,glob)${it}`)]);
  if (outside.length > 0) {
    const allowed = paths.join(", ") || "none";
    return `These changes are outside the allowed paths (${allowed}):\n${listPaths(outside.map(({ path }) => path))}`;
  }
  const leadingOut: string[] = [];
  for (const { blob, path } of all.filter(({ mode }) => mode === SYMLINK)) {
    const target = await git(["cat-file", "blob", blob], options);
    const reached = posix.join(posix.dirname(path), target);
    if (posix.isAbsolute(target) || /(^\.\.|^\.git)(\/|$)/i.test(reached)) leadingOut.push(path);
  }
  return leadingOut.length > 0 ? `These links lead out of the project:\n${listPaths(leadingOut)}` : undefined;
}

/** A pattern that ends in a plain name or a slash may be a directory's, and then covers all that is in it. */
function withContents(pattern: string): string[] {
  if (pattern.endsWith("/")) return [`${pattern}**`];
  return /[*?[][^/]*$/.test(pattern) ? [pattern] : [pattern, `${pattern}/**`];
}

export function listPaths(paths: string[]): string {
  const named = paths.slice(0, NAMED_AT_MOST).map((path) => `- ${JSON.stringify(path)}`);
  const more = paths.length - named.length;
  return [...named, ...(more > 0 ? [`- and ${more} more`] : [])].join("\n");
}

/** A patch, which no config or attribute changes. Past `maxBytes` it is cut, and says so. */
export async function patchOf(repository: RunRepository, base: string, commit: string, maxBytes: number) {
  const args = ["diff-tree", "-r", "--patch-with-stat", "--find-renames", "--no-ext-diff", "--no-textconv"];
  const { stdout, stopped, code, stderr } = await withSubmodulesFlattened(
    repository,
    { base, commit },
    ({ sides, options }) => runGit([...args, ...sides], { ...options, maxBytes }),
  );
  if (code !== 0 && !stopped)
    throw new ThreadkeepError("storage_failed", `git diff-tree failed: ${stderr.trim()}`);
  return { patch: stdout.toString(), cut: stopped !== undefined };
}

import { runGit } from "@threadkeep/internal/git/run";
import type { RunRepository } from "./repository.ts";

const splitNul = (text: string) => text.split("\0").filter(Boolean);

/**
 * The checkout's ignored files that a work tree was given, such as `.env`, and that are now in its tree.
 * That happens when a writer changes `.gitignore`.
 */
export async function findCommittedCopies(
  { git, root }: RunRepository,
  { base, tree, patterns = [] }: { base: string; tree: string; patterns?: string[] },
): Promise<string[]> {
  if (patterns.length === 0) return [];
  const excludes = patterns.map((pattern) => `--exclude=${pattern}`);
  const matching = new Set(splitNul(await git("ls-files", "-z", "--others", "--ignored", ...excludes)));
  const added = splitNul(await git("diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", base, tree));
  const input = added.flatMap((path) => (matching.has(path) ? `${path}\0` : [])).join("");
  return splitNul((await runGit(["check-ignore", "-z", "--stdin"], { cwd: root, input })).stdout.toString());
}

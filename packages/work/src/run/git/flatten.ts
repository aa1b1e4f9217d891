import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { type GitOptions, git } from "@threadkeep/internal/git/run";
import { submoduleSource } from "@threadkeep/internal/git/submodule-source";
import { mainCheckoutOf, type RunRepository } from "./repository.ts";

/** Two commits or trees to compare, and where git finds their objects. */
export interface TreePair {
  sides: string[];
  options: GitOptions;
}

/**
 * Compares two commits as if each changed submodule were a plain directory, so that the check of paths
 * and the reviewer see the files in it. The trees made for that are temporary.
 */
export async function withSubmodulesFlattened<Result>(
  repository: RunRepository,
  { base, commit }: { base: string; commit: string },
  compare: (comparison: TreePair) => Promise<Result>,
): Promise<Result> {
  const cwd = repository.root;
  const objects = [join(repository.commonDir, "objects")];
  let comparison: TreePair = { sides: [base, commit], options: { cwd } };
  let scratch: string | undefined;
  try {
    // Each round opens one level of nested submodules.
    for (;;) {
      const moved: MovedSubmodule[] = [];
      for (const submodule of await movedSubmodules(comparison)) {
        const source = await submoduleSource(mainCheckoutOf(repository), submodule.path);
        if (!source) continue;
        objects.push(join(source, "objects"));
        moved.push(submodule);
      }
      if (moved.length === 0) return await compare(comparison);

      scratch ??= await mkdtemp(join(tmpdir(), "threadkeep-trees-"));
      const env = {
        GIT_INDEX_FILE: join(scratch, "index"),
        GIT_OBJECT_DIRECTORY: scratch,
        GIT_ALTERNATE_OBJECT_DIRECTORIES: objects.map((path) => JSON.stringify(path)).join(delimiter),
      };
      const run = (...args: string[]) =>
        git(["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", ...args], { cwd, env });
      const sides = [];
      for (const [side, tree] of comparison.sides.entries()) {
        await run("read-tree", tree);
        for (const { path, commits } of moved) {
          await run("update-index", "--force-remove", "--", path);
          await run("read-tree", "-i", `--prefix=${path}/`, commits[side] as string);
        }
        sides.push(await run("write-tree", "--missing-ok"));
      }
      comparison = { sides, options: { cwd, env } };
    }
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }
}

interface MovedSubmodule {
  path: string;
  /** One for each side. */
  commits: string[];
}

async function movedSubmodules({ sides, options }: TreePair): Promise<MovedSubmodule[]> {
  const raw = await git(
    ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", ...sides, "--"],
    options,
  );
  return [...raw.matchAll(/:(\d+ \d+) (\w+ \w+) \w+\0([^\0]*)\0/g)].flatMap(
    ([, modes, commits = "", path = ""]) =>
      modes === "160000 160000" ? { path, commits: commits.split(" ") } : [],
  );
}

import { askGit } from "./run.ts";

/** Whether two files, or two directories, hold just the same. No setting of git's has a say. */
export async function haveSameContent(first: string, second: string, cwd: string): Promise<boolean> {
  const compare = ["diff", "--no-index", "--no-ext-diff", "--no-textconv", "--quiet", "--", first, second];
  return (await askGit(compare, { cwd })) !== undefined;
}

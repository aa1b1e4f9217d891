import { hash } from "node:crypto";
import { join } from "node:path";

const NAME_CHARS = 48;

/** How the name of each work tree's branch begins. */
export const WORKTREE_BRANCHES = "threadkeep-work/";

export const worktreesDirectory = (checkout: string): string => join(checkout, ".threadkeep", "worktrees");

/** Where a conversation's own work tree is. A long id is shortened, since a ref's name becomes a path. */
export function worktreePlace(checkout: string, id: string): { name: string; path: string; branch: string } {
  const name =
    id.length <= NAME_CHARS ? id : `${id.slice(0, NAME_CHARS - 13)}-${hash("sha256", id).slice(0, 12)}`;
  return { name, path: join(worktreesDirectory(checkout), name), branch: WORKTREE_BRANCHES + name };
}

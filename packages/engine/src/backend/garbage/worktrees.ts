// The work trees of conversations that are gone.

import { type Garbage, idSchema } from "@threadkeep/contract";
import type { RemovalContext } from "../removal.ts";
import { unlessInUse } from "./unless-in-use.ts";

export const WORKTREE_IN_USE =
  "Its work tree is in use, or has changes that are not landed or files that cannot be made again.";

export async function* collectWorktrees(
  { store, files }: RemovalContext,
  ids: string[],
  dryRun: boolean,
): AsyncGenerator<Garbage> {
  const history = await files.history();

  async function collect(id: string): Promise<Garbage | undefined> {
    const owner = { log: { id }, landings: [] };
    // It may have been begun since the list was read.
    if (await store.read(id, { limit: 1, maxBytes: 1 })) return undefined;
    const found = await history.findWorktree(owner);
    if (!found) return undefined;
    const item = { kind: "worktree" as const, name: found.path, bytes: found.bytes };
    return (await history.removeWorktree(owner, { dryRun })) ? item : { ...item, kept: WORKTREE_IN_USE };
  }

  for (const { path, bytes } of await history.collectScratch({ dryRun }))
    yield { kind: "worktree", name: path, bytes };
  for (const id of await history.findStrayWorktrees(ids)) {
    if (idSchema.safeParse(id).data !== id) continue;
    const item = await unlessInUse(store, id, { dryRun }, () => collect(id));
    if (item) yield item;
  }
}

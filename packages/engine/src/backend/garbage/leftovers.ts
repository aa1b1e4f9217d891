// What this machine still holds for conversations that are gone.
import { type Garbage, idSchema, ignoreCodes } from "@threadkeep/contract";
import { tryParseJson } from "@threadkeep/internal/text/try-parse-json";
import * as z from "zod";
import { withLease } from "../bulk.ts";
import { nonceOf, REMOVED_RECORDS, type RemovalContext } from "../removal.ts";

export const WORKTREE_IN_USE =
  "Its work tree is in use, or has changes that are not landed or files that cannot be made again.";
/** How long other machines have to learn of a removal. */
const REMOVALS_KEPT_MS = 365 * 86_400_000;

const removalSchema = z.object({ id: idSchema, nonce: z.string(), at: z.number() });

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
    const item = await (dryRun ? collect(id) : withLease(store, id, () => collect(id))).catch(
      ignoreCodes("busy", "corrupt"),
    );
    if (item) yield item;
  }
}

/** All stores share those directories, so only a record of the removal shows that one is unused. */
export async function* collectLocalData(
  { store, files, clock }: RemovalContext,
  dryRun: boolean,
): AsyncGenerator<Garbage> {
  for (const { key, value } of await store.records.list(REMOVED_RECORDS)) {
    const removal = removalSchema.safeParse(tryParseJson(value)).data;
    if (!removal) continue;
    const { id, nonce, at } = removal;
    const bytes = await files.sizeOf(nonce);
    if (bytes === undefined) {
      if (!dryRun && at < clock.now() - REMOVALS_KEPT_MS) await store.records.delete(REMOVED_RECORDS, key);
      continue;
    }
    // It may have been imported again, or its removal may have been killed.
    const free = async () => {
      if ((await nonceOf(store, id)) === nonce) return false;
      if (!dryRun) files.remove(nonce);
      return true;
    };
    if (await (dryRun ? free() : withLease(store, id, free)).catch(ignoreCodes("busy", "corrupt")))
      yield { kind: "local-data", name: id, bytes };
  }
}

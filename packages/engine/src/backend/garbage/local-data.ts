// The sandbox homes and private files of conversations that were removed on another machine.

import { type Garbage, idSchema } from "@threadkeep/contract";
import { tryParseJson } from "@threadkeep/internal/text/try-parse-json";
import * as z from "zod";
import { nonceOf, REMOVED_RECORDS, type RemovalContext } from "../removal.ts";
import { unlessInUse } from "./unless-in-use.ts";

/** How long other machines have to learn of a removal. */
const REMOVALS_KEPT_MS = 365 * 86_400_000;

const removalSchema = z.object({ id: idSchema, nonce: z.string(), at: z.number() });

/** Other stores keep their data in the same place, so only what a record of removal names is deleted. */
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
    if (await unlessInUse(store, id, { dryRun }, free)) yield { kind: "local-data", name: id, bytes };
  }
}

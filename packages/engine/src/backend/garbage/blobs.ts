import { type Garbage, ignoreCodes, type Store } from "@threadkeep/contract";
import { scan } from "../../log/scan.ts";
import type { RemovalContext } from "../removal.ts";
import { withLease } from "../with-lease.ts";

type Blob = { name: string; bytes: number };

/** Attachments that were written for a checkpoint which never reached the log, or whose log is gone. */
export async function* collectBlobs(
  { store, logs }: RemovalContext,
  { except, dryRun }: { except: Set<string>; dryRun: boolean },
): AsyncGenerator<Garbage> {
  const inventory = store.attachments?.inventory;
  if (!inventory) return;

  const collect = async (id: string): Promise<Blob[]> => {
    if (await store.isLeased(id)) return [];
    const candidates = await unreferenced(store, id, await inventory.list(id));
    if (candidates.length === 0) return [];
    // A runner that has lost its lease, and not noticed, can still write to a turn that is running.
    if ((await logs.open(id).current())?.turns[0]?.phase === "running") return [];
    if (dryRun) return candidates;
    // A runner writes an attachment before its event, and holds the lease for both. So check again under it.
    return withLease(store, id, async () => {
      const blobs = await unreferenced(store, id, candidates);
      await inventory.delete(
        id,
        blobs.map(({ name }) => name),
      );
      return blobs;
    });
  };

  for (const id of await inventory.owners()) {
    if (except.has(id)) continue;
    // Someone may remove it while its log is read.
    const blobs = await collect(id).catch(ignoreCodes("busy", "corrupt", "not_found"));
    if (blobs?.length)
      yield { kind: "blobs", name: id, bytes: blobs.reduce((sum, { bytes }) => sum + bytes, 0) };
  }
}

/** It searches each line's text for hashes, so that an event of a newer release keeps its attachments too. */
async function unreferenced(store: Store, id: string, blobs: Blob[]): Promise<Blob[]> {
  const left = new Map(blobs.map((blob) => [blob.name, blob]));
  if (left.size === 0 || !(await store.read(id, { limit: 1, maxBytes: 1 }))) return blobs;
  for await (const entries of scan(store, id)) {
    for (const { line } of entries)
      for (const [name] of line.matchAll(/\b[0-9a-f]{64}\b/g)) left.delete(name);
    if (left.size === 0) break;
  }
  return [...left.values()];
}

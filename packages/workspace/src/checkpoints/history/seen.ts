// Which checkpoints a checkout has had.
import { type Checkpoint, type FileVersion, isOwnWork } from "@threadkeep/contract";
import type { TrackedCheckout } from "../checkout.ts";
import { MAX_DELTA_DEPTH } from "../content/packs.ts";
import type { CheckoutState } from "../files/private-area.ts";
import { historiesOf, type PrivateLookup } from "./file-history.ts";

export const recordsOf =
  ({ records, key }: TrackedCheckout): PrivateLookup =>
  (checkpoint) => {
    const record = isOwnWork(checkpoint) ? records.get(checkpoint.id) : undefined;
    return record?.checkout === key ? record : undefined;
  };

/** The checkpoints that were taken elsewhere since this checkout was last used. Its own are taken in on the way. */
export async function findUnseen(checkout: TrackedCheckout): Promise<Checkpoint[]> {
  const { log, state, key } = checkout;
  const later = log.lastSeq > state.seq ? await log.read(state.seq) : [];
  const unseen = later.splice(later.findLastIndex((checkpoint) => checkpoint.checkout === key) + 1);
  await markSeen(checkout, later, { withPrivate: true });
  state.head = later.findLast(({ git }) => git)?.git?.head ?? state.head;
  return unseen;
}

/** Notes that the checkout has had these checkpoints. Where its files differ, the next scan finds out. */
export async function markSeen(
  checkout: TrackedCheckout,
  checkpoints: Checkpoint[],
  { withPrivate }: { withPrivate: boolean },
): Promise<void> {
  const { state, copies, readFile } = checkout;
  for (const [path, steps] of historiesOf(checkpoints)) {
    const entry = state.entries.get(path);
    const version = steps.at(-1)?.after;
    const file = version && !copies.get(version.hash) ? await readFile(version) : null;
    copies.put(file);
    // After a plain import the store lacks the pack, so this content must be stored anew if it comes again.
    if (!file || file.bytes) noteLocation(state.stored, version);
    if (entry?.withheld && entry.withheld !== "untracked" && !withPrivate) entry.logged = version;
    else if (version === undefined) state.entries.delete(path);
    else state.entries.set(path, { version, own: entry?.own || steps.some(isOwnWork) || undefined });
  }
  for (const checkpoint of checkpoints) {
    const inLog = new Set(checkpoint.files.map(({ path }) => path));
    for (const { path, after } of recordsOf(checkout)(checkpoint)?.files ?? []) {
      const entry = state.entries.get(path);
      if (inLog.has(path) && !entry?.withheld) continue;
      const withheld =
        entry?.withheld ?? checkpoint.withheld?.find((it) => it.path === path)?.reason ?? "untracked";
      state.entries.set(path, { ...entry, version: after, signature: undefined, withheld });
      copies.put(await readFile(after));
    }
    state.seq = Math.max(state.seq, checkpoint.seq);
    if (!checkpoint.git) continue;
    state.git = { ...checkpoint.git, bundle: undefined };
    if (checkpoint.git.bundle)
      state.bundled.push(checkpoint.git.head, ...Object.values(checkpoint.git.refs ?? {}));
  }
}

/** Its depth is not known, so the next change to it is stored whole. */
export function noteLocation(stored: CheckoutState["stored"], version: FileVersion | null | undefined): void {
  if (version?.attachment && !stored.has(version.hash))
    stored.set(version.hash, { pack: version.attachment, depth: MAX_DELTA_DEPTH });
}

import type { LogEntry, Store } from "@threadkeep/contract";
import { apply } from "../core/apply.ts";
import type { State } from "../core/state.ts";
import { summarize } from "../core/summary.ts";
import { createSnapshots } from "../log/snapshots.ts";

const WRITE_CHARS = 4 * 1024 * 1024;

/**
 * Writes a whole log, where the store has none of it or a prefix. An interrupted write leaves a
 * prefix, so the same call finishes it.
 */
export async function writeLog(
  store: Store,
  id: string,
  entries: AsyncIterable<LogEntry> | LogEntry[],
  differs: () => Error,
) {
  const existing = (await store.read(id, { from: "end", limit: 1, maxBytes: 1 }))?.head;
  const snapshots = createSnapshots(store, id);
  let after = existing ?? null;
  let state: State | undefined;
  let batch: LogEntry[] = [];
  let size = 0;

  async function flush(): Promise<void> {
    if (!state || batch.length === 0) return;
    if (!(await store.append(id, { after, entries: batch, summary: summarize(state) }))) throw differs();
    snapshots.grow(size);
    after = state.head;
    batch = [];
    size = 0;
  }

  for await (const entry of entries) {
    state = apply(state, entry.event);
    if (existing && state.head.seq <= existing.seq) {
      if (state.head.seq === existing.seq && state.head.hash !== existing.hash) throw differs();
      continue;
    }
    batch.push(entry);
    size += entry.line.length;
    if (size >= WRITE_CHARS) await flush();
  }
  if (!state || state.head.seq < (existing?.seq ?? 0)) throw differs();
  await flush();
  snapshots.offer(state);
  await snapshots.settled();
  return { state, written: state.head.seq - (existing?.seq ?? 0) };
}

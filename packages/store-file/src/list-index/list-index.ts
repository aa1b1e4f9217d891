import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Listed } from "@threadkeep/contract";
import { writeDurably } from "@threadkeep/internal/fs/durable-write";
import { isLocked, tryLock } from "@threadkeep/internal/fs/file-lock";
import { unlessErrno } from "@threadkeep/internal/fs/system-error";
import type { Layout } from "../layout.ts";
import { identityOf } from "../stamp.ts";
import { marksOf } from "./marks.ts";
import { seenEntries } from "./seen-entries.ts";
import { encodeRows, openRows, type Row, type SortedRows } from "./sorted-rows.ts";

const ROWS_BETWEEN_YIELDS = 500;

/** The index at one moment: sorted rows, and the ids whose logs must be asked instead. */
export interface IndexView {
  rows: SortedRows;
  marked: Set<string>;
}

/** A cache that spares a list from reading every conversation of a large store. */
export function createListIndex(layout: Layout, rowOf: (id: string) => Listed | undefined) {
  const path = join(layout.listIndex, "rows");
  const marks = marksOf(layout);
  const seen = seenEntries(layout);

  /** Undefined if there is no index to go by. The caller closes its rows. */
  function open(): IndexView | undefined {
    if (!existsSync(path)) return undefined;
    layout.refuseLinks(layout.listIndex);
    for (;;) {
      const of = seen.areKnown() ? identityOf(layout.conversations) : undefined;
      const rows = of && openRows(path, of);
      if (!rows) return undefined;
      const marked = marks.unmerged();
      if (rows.isCurrent()) return { rows, marked };
      rows.close();
    }
  }

  /**
   * Rows for the conversations that have a current summary. The others stay marked, so lists read their
   * logs.
   */
  async function settle(ids: Iterable<string>): Promise<Row[]> {
    const rows: Row[] = [];
    const unsettled: string[] = [];
    let count = 0;
    for (const id of ids) {
      // A writer that holds the lock may have left its mark but not appended yet, so keep the mark.
      const isBusy = await isLocked(layout.lock(id)).catch(() => true);
      const summary = isBusy ? undefined : rowOf(id)?.summary;
      if (summary) rows.push({ id, updatedAt: summary.updatedAt, status: summary.status });
      else if (existsSync(layout.conversation(id))) unsettled.push(id);
      if (++count % ROWS_BETWEEN_YIELDS === 0) await yieldToOthers();
    }
    await marks.add(unsettled);
    return rows;
  }

  /** Merges the marks into the rows, or makes those anew. It does nothing while another process does that. */
  async function update(): Promise<void> {
    layout.refuseLinks(layout.listIndex);
    unlessErrno(["EEXIST"], () => mkdirSync(layout.listIndex, { mode: 0o700 }));
    const lock = await tryLock(join(layout.listIndex, "lock"));
    if (!lock) return;
    try {
      const of = identityOf(layout.conversations);
      if (!of) return;
      const file = openRows(path, of);
      const before = file?.all() ?? [];
      file?.close();
      const due = new Set(marks.beginMerge());
      const listedAt = file && seen.areKnown() ? undefined : seen.now();
      if (listedAt) for (const id of differing(layout.conversationIds(), before)) due.add(id);
      const rows = before.filter(({ id }) => !due.has(id)).concat(await settle(due));
      // If the index was deleted meanwhile, writers have left no marks.
      if (!lock.isHeld()) return;
      await writeDurably(path, encodeRows(of, rows), { temp: `${path}.tmp` });
      marks.endMerge();
      if (listedAt) seen.note(listedAt);
    } finally {
      lock.release();
    }
  }

  return { open, update, mark: marks.add };
}

/** The ids that have a directory or a row, but not both. */
function differing(ids: string[], rows: Row[]): Set<string> {
  const found = new Set(ids);
  for (const { id } of rows) if (!found.delete(id)) found.add(id);
  return found;
}

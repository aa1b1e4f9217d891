import { existsSync } from "node:fs";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Listed, ListQuery } from "@threadkeep/contract";
import { createReadBarrier } from "@threadkeep/internal/fs/read-barrier";
import { hasErrno } from "@threadkeep/internal/fs/system-error";
import { pageOf } from "@threadkeep/internal/store/listing";
import { isId, type Layout } from "./layout.ts";
import { createListIndex } from "./list-index/list-index.ts";
import { stampOf, statIfPresent } from "./stamp.ts";

const ROWS_BETWEEN_YIELDS = 500;
/** A store of this many conversations gets an index, and this many marks are merged into it. */
export const MOST_READ = 200;
const REMEMBERED_ROWS = 2000;

/** Implements `list`. The index only says where to look: every row is read from its conversation. */
export function createListing(layout: Layout, readRow: (id: string) => Listed) {
  /** Rows from earlier lists, so that an unchanged conversation costs only one `stat`. */
  const known = new Map<string, { stamp: string; row: Listed }>();
  const barrier = createReadBarrier();
  const index = createListIndex(layout, rowOf);
  let updating: Promise<void> | undefined;

  function rowOf(id: string): Listed | undefined {
    try {
      const stats = statIfPresent(layout.events(id));
      if (!stats) return undefined;
      const stamp = stampOf(stats);
      const before = known.get(id);
      if (before?.stamp === stamp) return before.row;
      const row = readRow(id);
      if (known.size >= REMEMBERED_ROWS) known.clear();
      if (row.summary) known.set(id, { stamp, row });
      return row;
    } catch (error) {
      if (hasErrno(error, "ENOENT")) return undefined;
      // List an unreadable conversation too, and go on with the others. Reading it reports the cause.
      return { id, updatedAt: new Date(0).toISOString() };
    }
  }

  async function rowsOf(ids: Iterable<string>, prefix = ""): Promise<Listed[]> {
    const rows: Listed[] = [];
    for (const id of ids) {
      if (!id.startsWith(prefix)) continue;
      const row = rowOf(id);
      // Another process may have removed the log and not synced yet. Make that durable before reporting it.
      if (!row) await barrier(layout.conversation(id));
      else if (rows.push(row) % ROWS_BETWEEN_YIELDS === 0) await yieldToOthers();
    }
    return rows;
  }

  /** A store that cannot be written is listed without an index. */
  function updateIndex(): Promise<void> {
    updating ??= index
      .update()
      .catch(() => {})
      .finally(() => (updating = undefined));
    return updating;
  }

  /** Rows that include the whole page, and perhaps more. Undefined if there is no index. */
  async function fromIndex(query: ListQuery): Promise<Listed[] | undefined> {
    const view = index.open();
    if (!view) return undefined;
    const { rows, marked } = view;
    const outdated: string[] = [];
    let page: Listed[];
    try {
      // Rows that turn out to be wrong may leave the page, so others are taken until it is full.
      for (;;) {
        const expected = rows.page(query, marked);
        page = expected.flatMap(({ id, updatedAt, status }) => {
          const row = isId(id) ? rowOf(id) : undefined;
          if (row?.updatedAt === updatedAt && row.summary?.status === status) return row;
          marked.add(id);
          outdated.push(id);
          return [];
        });
        if (page.length === expected.length) break;
      }
    } finally {
      rows.close();
    }
    await index.mark(outdated.filter(isId)).catch(() => {});
    const ids = [...marked].filter(isId);
    const fresh = await rowsOf(ids);
    if (ids.length >= MOST_READ && countSettled(ids, fresh) >= MOST_READ) await updateIndex();
    return page.concat(fresh);
  }

  /** A conversation with no summary keeps its mark, so it is no reason to merge. */
  function countSettled(ids: string[], rows: Listed[]): number {
    const removed = rows.length < ids.length ? ids.filter((id) => !existsSync(layout.conversation(id))) : [];
    return removed.length + rows.filter(({ summary }) => summary).length;
  }

  async function candidates(query: ListQuery): Promise<Listed[]> {
    const indexed = await fromIndex(query);
    if (indexed) return indexed;
    const ids = layout.conversationIds();
    if (ids.length < MOST_READ) return rowsOf(ids, query.prefix);
    await updateIndex();
    return (await fromIndex(query)) ?? rowsOf(layout.conversationIds(), query.prefix);
  }

  return async function list(query: ListQuery): Promise<Listed[]> {
    await yieldToOthers();
    return structuredClone(pageOf(await candidates(query), query));
  };
}

import {
  conversationSchema,
  conversationStatuses,
  type Listed,
  type ListQuery,
  SNAPSHOT_RECORDS,
} from "@threadkeep/contract";
import { tryParseJson } from "@threadkeep/internal/text/try-parse-json";
import * as z from "zod";
import { type Database, DURABLY } from "./database.ts";

const listRowSchema = z.object({ id: z.string(), updated_at: z.string(), summary: z.string() });
const headRowSchema = z.object({ head_seq: z.coerce.number() });

/** Up to this many conversations are quicker to sort than to find among the others, newest first. */
const FEW = 2000;

export async function listConversations(db: Database, query: ListQuery): Promise<Listed[]> {
  const { status = conversationStatuses, prefix, harnesses, after, limit } = query;
  const statuses = conversationStatuses.filter((each) => status.includes(each));
  if (statuses.length === 0 || /[^a-z0-9._-]/.test(prefix ?? "")) return [];

  const values: unknown[] = [];
  const bind = (value: unknown) => `$${values.push(value)}`;
  const table = `${db.schema}.conversations`;
  const inRange = prefix ? `id >= ${bind(prefix)} AND id < ${bind(`${prefix}~`)}` : "true";
  const beyondFew = `SELECT FROM ${table} WHERE ${inRange} ORDER BY id OFFSET ${FEW} LIMIT 1`;
  const isRare = Boolean(prefix) && (await db.execute(beyondFew, [...values])) === 0;
  const filters = [
    harnesses && `AND harness = ANY (${bind(harnesses)})`,
    after &&
      `AND updated_at <= ${bind(after.updatedAt)} AND (updated_at < ${bind(after.updatedAt)} OR id > ${bind(after.id)})`,
  ].filter(Boolean);
  const page = `ORDER BY updated_at DESC, id LIMIT ${bind(Math.min(limit, Number.MAX_SAFE_INTEGER))}`;
  const walk = (source: string, condition: string) =>
    `(SELECT id, updated_at, summary FROM ${source} WHERE ${condition} ${filters.join(" ")} ${page})`;
  // A walk of the index for each status, merged, costs the page and not the table. For a rare prefix
  // it would cost the table, and OFFSET 0 keeps the planner from choosing it.
  const walks = isRare
    ? [walk(`(SELECT * FROM ${table} WHERE ${inRange} OFFSET 0) few`, `status = ANY (${bind(statuses)})`)]
    : statuses.map((each) => walk(table, `status = '${each}' AND ${inRange}`));
  const rows = await db.query(
    listRowSchema,
    `SELECT * FROM (${walks.join(" UNION ALL ")}) merged ${page}`,
    values,
  );
  return rows.map(({ id, updated_at: updatedAt, summary }) => ({ id, updatedAt, ...summaryIn(summary) }));
}

function summaryIn(json: string): Pick<Listed, "summary"> {
  const summary = conversationSchema.safeParse(tryParseJson(json)).data;
  return summary ? { summary } : {};
}

export async function removeConversation(db: Database, id: string): Promise<boolean> {
  const { schema } = db;
  for (;;) {
    const [row] = await db.query(
      headRowSchema,
      `SELECT head_seq FROM ${schema}.conversations WHERE id = $1`,
      [id],
    );
    if (!row) return false;
    // Delete only if the head is unchanged. After waiting for an append, this statement would miss its events.
    const removed = await db.execute(
      `WITH gone AS (DELETE FROM ${schema}.conversations WHERE id = $1 AND head_seq = $2 RETURNING id),
       events AS (DELETE FROM ${schema}.events WHERE conversation_id = $1 AND EXISTS (SELECT FROM gone)),
       snapshot AS (DELETE FROM ${schema}.records WHERE kind = $3 AND key IN (SELECT id FROM gone)),
       pruned AS (DELETE FROM ${schema}.removals WHERE changed_at < now() - interval '1 hour'),
       noted AS (INSERT INTO ${schema}.removals (id) SELECT id FROM gone)
       SELECT ${DURABLY} FROM gone`,
      [id, row.head_seq, SNAPSHOT_RECORDS],
    );
    if (removed > 0) return true;
  }
}

import { type Append, idSchema } from "@threadkeep/contract";
import { keysOfEntries } from "@threadkeep/internal/store/change-keys";
import * as z from "zod";
import { type Database, DURABLY } from "./database.ts";

/** With two, one can be made ready while the other is syncing, and a slow one holds up only half. */
const STATEMENTS_AT_ONCE = 2;
const BATCH_CHARS = 1024 * 1024;

const wonSchema = z.object({ id: z.string() });

interface Waiter {
  id: string;
  append: Append;
  resolve(won: boolean): void;
  reject(error: unknown): void;
}

/** Appends that wait together, to any conversations, share one statement and one sync. */
export function createAppender(db: Database) {
  const plain = appendStatement(db.schema);
  const indexing = appendStatement(db.schema, indexStep(db.schema));
  const running = new Set<Promise<void>>();
  let queue: Waiter[] = [];
  let scheduled = false;

  /** One append for each conversation: a second one must find what the first has left. */
  function takeBatch(): Waiter[] {
    const batch = new Map<string, Waiter>();
    let size = 0;
    queue = queue.filter((waiter) => {
      if (batch.has(waiter.id) || size >= BATCH_CHARS) return true;
      batch.set(waiter.id, waiter);
      for (const { line } of waiter.append.entries) size += line.length;
      return false;
    });
    return [...batch.values()];
  }

  async function write(batch: Waiter[]): Promise<void> {
    try {
      const changes = batch.flatMap(({ id, append }) =>
        keysOfEntries(append.entries).map((key) => ({ id, key })),
      );
      const columns = [changes.map(({ id }) => id), changes.map(({ key }) => key)];
      const rows = await (changes.length === 0
        ? db.query(wonSchema, plain, valuesOf(batch))
        : db.query(wonSchema, indexing, [...valuesOf(batch), ...columns]));
      const won = new Set(rows.map(({ id }) => id));
      for (const { id, resolve } of batch) resolve(won.has(id));
    } catch (error) {
      // A statement that the server refused wrote nothing, so one bad append need not fail the others.
      const refused = batch.length > 1 && (error as { code?: string }).code === "storage_failed";
      for (const waiter of batch) {
        if (refused) await write([waiter]);
        else waiter.reject(error);
      }
    }
  }

  function schedule(): void {
    if (scheduled || queue.length === 0 || running.size >= STATEMENTS_AT_ONCE) return;
    scheduled = true;
    setImmediate(() => {
      scheduled = false;
      const work = write(takeBatch()).then(() => {
        running.delete(work);
        schedule();
      });
      running.add(work);
      schedule();
    });
  }

  return {
    append(id: string, append: Append): Promise<boolean> {
      return new Promise((resolve, reject) => {
        queue.push({ id, append, resolve, reject });
        schedule();
      });
    },
    async settled(): Promise<void> {
      while (scheduled || running.size > 0) await Promise.all([...running, new Promise(setImmediate)]);
    },
  };
}

function valuesOf(batch: Waiter[]): unknown[] {
  const column = (pick: (append: Append) => unknown) => batch.map(({ append }) => pick(append) ?? null);
  return [
    batch.map(({ id }) => id),
    column(({ after }) => after?.seq),
    column(({ after }) => after?.hash),
    column(({ entries }) => entries.at(-1)?.event.seq),
    column(({ entries }) => entries.at(-1)?.event.hash),
    column(({ summary }) => summary.status),
    column(({ summary }) => summary.harness && idSchema.safeParse(summary.harness).data),
    column(({ summary }) => summary.updatedAt),
    // No JSON line holds a line break, so these need none of an array's quoting.
    column(({ summary }) => JSON.stringify(summary)).join("\n"),
    batch.flatMap(({ id, append }) => append.entries.map(() => id)),
    batch.flatMap(({ append }) => append.entries.map(({ event }) => event.seq)),
    batch.flatMap(({ append }) => append.entries.map(({ line }) => line)).join("\n"),
  ];
}

/** Notes the keys for `findChanges`. Most appends have none, and their statement goes without this. */
const indexStep = (schema: string) => `, indexed AS (
    INSERT INTO ${schema}.changes
    SELECT * FROM unnest($13::text[], $14::text[]) AS c (id, key) WHERE id IN (SELECT id FROM won)
    ON CONFLICT DO NOTHING
  )`;

/** The head's row is the compare-and-set, on seq and hash. The events' primary key is a second guard. */
const appendStatement = (schema: string, lastStep = "") => `
  WITH wanted AS (
    SELECT * FROM unnest(
      $1::text[], $2::bigint[], $3::text[], $4::bigint[], $5::text[], $6::text[], $7::text[], $8::text[],
      string_to_array($9, chr(10))
    ) AS w (id, after_seq, after_hash, seq, hash, status, harness, updated_at, summary)
    ORDER BY id
  ), locked AS MATERIALIZED (
    SELECT id FROM ${schema}.conversations WHERE id = ANY ($1) ORDER BY id FOR UPDATE
  ), moved AS (
    UPDATE ${schema}.conversations c
    SET head_seq = w.seq, head_hash = w.hash, status = w.status, harness = w.harness,
        updated_at = w.updated_at, summary = w.summary, changed_by = DEFAULT, changed_at = DEFAULT
    FROM wanted w
    WHERE c.id = ANY (ARRAY(SELECT id FROM locked)) AND c.id = w.id
      AND c.head_seq = w.after_seq AND c.head_hash = w.after_hash
    RETURNING c.id
  ), made AS (
    INSERT INTO ${schema}.conversations (id, head_seq, head_hash, status, harness, updated_at, summary)
    SELECT id, seq, hash, status, harness, updated_at, summary FROM wanted WHERE after_seq IS NULL
    ON CONFLICT DO NOTHING
    RETURNING id
  ), won AS (
    SELECT id FROM moved UNION ALL SELECT id FROM made
  ), written AS (
    INSERT INTO ${schema}.events
    SELECT * FROM unnest($10::text[], $11::bigint[], string_to_array($12, chr(10))) AS e (id, seq, line)
    WHERE id IN (SELECT id FROM won)
  )${lastStep}
  SELECT id, ${DURABLY} FROM won`;

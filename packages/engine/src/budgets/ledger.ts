// What several conversations spend from one budget is added up in a record of the store.
import type { StoredRecord } from "@threadkeep/contract";
import { type Budget, budgetSchema, type Store, ThreadkeepError } from "@threadkeep/contract";
import { tryParseJson } from "@threadkeep/internal/text/try-parse-json";
import * as z from "zod";
import { updateRecord } from "../log/update-record.ts";

const KIND = "budgets";
const SHARED_KEY = "shared";
/**
 * A ledger lists this many of the latest attempts. Older ones are taken to have ended, and are added to
 * `settled`.
 */
const OPEN_ATTEMPTS = 500;

const amountsSchema = z.object({ usd: z.number(), tokens: z.number() });
const ledgerSchema = z.object({
  period: z.string().optional(),
  settled: amountsSchema,
  /** When the latest of the attempts in `settled` began. */
  settledUpTo: z.number().optional(),
  attempts: z.array(amountsSchema.extend({ id: z.string(), startedAt: z.number().default(0) })),
});
type Ledger = z.infer<typeof ledgerSchema>;

const sharedSchema = z.object({
  day: z.object({ budget: budgetSchema, timeZone: z.string() }).optional(),
  tokens: z.array(z.object({ name: z.string(), budget: budgetSchema })),
});

/** The budgets that belong to no conversation. */
export type SharedBudgets = z.infer<typeof sharedSchema>;

/** One budget's ledger. A later `period` starts it afresh, and an earlier one is over. */
export interface LedgerName {
  key: string;
  period?: string;
}

const EMPTY: Ledger = { settled: { usd: 0, tokens: 0 }, attempts: [] };

/** A record that cannot be read must not pass for one with no limit, or nothing spent. */
function parseRecord<Value>(record: StoredRecord | undefined, schema: z.ZodType<Value>): Value | undefined {
  if (!record) return undefined;
  const value = schema.safeParse(tryParseJson(record.value)).data;
  if (value) return value;
  throw new ThreadkeepError("corrupt", `The store's record "${KIND}/${record.key}" cannot be read.`, {
    hint: "Remove it, and set the budget again.",
  });
}

/** Changes a record by compare-and-set, unless `change` gives nothing. */
async function update<Value extends object>(
  store: Store,
  key: string,
  schema: z.ZodType<Value>,
  change: (value?: Value) => Value | undefined,
): Promise<void> {
  await updateRecord(store, { kind: KIND, key }, (record) => change(parseRecord(record, schema)));
}

export const readShared = async (store: Store): Promise<SharedBudgets> =>
  parseRecord(await store.records.get(KIND, SHARED_KEY), sharedSchema) ?? { tokens: [] };

export const changeShared = (store: Store, change: (shared: SharedBudgets) => SharedBudgets) =>
  update(store, SHARED_KEY, sharedSchema, (shared = { tokens: [] }) => change(shared));

export async function readSpent(
  store: Store,
  { key, period }: LedgerName,
  unit: Budget["unit"],
): Promise<number> {
  const value = parseRecord(await store.records.get(KIND, key), ledgerSchema);
  const { settled, attempts } = value && value.period === period ? value : EMPTY;
  return attempts.reduce((sum, attempt) => sum + attempt[unit], settled[unit]);
}

/**
 * Puts on record all that an attempt has used so far. Doing it twice counts nothing twice.
 * `isEarlier` marks an attempt that has ended, and so may have joined the total already.
 */
export function charge(
  store: Store,
  { key, period }: LedgerName,
  attempt: Ledger["attempts"][number],
  { isEarlier = false } = {},
): Promise<void> {
  return update(store, key, ledgerSchema, (stored = EMPTY) => {
    if ((stored.period ?? "") > (period ?? "")) return undefined;
    const { settled, settledUpTo = 0, attempts } = stored.period === period ? stored : EMPTY;
    const known = attempts.find(({ id }) => id === attempt.id);
    if (!known && isEarlier && attempt.startedAt <= settledUpTo) return undefined;
    if (known && known.usd >= attempt.usd && known.tokens >= attempt.tokens) return undefined;
    const open = [...attempts.filter(({ id }) => id !== attempt.id), attempt];
    const over = open.splice(0, Math.max(0, open.length - OPEN_ATTEMPTS));
    const total = over.reduce(
      (sum, it) => ({ usd: sum.usd + it.usd, tokens: sum.tokens + it.tokens }),
      settled,
    );
    const upTo = Math.max(settledUpTo, ...over.map(({ startedAt }) => startedAt));
    return { period, settled: total, settledUpTo: upTo, attempts: open };
  });
}

/** Starts a new budget's ledger, so that no attempt that had ended before is charged to it. */
export const openLedger = (store: Store, { key, period }: LedgerName, now: number) =>
  update(store, key, ledgerSchema, (stored) =>
    stored && stored.period === period ? undefined : { ...EMPTY, period, settledUpTo: now - 1 },
  );

export const removeLedger = (store: Store, { key }: LedgerName) => store.records.delete(KIND, key);

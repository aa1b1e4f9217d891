import { formatAmount, ignoreCodes, parseId } from "@threadkeep/contract";
import { eventPages } from "@threadkeep/internal/log/event-pages";
import { conversationIds } from "../../app/log/pages.ts";
import { openBackend } from "../../app/stores/connect.ts";
import type { Input } from "../../ui/command.ts";
import type { Context } from "../../ui/context.ts";
import { printList } from "../../ui/report.ts";
import { CHARGE_EVENTS, type Charge, createChargeReader } from "./charges.ts";
import type { usageCommand } from "./flags.ts";

interface Row {
  turns: number;
  tokens: number;
  usd: number;
  /** Turns whose agent reported no cost. */
  unpricedTurns: number;
}

const emptyRow = (): Row => ({ turns: 0, tokens: 0, usd: 0, unpricedTurns: 0 });

export async function usage(context: Context, { id, by, since }: Input<typeof usageCommand>): Promise<void> {
  const backend = await openBackend(context);
  const from = new Date(since === undefined ? 0 : Math.max(0, Date.now() - since)).toISOString();
  // Canadian English writes dates as ISO 8601 does.
  const { format: dayOf } = new Intl.DateTimeFormat("en-CA");
  const rows = new Map<string, Row>();
  const total = emptyRow();

  async function count(conversation: string): Promise<void> {
    const keyOf = ({ at, harness, model }: Charge) =>
      ({ day: dayOf(new Date(at)), conversation, harness, model: model ?? `${harness}'s default` })[by];
    const read = createChargeReader();
    /** For each row, its turns here and whether each has a cost. */
    const turns = new Map<Row, Map<string, boolean>>();
    for await (const { events } of eventPages(backend, conversation, { type: CHARGE_EVENTS })) {
      for (const charge of events.map(read)) {
        if (!charge || charge.at < from) continue;
        const key = keyOf(charge);
        const own = rows.get(key) ?? emptyRow();
        rows.set(key, own);
        for (const row of [own, total]) {
          row.tokens += charge.tokens;
          row.usd += charge.usd ?? 0;
          const priced = turns.get(row) ?? new Map<string, boolean>();
          const turn = `${charge.turnId} ${charge.harness}`;
          turns.set(row, priced.set(turn, priced.get(turn) || Boolean(charge.usd)));
        }
      }
    }
    for (const [row, priced] of turns) {
      row.turns += priced.size;
      row.unpricedTurns += [...priced.values()].filter((has) => !has).length;
    }
  }

  if (id !== undefined) await count(parseId(id));
  else
    for (const each of await conversationIds(backend, { since: from }))
      await count(each).catch(ignoreCodes("not_found"));

  const sorted = [...rows].sort(([a, one], [b, other]) =>
    by === "day" ? a.localeCompare(b) : other.tokens - one.tokens,
  );
  const values = sorted.map(([key, { usd, ...row }]) => ({
    [by]: key,
    ...row,
    costUsd: row.unpricedTurns === row.turns ? null : Number(usd.toFixed(6)),
  }));
  const lines = [...sorted, ...(sorted.length > 1 ? [["Total", total] as const] : [])];
  await printList(context, values, {
    headings: [by.toUpperCase(), "TURNS", "TOKENS", "COST"],
    rows: lines.map(([key, row]) => [key, String(row.turns), row.tokens.toLocaleString("en"), costOf(row)]),
    ifEmpty: "No agent has reported any usage.",
  });
}

function costOf({ usd, turns, unpricedTurns }: Row): string {
  if (unpricedTurns === turns) return "not reported";
  return `${formatAmount(usd, "usd")}${unpricedTurns > 0 ? `, for ${turns - unpricedTurns} of the turns` : ""}`;
}

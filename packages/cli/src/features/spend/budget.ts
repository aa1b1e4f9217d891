import {
  type Backend,
  type BudgetScope,
  type BudgetStatus,
  describeBudget,
  parseId,
  ThreadkeepError,
} from "@threadkeep/contract";
import { openBackend } from "../../app/stores/connect.ts";
import { visibleLine } from "../../app/text/visible.ts";
import type { Input } from "../../ui/command.ts";
import type { Context } from "../../ui/context.ts";
import { localTime } from "../../ui/render/local-time.ts";
import { printResult } from "../../ui/report.ts";
import { hintAtResume } from "../../ui/waits/hint-at-resume.ts";
import type { budgetCommand } from "./flags.ts";

type Flags = Input<typeof budgetCommand>;

export async function budget(context: Context, flags: Flags): Promise<void> {
  const { set, tz } = flags;
  const scope = scopeOf(flags);
  const backend = await openBackend(context);
  if (set === undefined) {
    const budgets = await backend.listBudgets(scope?.kind === "conversation" ? scope.id : undefined);
    const isMeant = (it: BudgetStatus) =>
      !scope || scope.kind === "conversation" || JSON.stringify(it.scope) === JSON.stringify(scope);
    return list(context, budgets.filter(isMeant));
  }
  if (!scope) {
    throw new ThreadkeepError("invalid", "--set needs to know whose budget it is.", {
      hint: "Give a conversation's id, --day or --token NAME.",
    });
  }
  const timeZone = scope.kind === "day" ? (tz ?? (await zoneOfNewDayBudget(backend))) : undefined;
  const receipt = await backend.setBudget({ scope, budget: set === "none" ? null : set, timeZone });
  await printResult(context, receipt, receipt.status ? sentence(receipt.status) : "Removed.");
  for (const id of receipt.released) await hintAtResume(context, backend, id);
}

/** Undefined if there is a day's budget already. It keeps its zone, or a raise could begin another day. */
async function zoneOfNewDayBudget(backend: Backend): Promise<string | undefined> {
  const exists = (await backend.listBudgets()).some(({ scope }) => scope.kind === "day");
  return exists ? undefined : new Intl.DateTimeFormat().resolvedOptions().timeZone;
}

function scopeOf({ id, day, token, tz }: Flags): BudgetScope | undefined {
  if (id !== undefined && (day || token !== undefined))
    throw new ThreadkeepError("invalid", "Name one budget: a conversation's, --day or --token.", {
      hint: "The amount goes in --set.",
    });
  if (tz !== undefined && !day)
    throw new ThreadkeepError("invalid", "--tz is for --day.", { hint: "Leave it out." });
  if (day) return { kind: "day" };
  if (token !== undefined) return { kind: "token", name: parseId(token) };
  return id === undefined ? undefined : { kind: "conversation", id: parseId(id) };
}

const sentence = (status: BudgetStatus) =>
  `${describeBudget(status)}.${status.resetsAt ? ` The next day begins ${localTime(status.resetsAt)}.` : ""}`;

async function list({ terminal, json }: Context, budgets: BudgetStatus[]): Promise<void> {
  if (json) return terminal.json(budgets);
  if (budgets.length === 0) return terminal.hint("There is no budget. Set one with --set, like --set 5usd.");
  await terminal.out.write(budgets.map((status) => `${visibleLine(sentence(status))}\n`).join(""));
}

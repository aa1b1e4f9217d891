import type { BudgetReceipt, BudgetStatus, SetBudgetRequest } from "@threadkeep/contract";
import {
  accountOf,
  type BudgetContext,
  budgetsOf,
  ledgerOfToken,
  releaseIfRoom,
  sharedAccounts,
  statusOf,
} from "../budgets/accounts.ts";
import { changeShared, openLedger, readShared, removeLedger } from "../budgets/ledger.ts";
import { digestOf } from "../core/hashing.ts";
import { reachedBudgetsOf } from "../core/waits/budgets.ts";
import { listFromWaiting } from "./listing.ts";

export async function listBudgets(
  context: BudgetContext,
  id: string | undefined,
  now: number,
): Promise<BudgetStatus[]> {
  const { store, logs } = context;
  if (id !== undefined) return budgetsOf(context, await logs.require(id), now);
  return Promise.all(sharedAccounts(await readShared(store), now).map((account) => statusOf(store, account)));
}

export async function setBudget(
  context: BudgetContext,
  request: SetBudgetRequest,
  who: { now: number; actor: string },
): Promise<BudgetReceipt> {
  const { store, logs } = context;
  const { scope, timeZone } = request;
  const budget = request.budget ?? undefined;
  if (scope.kind === "conversation") {
    await logs.open(scope.id).submit({ type: "set-budget", budget }, who.actor);
  } else if (scope.kind === "day") {
    await changeShared(store, (shared) => ({
      ...shared,
      day: budget && { budget, timeZone: timeZone ?? shared.day?.timeZone ?? "UTC" },
    }));
  } else {
    const { name } = scope;
    await changeShared(store, (shared) => ({
      ...shared,
      tokens: [...shared.tokens.filter((it) => it.name !== name), ...(budget ? [{ name, budget }] : [])],
    }));
    if (!budget) await removeLedger(store, ledgerOfToken(name));
  }

  const accounts =
    scope.kind === "conversation"
      ? accountOf(await logs.require(scope.id))
      : sharedAccounts(await readShared(store), who.now);
  const account = accounts.find((it) => digestOf(it.scope) === digestOf(scope));
  if (account && scope.kind !== "conversation") await openLedger(store, account.ledger, who.now);
  return {
    status: account && (await statusOf(store, account)),
    released: await releaseAll(context, scope, who),
  };
}

/** Lets the turns that are parked at one budget go on, if it has room. */
export async function releaseAll(
  context: BudgetContext,
  scope: BudgetStatus["scope"],
  who: { now: number; actor: string },
): Promise<string[]> {
  const parked = await listFromWaiting(context.store, context.logs, (state) =>
    reachedBudgetsOf(state).some((it) => digestOf(it.scope) === digestOf(scope)) ? [state] : [],
  );
  const released: string[] = [];
  for (const state of parked) if (await releaseIfRoom(context, state, who)) released.push(state.id);
  return released;
}

// Which budgets a conversation spends from, and how much of each is gone.
import { type BudgetScope, type BudgetStatus, ignoreCodes, type Store } from "@threadkeep/contract";
import { digestOf } from "../core/hashing.ts";
import { amountsOf } from "../core/spend.ts";
import type { State } from "../core/state.ts";
import { reachedBudgetsOf } from "../core/waits/budgets.ts";
import type { Logs } from "../log/logs.ts";
import { dayOf } from "./days.ts";
import { charge, type LedgerName, readShared, readSpent, type SharedBudgets } from "./ledger.ts";

const MOST_ANCESTORS = 32;

export interface BudgetContext {
  store: Store;
  logs: Logs;
}

export interface Account extends Omit<BudgetStatus, "spent"> {
  ledger: LedgerName;
  /** What a conversation has spent itself is in its log. Its ledger holds only its delegates. */
  own?: number;
}

export const ledgerOfConversation = (nonce: string): LedgerName => ({
  key: `conversation-${digestOf(nonce).slice(0, 32)}`,
});
export const ledgerOfToken = (name: string): LedgerName => ({ key: `token-${digestOf(name).slice(0, 32)}` });

export function accountOf({ id, nonce, budget, total }: State): Account[] {
  const scope: BudgetScope = { kind: "conversation", id };
  return budget ? [{ scope, budget, ledger: ledgerOfConversation(nonce), own: total[budget.unit] }] : [];
}

export function sharedAccounts({ day, tokens }: SharedBudgets, time: number): Account[] {
  const accounts = tokens.map(
    ({ name, budget }): Account => ({ scope: { kind: "token", name }, budget, ledger: ledgerOfToken(name) }),
  );
  if (!day) return accounts;
  const { date, endsAt } = dayOf(time, day.timeZone);
  const resetsAt = new Date(endsAt).toISOString();
  // Each weekday has its own ledger, so an attempt that runs past midnight still finds that of its day.
  const ledger = { key: `day-${new Date(date).getUTCDay()}`, period: date };
  return [...accounts, { scope: { kind: "day" }, budget: day.budget, ledger, resetsAt }];
}

/** The budgets of the conversation, of those that delegated to it, of their senders' tokens, and of the day. */
async function accountsOf(
  { store, logs }: BudgetContext,
  state: State,
  time: number,
  sender = state.turns[0]?.sender,
): Promise<Account[]> {
  const chain = [state];
  const senders = [sender?.actor];
  // The loop also visits what is added to the set meanwhile.
  const above = new Set([state.chargeTo, sender?.chargeTo]);
  for (const id of above) {
    if (id === undefined || id === state.id || chain.length > MOST_ANCESTORS) continue;
    const parent = await logs.open(id).current().catch(ignoreCodes("corrupt"));
    if (!parent) continue;
    chain.push(parent);
    senders.push(parent.lastSender?.actor);
    above.add(parent.chargeTo).add(parent.lastSender?.chargeTo);
  }
  const shared = await readShared(store);
  const tokens = shared.tokens.filter(({ name }) => senders.includes(name));
  return [...chain.flatMap(accountOf), ...sharedAccounts({ ...shared, tokens }, time)];
}

export async function statusOf(
  store: Store,
  { ledger, own = 0, ...account }: Account,
): Promise<BudgetStatus> {
  const spent = own + (await readSpent(store, ledger, account.budget.unit));
  return { ...account, spent: Number(spent.toFixed(8)) };
}

/** The budgets of a conversation's next turn, as they stand. */
export async function budgetsOf(context: BudgetContext, state: State, time: number): Promise<BudgetStatus[]> {
  return Promise.all(
    (await accountsOf(context, state, time)).map((account) => statusOf(context.store, account)),
  );
}

/** The day's budget is last in the list, so a turn waits for midnight only if no other budget is used up. */
export const firstUsedUp = (statuses: BudgetStatus[]) =>
  statuses.find(({ spent, budget }) => spent >= budget.amount);

/** Charges the attempt that ran last to its budgets. It belongs to the day on which it began. */
export async function chargeLastAttempt(
  context: BudgetContext,
  state: State,
  options: { isEarlier: boolean },
): Promise<void> {
  const { spend, nonce, lastSender } = state;
  const amounts = spend && amountsOf(spend);
  if (!spend || !amounts || amounts.usd + amounts.tokens === 0 || state.total.usd + state.total.tokens === 0)
    return;
  const startedAt = Date.parse(spend.startedAt);
  const attempt = { id: digestOf([nonce, spend.turnId, spend.attempt]).slice(0, 16), startedAt, ...amounts };
  for (const { scope, ledger } of await accountsOf(context, state, startedAt, lastSender)) {
    if (scope.kind !== "conversation" || scope.id !== state.id)
      await charge(context.store, ledger, attempt, options);
  }
}

/** Lets a turn that is parked at a budget go on, if that one has room again. Returns whether it did. */
export async function releaseIfRoom(
  context: BudgetContext,
  state: State,
  { now, actor }: { now: number; actor: string },
): Promise<boolean> {
  const [reached] = reachedBudgetsOf(state);
  if (!reached) return false;
  const same = (await budgetsOf(context, state, now)).filter(
    ({ scope }) => digestOf(scope) === digestOf(reached.scope),
  );
  if (firstUsedUp(same)) return false;
  const { events } = await context.logs
    .open(state.id)
    .submit({ type: "release-budget", waitId: reached.waitId }, actor);
  return events.length > 0;
}

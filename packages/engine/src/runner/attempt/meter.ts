import { type BudgetStatus, type HarnessSession, ThreadkeepError } from "@threadkeep/contract";
import { createNotifier } from "@threadkeep/internal/async/notifier";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import { oneAtATime } from "@threadkeep/internal/async/one-at-a-time";
import { budgetsOf, chargeLastAttempt, firstUsedUp, releaseIfRoom } from "../../budgets/accounts.ts";
import { type FencedWriter, stateOf } from "../../log/fenced-writer.ts";
import type { RunnerContext } from "./runner-context.ts";

/** How long an allowed call may go on once a budget is used up. One that is cut off needs a person to run again. */
const CALL_GRACE_MS = 60_000;

export type Meter = Awaited<ReturnType<typeof startMeter>>;

/** Holds one attempt to its budgets. */
export async function startMeter(
  { options: { store, metered = true }, logs, clock }: RunnerContext,
  writer: FencedWriter,
) {
  const storage = { store, logs };
  const startedAt = clock.now();
  const inOrder = oneAtATime();
  const before = stateOf(writer).spend;

  function charge(): Promise<void> {
    const state = stateOf(writer);
    const isEarlier = state.spend?.turnId === before?.turnId && state.spend?.attempt === before?.attempt;
    return chargeLastAttempt(storage, state, { isEarlier });
  }

  async function read(): Promise<BudgetStatus[]> {
    const statuses = await budgetsOf(storage, stateOf(writer), startedAt);
    if (statuses.length === 0) return statuses;
    // At the start, this puts on record what an attempt that crashed could not.
    await charge();
    return budgetsOf(storage, stateOf(writer), startedAt);
  }

  const atStart = metered ? await read() : [];
  const isMetered = () => atStart.length > 0 || (metered && stateOf(writer).budget !== undefined);
  const left = atStart.flatMap(({ budget, spent }) => (budget.unit === "usd" ? budget.amount - spent : []));

  return {
    usedUpAtStart: firstUsedUp(atStart),
    maxCostUsd: left.length > 0 ? Math.min(...left) : undefined,
    isMetered,

    /**
     * Refuses a harness that does not report spend in a budget's unit, since that budget would never be
     * reached.
     */
    requireMeasured({ measures = [] }: HarnessSession, harness: string): void {
      const unit = atStart.find(({ budget }) => !measures.includes(budget.unit))?.budget.unit;
      if (!unit) return;
      const other = measures[0] ? `Give the budget in ${measures[0]}` : "Remove the budget";
      throw new ThreadkeepError(
        "unsupported",
        `The harness "${harness}" does not report its spend in ${unit}, so the budget cannot hold.`,
        {
          hint: `${other}, or use another harness. See the budgets: threadkeep budget ${writer.log.id}`,
        },
      );
    },

    /** The first budget that is used up, if any is. */
    check: async () => (isMetered() ? firstUsedUp(await inOrder(read)) : undefined),

    async callsFinished(signal: AbortSignal): Promise<void> {
      const notifier = createNotifier();
      let isLate = false;
      const giveUp = () => {
        isLate = true;
        notifier.notify();
      };
      const stops = [
        writer.log.onChange(notifier.notify),
        onAbort([signal], giveUp),
        clock.after(CALL_GRACE_MS, giveUp),
      ];
      while (!isLate && stateOf(writer).turns[0]?.inFlight.length) await notifier.wait();
      for (const stop of stops) stop();
    },

    /** Charges what the agent reported last. */
    async end(): Promise<void> {
      if (!writer.log.known) return;
      if (isMetered()) await inOrder(charge);
      // The budget may have been raised just before the turn was parked, when there was no wait to release yet.
      await releaseIfRoom(storage, stateOf(writer), { now: clock.now(), actor: "runner" });
    },
  };
}

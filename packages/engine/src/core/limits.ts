// What a turn does at a provider's limit: it sleeps, or another harness takes it over.
import type { WakeRequest } from "@threadkeep/contract";
import type { EventDraft } from "./chain.ts";
import type { DecisionContext, RunnerCommand } from "./commands.ts";
import { fencedOut, fencedTurn } from "./fence.ts";
import { runnableTurn, type State, wakeTimeOf } from "./state.ts";
import { withdrawWait } from "./waits/waits.ts";

const FIRST_WAIT_MS = 5000;
const LONGEST_BACK_OFF_MS = 30 * 60_000;
/** Limits reset weekly at the latest, so a later time has been misread. */
const LONGEST_WAIT_MS = 8 * 24 * 60 * 60_000;
/** Our clock and the provider's differ a little. */
const MARGIN_MS = 1000;

/**
 * When to try again. A provider that names a short wait each time, and then refuses again, is backed off from
 * like one that names none.
 */
export function wakeTime({
  now,
  retryAt,
  refusals,
}: {
  now: number;
  retryAt?: number;
  refusals: number;
}): number {
  const backOff = Math.min(FIRST_WAIT_MS * 2 ** refusals, LONGEST_BACK_OFF_MS);
  const isUsable = retryAt !== undefined && retryAt > now && retryAt - now <= LONGEST_WAIT_MS;
  if (!isUsable) return now + backOff;
  return Math.ceil(Math.max(retryAt + MARGIN_MS, refusals === 0 ? now : now + backOff));
}

export function stopAtLimit(
  state: State,
  { fence, event }: Extract<RunnerCommand, { type: "limit" }>,
): EventDraft[] {
  const turn = fencedTurn(state, fence);
  if (!turn || turn.phase === "sleeping") throw fencedOut(state);
  return [...(turn.waitingOn ? [withdrawWait(turn.waitingOn)] : []), { ...event, turnId: turn.id }];
}

/** Every runner sends this when the time comes. The first wakes the turn, and the others write nothing. */
export function wakeIfDue({ turns: [turn] }: State, { now }: DecisionContext): EventDraft[] {
  const wakeAt = wakeTimeOf(turn);
  if (!turn || wakeAt === undefined || Date.parse(wakeAt) > now) return [];
  return [
    turn.waitingOn
      ? withdrawWait(turn.waitingOn)
      : { type: "wake.requested", turnId: turn.id, data: { due: true } },
  ];
}

export function wake(state: State, request: WakeRequest): EventDraft[] {
  const [first] = state.turns;
  if (first?.phase === "sleeping") return [{ type: "wake.requested", turnId: first.id, data: {} }];
  const turn = runnableTurn(state);
  const acceptResources =
    request.acceptResources && (turn?.newResources || turn?.error?.code === "conflict") ? true : undefined;
  return turn ? [{ type: "wake.requested", data: { acceptResources } }] : [];
}

import { type CancelRequest, limits, ThreadkeepError } from "@threadkeep/contract";
import type { EventDraft } from "./chain.ts";
import type { DecisionContext, Ending, SendCommand } from "./commands.ts";
import { checkControl } from "./control.ts";
import { closed, requireTurn } from "./refusals.ts";
import { type State, type Turn, turnIdOf } from "./state.ts";
import { inWorkspaceOfHost } from "./steers.ts";
import { lookUp } from "./table.ts";
import { resolveSettings } from "./turn-settings.ts";
import { budgetOfMessage, requireSteerIsCharged } from "./waits/budgets.ts";
import { withdrawWait } from "./waits/waits.ts";

export function send(state: State | undefined, command: SendCommand, context: DecisionContext): EventDraft[] {
  const { key, contentHash, parts } = command;
  const earlier = state && lookUp(state.keys, key);
  if (earlier && [contentHash, ...command.equivalentHashes].includes(earlier.contentHash)) return [];
  if (earlier) {
    throw new ThreadkeepError(
      "key_conflict",
      `The key ${JSON.stringify(key)} was used for another message in "${state.id}" (turn ${earlier.turnId}).`,
      { hint: "Use a new key for a new message." },
    );
  }
  if (state?.closed) throw closed(state);
  checkControl(state, command.controlEpoch, context);
  if (state && state.turns.length >= limits.queuedTurns) {
    throw new ThreadkeepError(
      "too_large",
      `"${state.id}" has ${limits.queuedTurns} turns queued, which is the limit.`,
      {
        hint: `Run them (threadkeep resume ${state.id}) or cancel some, then send again.`,
      },
    );
  }
  const settings = inWorkspaceOfHost(state?.turns ?? [], resolveSettings(state, command));
  requireSteerIsCharged(state, settings, command);
  const turnId = turnIdOf((state?.turnCount ?? 0) + 1);
  return [
    ...budgetOfMessage(state, command),
    { type: "message.admitted", turnId, data: { key, contentHash, parts, ...settings } },
  ];
}

export function cancel(state: State, { turnId, all, reason }: CancelRequest): EventDraft[] {
  if (all) return cancelAll(state, reason);
  const turn = turnId === undefined ? state.turns[0] : state.turns.find(({ id }) => id === turnId);
  if (turn) return endTurn(turn, { type: "turn.cancelled", data: { reason } });
  if (turnId !== undefined) requireTurn(state, turnId);
  return [];
}

export function cancelAll(state: State, reason: string | undefined): EventDraft[] {
  // Cancel in reverse order. If a crash cuts this write short, no queued turn can then start.
  return state.turns
    .toReversed()
    .flatMap((turn) => endTurn(turn, { type: "turn.cancelled", data: { reason } }));
}

/** A turn's end withdraws what is pending or unspent. */
export function endTurn({ id: turnId, waitingOn, answers }: Turn, ending: Ending): EventDraft[] {
  const unspent = answers
    .filter(({ decision }) => decision === "allow")
    .map(({ approvalId }): EventDraft => ({ type: "approval.withdrawn", turnId, data: { approvalId } }));
  return [...unspent, ...(waitingOn ? [withdrawWait(waitingOn)] : []), { ...ending, turnId }];
}

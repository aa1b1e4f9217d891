import { limits, ThreadkeepError, toErrorInfo } from "@threadkeep/contract";
import { abandonAdopted } from "./adoption.ts";
import type { EventDraft } from "./chain.ts";
import type { RunnerCommand } from "./commands.ts";
import { fencedOut, fencedTurn, holdsEpoch, runningTurn } from "./fence.ts";
import { digestOf } from "./hashing.ts";
import { endTurn } from "./messages.ts";
import { draftOf } from "./rewinds.ts";
import { withTurnUsage } from "./spend.ts";
import { runnableTurn, type State } from "./state.ts";
import { isWaitingOn, parkAt } from "./waits/waits.ts";

type Of<Type> = Extract<RunnerCommand, { type: Type }>;

export const operationIdOf = (state: State, turnId: string): string => `${state.nonce}-${turnId}`;

/** Takes the next epoch. A turn that is still running then has lost its runner. */
export function attach(state: State, { runnerId, machine }: Of<"attach">): EventDraft[] {
  const turn = runnableTurn(state);
  if (!turn) return [];
  const epoch = state.epoch + 1;
  const drafts: EventDraft[] = [{ type: "runner.attached", data: { epoch, runnerId, machine } }];
  if (turn.settings.adopted) drafts.push(...abandonAdopted(turn));
  const crashed = turn.phase === "running" && !turn.settings.adopted;
  if (crashed) drafts.push({ type: "turn.interrupted", turnId: turn.id, data: { cause: "crash" } });
  const [inARow, total] = [turn.crashes + Number(crashed), turn.totalCrashes + Number(crashed)];
  if (inARow >= limits.crashesPerTurn || total >= limits.totalCrashesPerTurn) {
    const error = new ThreadkeepError("agent_failed", `The turn lost its runner ${total} times.`, {
      hint: "It may be what brings the runner down. Look at the workspace, then send the message again.",
    });
    drafts.push(...endTurn(turn, { type: "turn.failed", data: { error: toErrorInfo(error) } }));
  }
  return drafts.map((draft) => ({ ...draft, actor: `runner:${epoch}` }));
}

export function block(state: State, { fence, type: _, ...data }: Of<"block">): EventDraft[] {
  const turn = fencedTurn(state, fence);
  if (!turn || turn !== runnableTurn(state)) throw fencedOut(state);
  return [{ type: "turn.blocked", turnId: turn.id, data }];
}

export function start(state: State, { fence, details, checkpoint }: Of<"start">): EventDraft[] {
  const turn = fencedTurn(state, fence);
  if (!turn || turn !== runnableTurn(state) || turn.phase === "running" || turn.settings.adopted)
    throw fencedOut(state);
  const { turnId, harness } = fence;
  const attempt = { attempt: turn.attempts + 1, operationId: operationIdOf(state, turnId), harness };
  const started: EventDraft = { type: "turn.started", turnId, data: { ...attempt, ...details } };
  return checkpoint
    ? [started, { type: "harness.checkpoint", turnId, data: { harness, ...checkpoint } }]
    : [started];
}

export function record(state: State, { fence, events }: Of<"record">): EventDraft[] {
  const turnId = runningTurn(state, fence).id;
  return withTurnUsage<EventDraft>(state.spend, events).map((event) => ({ ...event, turnId }));
}

export function recordOutsideTurn(state: State, { fence, events }: Of<"record-outside-turn">): EventDraft[] {
  if (!holdsEpoch(state, fence) || state.closed) throw fencedOut(state);
  return withTurnUsage(state.spend, events);
}

/** The work of a turn that was cancelled is kept too, after its end and so outside it. */
export function checkpoint(state: State, { fence, checkpoints }: Of<"checkpoint">): EventDraft[] {
  if (!holdsEpoch(state, fence) || state.closed) throw fencedOut(state);
  const turn = fencedTurn(state, fence);
  // Before an attempt starts, the agent's changes can only come from a saved bundle. Credit the turn that
  // saved it.
  const savedBy = turn && turn.phase !== "running" ? state.saved?.turnId : undefined;
  return checkpoints.map((data) => {
    const owner = (data.source === "agent" && savedBy) || fence.turnId;
    return owner === turn?.id ? { ...draftOf(data), turnId: owner } : draftOf({ ...data, turnId: owner });
  });
}

/** Does nothing if the wait has ended meanwhile. */
export function park(state: State, { fence, waitId }: Of<"park">): EventDraft[] {
  const turn = runningTurn(state, fence);
  return isWaitingOn(turn, waitId) ? [parkAt(turn.waitingOn)] : [];
}

/** The runner is shutting down cleanly. */
export function suspend(state: State, { fence }: Of<"suspend">): EventDraft[] {
  const { id: turnId, waitingOn } = runningTurn(state, fence);
  return [waitingOn ? parkAt(waitingOn) : { type: "turn.interrupted", turnId, data: { cause: "shutdown" } }];
}

export function finish(state: State, { fence, ending, session }: Of<"finish">): EventDraft[] {
  // A time limit also ends a turn whose agent is still starting, and so does a login's limit with `stop`.
  const turn = (ending.type !== "turn.completed" && fencedTurn(state, fence)) || runningTurn(state, fence);
  const drafts = endTurn(turn, ending);
  if (!session) return drafts;
  // The checkpoint goes first, so that a turn's end is its last event, and covers that end.
  const coversSeq = state.head.seq + 1 + drafts.length;
  const isKnown = digestOf([fence.harness, session.commands]) === state.commandsDigest;
  const data = {
    harness: fence.harness,
    ...session,
    coversSeq,
    commands: isKnown ? undefined : session.commands,
  };
  return [{ type: "harness.checkpoint", turnId: fence.turnId, data }, ...drafts];
}

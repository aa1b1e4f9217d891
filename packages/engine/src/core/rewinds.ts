import { type CheckpointData, ThreadkeepError } from "@threadkeep/contract";
import type { EventDraft } from "./chain.ts";
import type { ClientCommand, RunnerCommand } from "./commands.ts";
import { runningTurn } from "./fence.ts";
import { closed, hasUnfinishedTurn } from "./refusals.ts";
import { type State, turnIdOf } from "./state.ts";

/** The turns that were taken back, as of a seq. */
export const hiddenTurnsOf = ({ rewinds }: State, at = Infinity): readonly string[] =>
  rewinds.findLast(({ seq }) => seq <= at)?.hiddenTurns ?? [];

export const draftOf = (data: CheckpointData): EventDraft => ({ type: "workspace.checkpoint", data });

export function requireRewindable(state: State): void {
  if (state.closed) throw closed(state);
  if (state.turns.length > 0) throw hasUnfinishedTurn(state);
}

const changedMeanwhile = ({ id }: State) =>
  new ThreadkeepError("busy", `"${id}" changed while the rewind was planned.`, {
    hint: "Nothing was changed. Try again.",
  });

/** After a new turn or another rewind, the last turn is no longer the one that the caller meant. */
export function requireSameTurns(seen: State, now: State): void {
  if (now.turnCount !== seen.turnCount || now.rewinds.at(-1)?.seq !== seen.rewinds.at(-1)?.seq)
    throw changedMeanwhile(now);
}

/** Whether files were rewound, and no turn has run since. */
export const endsWithRewind = ({ rewoundFiles, files, ended }: State): boolean =>
  rewoundFiles !== undefined && files.lastSeq > (ended.at(-1)?.endSeq ?? 0);

/** The seq just before the last turn that has not been taken back. */
export function beforeLastTurn(state: State): number {
  const hidden = new Set(hiddenTurnsOf(state));
  const last = state.ended.findLast(({ id }) => !hidden.has(id));
  if (last) return last.startSeq - 1;
  throw new ThreadkeepError("invalid", `"${state.id}" has no recent turn to take back.`, {
    hint: `To go to a checkpoint, give its seq with --to. See them: threadkeep checkpoints ${state.id}`,
  });
}

export function rewind(
  state: State,
  { checkpoints, talk, plannedAt }: Extract<ClientCommand, { type: "rewind" }>,
): EventDraft[] {
  requireRewindable(state);
  if (state.turnCount !== plannedAt.turnCount || state.files.lastSeq !== plannedAt.lastCheckpoint)
    throw changedMeanwhile(state);
  return [
    ...checkpoints.map(draftOf),
    ...(talk ? [{ type: "conversation.rewound" as const, data: talk }] : []),
  ];
}

/** Ends a turn whose message is `/clear`: no agent is told of it, or of any turn before it. */
export function clear(state: State, { fence }: Extract<RunnerCommand, { type: "clear" }>): EventDraft[] {
  const turnId = runningTurn(state, fence).id;
  const queued = new Set(state.turns.slice(1).map(({ id }) => id));
  const all = Array.from({ length: state.turnCount }, (_, index) => turnIdOf(index + 1));
  return [
    { type: "conversation.rewound", data: { to: 1, hiddenTurns: all.filter((id) => !queued.has(id)) } },
    { type: "turn.completed", turnId, data: { stopReason: "end_turn" } },
  ];
}

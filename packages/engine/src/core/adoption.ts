import { ADOPTED, type AdoptTurnRequest } from "@threadkeep/contract";
import type { EventDraft } from "./chain.ts";
import { digestOf } from "./hashing.ts";
import { endTurn } from "./messages.ts";
import { closed, hasUnfinishedTurn } from "./refusals.ts";
import { hiddenTurnsOf } from "./rewinds.ts";
import { type State, type Turn, turnIdOf } from "./state.ts";
import { lookUp } from "./table.ts";

/** A crash can cut the write of an adopted turn short. Its message has been acted on, so it must never run. */
export const abandonAdopted = (turn: Turn): EventDraft[] =>
  endTurn(turn, {
    type: "turn.cancelled",
    data: { reason: "Its adoption was cut short. Adopt the session again." },
  });

/** The whole of a turn that ran elsewhere. `state` is undefined for the first, whose conversation is event 1. */
export function adoptTurn(state: State | undefined, request: AdoptTurnRequest): EventDraft[] {
  const { key, harness, sessionId, fingerprint, cwd, workspace, parts, events } = request;
  if (state && lookUp(state.keys, key)) return [];
  if (state?.closed) throw closed(state);
  if (state?.turns.some(({ settings }) => !settings.adopted)) throw hasUnfinishedTurn(state);

  const turnId = turnIdOf((state?.turnCount ?? 0) + 1);
  // Later messages keep to the last one's settings, so an adopted turn must not drop them.
  const kept = { profile: state?.lastProfile, sandbox: state?.usesSandbox, worktree: state?.usesWorktree };
  const profileHarness = state?.lastProfileHarness === harness ? undefined : state?.lastProfileHarness;
  const message = {
    key,
    contentHash: digestOf({ parts, harness }),
    parts,
    harness,
    workspace,
    ...kept,
    profileHarness,
  };
  const attempt = { attempt: 1, operationId: key, harness, cwd };
  const drafts: EventDraft[] = [
    ...(state?.turns.flatMap(abandonAdopted) ?? []),
    { type: "message.admitted", turnId, data: { ...message, adopted: true } },
    { type: "turn.started", turnId, data: { ...attempt, context: state?.turnCount ? "resumed" : "fresh" } },
    ...events.map((event) => ({ ...event, turnId })),
  ];

  // If other turns ran meanwhile, keep the old `coversSeq`, so that the agent is briefed on them.
  // After a rewind, record no session at all: it still holds the turns that were taken back.
  const known = state?.checkpoints.find((it) => it.harness === harness && it.sessionId === sessionId);
  const missed = state?.ended.some(({ endSeq }) => endSeq > (known?.coversSeq ?? 0));
  const end = (state?.head.seq ?? 1) + drafts.length + 2;
  const coversSeq = missed ? (known?.coversSeq ?? 0) : end;
  if (!state || hiddenTurnsOf(state).length === 0)
    drafts.push({ type: "harness.checkpoint", turnId, data: { harness, sessionId, fingerprint, coversSeq } });
  return [...drafts, { type: "turn.completed", turnId, data: { stopReason: ADOPTED } }];
}

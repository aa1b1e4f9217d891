// The turns and steps that changed files, and what choosing one of them means. Pure.
import {
  type DiffQuery,
  isOwnWork,
  isTurnEnd,
  type Landing,
  type LogEvent,
  textOf,
  turnEndTypes,
} from "@threadkeep/contract";
import { oneLine } from "@threadkeep/internal/text/one-line";

export const STEP_TYPES = [
  "message.admitted",
  "turn.started",
  ...turnEndTypes,
  "workspace.checkpoint",
  "workspace.landed",
];

const LABEL_CHARS = 60;

export interface Step {
  seq: number;
  /** Absent for a rewind. */
  turnId?: string;
  label: string;
}

interface TurnSpan {
  label: string;
  /** The seq just before the turn began, and that of its last change or its end. */
  before?: number;
  after?: number;
}

export interface History {
  turns: ReadonlyMap<string, TurnSpan>;
  steps: readonly Step[];
  /** The seq of the last checkpoint, whoever's changes it holds. */
  lastCheckpoint: number;
  landing?: Landing;
}

export function foldHistory(events: LogEvent[], prior?: History): History {
  if (prior && events.length === 0) return prior;
  const turns = new Map(prior?.turns);
  const steps = [...(prior?.steps ?? [])];
  let { lastCheckpoint = 0, landing } = prior ?? {};
  const change = (turnId: string, changes: Partial<TurnSpan>) =>
    turns.set(turnId, { label: "", ...turns.get(turnId), ...changes });

  for (const event of events) {
    const { seq, turnId = "" } = event;
    if (event.type === "message.admitted")
      change(turnId, { label: oneLine(textOf(event.data.parts), LABEL_CHARS) });
    if (event.type === "turn.started" && event.data.attempt === 1) change(turnId, { before: seq - 1 });
    if (isTurnEnd(event)) change(turnId, { after: seq });
    if (event.type === "workspace.landed") landing = event.data;
    if (event.type !== "workspace.checkpoint") continue;
    lastCheckpoint = seq;
    const { source, files, turnId: owner = event.turnId } = event.data;
    if (!isOwnWork(event.data) || !files[0]) continue;
    const paths =
      oneLine(files[0].path, LABEL_CHARS) + (files.length > 1 ? ` and ${files.length - 1} more` : "");
    steps.push(
      source === "rewind" ? { seq, label: `Rewind of ${paths}` } : { seq, turnId: owner, label: paths },
    );
    if (owner && source === "agent") change(owner, { after: seq });
  }
  return { turns, steps, lastCheckpoint, landing };
}

/** With neither field, all of the conversation. */
export interface Range {
  turn?: string;
  step?: number;
}

export const queryOf = ({ turn, step }: Range): DiffQuery =>
  step ? { from: step - 1, to: step } : { turnId: turn };

/** The seqs on either side of a turn or a step. */
export function boundsOf(
  { turn, step }: Range,
  history: History | undefined,
): Pick<TurnSpan, "before" | "after"> | undefined {
  return step ? { before: step - 1, after: step } : history?.turns.get(turn ?? "");
}

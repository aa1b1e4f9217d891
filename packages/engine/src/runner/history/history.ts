import {
  type EarlierCall,
  type EventData,
  foldToolCall,
  isFinished,
  isTurnEnd,
  type LogEvent,
  type Part,
  type Store,
  steeredInto,
  textOf,
  traitsOf,
} from "@threadkeep/contract";
import { describeAnswer } from "@threadkeep/internal/question/form";
import { oneLine } from "@threadkeep/internal/text/one-line";
import { invariant } from "../../core/invariant.ts";
import { hiddenTurnsOf } from "../../core/rewinds.ts";
import { ENDED_TURNS_KEPT, type State, type Turn } from "../../core/state.ts";
import { readEvent, scan } from "../../log/scan.ts";
import { cutText } from "../../output/cutting.ts";

const MESSAGE_BYTES = 6000;
const FIRST_MESSAGE_BYTES = 16_000;
const REPLY_BYTES = 6000;
const RESULT_BYTES = 400;
const CALLS_KEPT = 200;
const ADDED_BYTES = 2000;
const ADDED_KEPT = 8;

export interface CallSummary extends EarlierCall {
  result?: string;
}

/** A turn, small enough to tell an agent of, however large it was. */
export interface TurnSummary {
  turnId: string;
  harness: string;
  message: string;
  /** What else the user said in it: steers, and answers to its questions. */
  added: string[];
  reply: string;
  calls: CallSummary[];
  /** How it ended, or how its last attempt stopped. */
  outcome?: string;
  /** Where the calls of its last attempt begin. An agent may use an id again in another attempt. */
  attemptStart: number;
}

export interface History {
  /** Finished turns that the session has not seen, oldest first. */
  earlier: TurnSummary[];
  /** The conversation's first message, if the session has not seen it. */
  opening?: { turnId: string; message: string };
  /** There were more before those. */
  truncated: boolean;
  /** The earlier attempts at this turn, if it had any. */
  current?: TurnSummary;
}

export async function readMessage(store: Store, id: string, { seq }: Pick<Turn, "seq">): Promise<Part[]> {
  const event = await readEvent(store, id, seq);
  return invariant(
    event?.type === "message.admitted" ? event.data.parts : undefined,
    "a turn has its message",
  );
}

/** Reads what a session that knows the log up to `coversSeq` has missed, in flat memory. */
export async function readHistory(
  store: Store,
  state: State,
  turn: Turn,
  coversSeq: number,
): Promise<History> {
  const hidden = new Set(hiddenTurnsOf(state));
  const missed = state.ended.filter(({ id, endSeq }) => endSeq > coversSeq && !hidden.has(id));
  const wanted = turn.attempts > 0 ? [...missed, turn] : missed;
  const summaries = new Map<string | undefined, TurnSummary>();
  if (wanted.length > 0) {
    const ids = new Set<string | undefined>(wanted.map(({ id }) => id));
    const noteAdded = addedReader(summaries);
    for await (const entries of scan(store, state.id, Math.min(...wanted.map(({ seq }) => seq)) - 1)) {
      for (const { event } of entries) {
        if (ids.has(event.turnId)) add(summaries, event);
        noteAdded(event);
      }
    }
  }
  const first = hidden.has(state.firstEnded?.id ?? "") ? undefined : state.firstEnded;
  const opening = first && first.endSeq > coversSeq ? await readMessage(store, state.id, first) : undefined;
  return {
    opening: first && opening && { turnId: first.id, message: cutText(textOf(opening), FIRST_MESSAGE_BYTES) },
    // In the order in which they ran: a steer may have gone ahead of an older message.
    earlier: missed.flatMap(({ id }) => summaries.get(id) ?? []),
    truncated:
      state.ended.length === ENDED_TURNS_KEPT &&
      (state.ended[0]?.endSeq ?? 0) > coversSeq &&
      state.turnCount - state.turns.length - hidden.size > missed.length,
    current: summaries.get(turn.id),
  };
}

/** Pairs each steer with the turn that took it, and each answer with its question. */
function addedReader(summaries: Map<string | undefined, TurnSummary>): (event: LogEvent) => void {
  const steers = new Map<string | undefined, string>();
  let question: EventData<"question.asked"> | undefined;
  const note = (turnId: string | undefined, text: string) => {
    const added = summaries.get(turnId)?.added ?? [];
    if (added.push(cutText(text, ADDED_BYTES)) > ADDED_KEPT) added.shift();
  };
  return (event) => {
    if (event.type === "message.admitted" && event.data.steer)
      steers.set(event.turnId, cutText(textOf(event.data.parts), ADDED_BYTES));
    if (event.type === "question.asked") question = event.data;
    if (event.type === "question.answered" && question && event.data.values) {
      const answer = describeAnswer(question.schema, event.data.values).join("; ");
      note(event.turnId, `User, when asked "${oneLine(question.message)}": ${answer}`);
    }
    const [into, steer] = [steeredInto(event), steers.get(event.turnId)];
    if (into && steer) note(into, `User, while it ran: ${steer}`);
    if (isTurnEnd(event)) steers.delete(event.turnId);
  };
}

function add(summaries: Map<string | undefined, TurnSummary>, event: LogEvent): void {
  if (event.type === "message.admitted") {
    const { turnId = "", data } = event;
    const message = cutText(textOf(data.parts), MESSAGE_BYTES);
    summaries.set(turnId, {
      turnId,
      harness: data.harness,
      message,
      added: [],
      reply: "",
      calls: [],
      attemptStart: 0,
    });
  }
  const summary = summaries.get(event.turnId);
  if (!summary) return;

  switch (event.type) {
    case "turn.started":
      summary.attemptStart = summary.calls.length;
      break;
    case "agent.text":
      summary.reply = keepEnd(summary.reply + event.data.text, REPLY_BYTES);
      break;
    case "tool.called":
    case "tool.updated": {
      const call = callOf(summary, event.data.toolCallId);
      const { kind, title, exitCode, output, ...state } = foldToolCall(
        { ...call, output: call.result },
        event,
      );
      Object.assign(call, { kind, title: oneLine(title), result: output && keepEnd(output, RESULT_BYTES) });
      if (exitCode !== undefined) call.exitCode = exitCode;
      if (isFinished(state)) call.outcome = state.status;
      if (event.type === "tool.called" && /\S$/.test(summary.reply)) summary.reply += "\n";
      break;
    }
    case "approval.requested":
      Object.assign(callOf(summary, event.data.toolCallId), { outcome: "not_run", title: event.data.title });
      break;
    case "question.asked":
      if (event.data.toolCallId) callOf(summary, event.data.toolCallId).outcome = "not_run";
      break;
    case "approval.used":
      callOf(summary, event.data.toolCallId).outcome = "unknown";
      break;
    case "turn.blocked":
      // It usually comes before an attempt begins, so the last attempt's outcome stands.
      break;
    default:
      if (traitsOf(event).endsAttempt) summary.outcome = event.type.slice("turn.".length);
  }
}

/** The end of a reply or a result says the most. Copy it, since a slice keeps the whole string alive. */
function keepEnd(text: string, length: number): string {
  return text.length <= length ? text : `…${Buffer.from(text.slice(1 - length)).toString()}`;
}

function callOf(summary: TurnSummary, toolCallId: string): CallSummary {
  const known = summary.calls.findLast(
    (call, index) => index >= summary.attemptStart && call.toolCallId === toolCallId,
  );
  if (known) return known;
  const call: CallSummary = { toolCallId, kind: "other", title: toolCallId, outcome: "unknown" };
  if (summary.calls.push(call) > CALLS_KEPT) {
    summary.calls.shift();
    summary.attemptStart = Math.max(0, summary.attemptStart - 1);
  }
  return call;
}

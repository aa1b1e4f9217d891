import {
  type EventData,
  type EventOf,
  foldToolCall,
  isFinished,
  isTurnEnd,
  steeredInto,
  type TurnEnd,
  traitsOf,
} from "@threadkeep/contract";
import type { TailEvent } from "./log-tail.ts";
import type { Frame, Step } from "./marks.ts";

export interface CallRecord {
  title?: string;
  /** It was allowed, so it may have done any part of its work. */
  begun: boolean;
  outcome?: "completed" | "failed";
  output: string;
  images?: EventData<"tool.updated">["images"];
}

export interface SteerRecord {
  id: string;
  /** The seq of the event that took it. That is its position in the turn. */
  seq: number;
  /** Absent if it lies before the loaded part of the log. */
  message?: EventOf<"message.admitted">;
}

/** One turn, as far as the loaded part of the log has it. */
export interface TurnRecord {
  id: string;
  /** Absent if it lies before the loaded part of the log. */
  message?: EventOf<"message.admitted">;
  steps: { seq: number; step: Step }[];
  steers: SteerRecord[];
  frame?: Frame;
  /** The turn's last summary. It is kept with its turn, so that a rewind drops it too. */
  summary?: string;
  calls: Map<string, CallRecord>;
  /** As it was streamed. For our own turns the steps count instead, since this may stop halfway. */
  text: string;
  end?: TurnEnd;
}

/** The turns that ran, in order. A message that is queued, was cancelled in the queue, or steered a turn is not one. */
export function turnsIn(events: readonly TailEvent[]): TurnRecord[] {
  const messages = new Map<string, TurnRecord["message"]>();
  const turns = new Map<string, TurnRecord>();
  for (const event of events) {
    const id = event.turnId;
    if (id === undefined) continue;
    if (event.type === "message.admitted") messages.set(id, event);
    const host = steeredInto(event);
    if (host) turns.get(host)?.steers.push({ id, seq: event.seq, message: messages.get(id) });
    if (!turns.has(id) && (event.type === "turn.started" || traitsOf(event).source === "agent"))
      turns.set(id, { id, message: messages.get(id), steps: [], steers: [], calls: new Map(), text: "" });
    const turn = turns.get(id);
    if (turn) apply(turn, event);
  }
  return [...turns.values()];
}

function apply(turn: TurnRecord, event: TailEvent): void {
  if (event.mark) turn.frame = event.mark.value;
  if (event.mark?.kind === "model.step") turn.steps.push({ seq: event.seq, step: event.mark.value });
  if (event.mark?.kind === "model.summary") turn.summary = event.mark.value.text;
  if (isTurnEnd(event)) turn.end = event;
  if (event.type === "agent.text") turn.text += event.data.text;
  if (event.type === "approval.used") callIn(turn, event.data.toolCallId).begun = true;
  if (event.type === "tool.called" || event.type === "tool.updated") {
    const call = callIn(turn, event.data.toolCallId);
    const {
      title,
      output = "",
      images,
      ...state
    } = foldToolCall({ toolCallId: event.data.toolCallId, kind: "other", title: "", ...call }, event);
    Object.assign(call, { title, output, images }, isFinished(state) && { outcome: state.status });
  }
}

function callIn({ calls }: TurnRecord, id: string): CallRecord {
  const call = calls.get(id) ?? { begun: false, output: "" };
  calls.set(id, call);
  return call;
}

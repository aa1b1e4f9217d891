import {
  type EventOf,
  eventDataSchemas,
  type LogEvent,
  type SearchMatch,
  textOf,
} from "@threadkeep/contract";
import { commandOf } from "@threadkeep/internal/approval/action";

/** Text that a person reads as one, though it may have come in many events. */
export interface Passage {
  source: SearchMatch["source"];
  text: string;
  pieces: Fragment[];
}

interface Fragment {
  event: LogEvent;
  /** Where it is in the passage. */
  start: number;
  end: number;
  /** Where it starts in all the text of its event. */
  offset: number;
}

interface ToolCall {
  details: Set<string>;
  output?: Passage;
}

export const READ_TYPES = [
  "message.admitted",
  "agent.text",
  "agent.thought",
  "tool.called",
  "tool.updated",
] as const;

/** False for an event with no text, and for one whose data is not as its type says. */
export function holdsText(event: LogEvent): boolean {
  const type = READ_TYPES.find((each) => each === event.type);
  return type !== undefined && eventDataSchemas[type].safeParse(event.data).success;
}

/** Joins the text of events that pass {@link holdsText}. What a tool call repeats is taken once. */
export function passagesOf(events: LogEvent[]): Passage[] {
  const passages: Passage[] = [];
  const calls = new Map<string, ToolCall>();
  let words: Passage | undefined;

  function begin(source: Passage["source"]): Passage {
    const passage = { source, text: "", pieces: [] };
    passages.push(passage);
    return passage;
  }

  function addToolCall(event: EventOf<"tool.called" | "tool.updated">): void {
    const { toolCallId, output, outputDelta } = event.data;
    const key = `${event.turnId} ${toolCallId}`;
    const call = (event.type === "tool.updated" && calls.get(key)) || { details: new Set<string>() };
    calls.set(key, call);

    let offset = 0;
    for (const detail of detailsOf(event)) {
      if (!call.details.has(detail)) extend(begin("tool"), event, detail, offset);
      call.details.add(detail);
      offset += detail.length;
    }
    if (output !== undefined) {
      if (!call.output || !output.startsWith(call.output.text)) call.output = begin("tool");
      const known = call.output.text.length;
      extend(call.output, event, output.slice(known), offset + known);
      offset += output.length;
    }
    if (outputDelta !== undefined) {
      call.output ??= begin("tool");
      extend(call.output, event, outputDelta, offset);
    }
  }

  for (const event of events) {
    if (event.type === "message.admitted") {
      extend(begin("message"), event, textOf(event.data.parts));
    } else if (event.type === "agent.text" || event.type === "agent.thought") {
      const source = event.type === "agent.text" ? "agent" : "thought";
      if (words?.source !== source || words.pieces[0]?.event.turnId !== event.turnId) words = begin(source);
      extend(words, event, event.data.text);
    } else if (event.type === "tool.called" || event.type === "tool.updated") {
      if (event.type === "tool.called") words = undefined;
      addToolCall(event);
    }
  }
  return passages;
}

/** One text that holds each passage of these events whole, and is far cheaper to make. */
export function allTextOf(events: LogEvent[]): string {
  let [words, rest] = ["", ""];
  const outputs = new Map<string, string>();
  for (const event of events) {
    if (event.type === "message.admitted") rest += `\n${textOf(event.data.parts)}`;
    else if (event.type === "agent.text" || event.type === "agent.thought") words += event.data.text;
    else if (event.type === "tool.called" || event.type === "tool.updated") {
      for (const detail of detailsOf(event)) rest += `\n${detail}`;
      const { toolCallId, output = "", outputDelta = "" } = event.data;
      if (!output && !outputDelta) continue;
      const key = `${event.turnId} ${toolCallId}`;
      outputs.set(key, (outputs.get(key) ?? "") + output + outputDelta);
    }
  }
  return [words, rest, ...outputs.values()].join("\n");
}

function extend(passage: Passage, event: LogEvent, text: string, offset = 0): void {
  const start = passage.text.length;
  passage.pieces.push({ event, start, end: start + text.length, offset });
  passage.text += text;
}

/** A call's title, and what its input and diffs say beyond that. */
function detailsOf({ data }: EventOf<"tool.called" | "tool.updated">): string[] {
  const { title = "", input, diffs = [] } = data;
  if (!input && diffs.length === 0) return [title];
  const values = [
    ...Object.values({ ...input, command: commandOf(data) }),
    ...diffs.flatMap(({ path, oldText, newText }) => [path, oldText, newText]),
  ];
  return [
    title,
    ...values.filter((value): value is string => typeof value === "string" && !title.includes(value)),
  ];
}

// A turn's events as spans, by OpenTelemetry's conventions for generative AI. Ids and times follow from the log
// alone, so every process arrives at the same ones.
import { hash } from "node:crypto";
import {
  type EventData,
  isFinished,
  isTurnEnd,
  type LogEvent,
  type TurnUsage,
  traitsOf,
  turnEndTypes,
} from "@threadkeep/contract";

type Attributes = Record<string, string | number | string[] | undefined>;

export interface Span {
  traceId: string;
  spanId: string;
  parentId?: string;
  name: string;
  /** In milliseconds since 1970. */
  start: number;
  end: number;
  /** It failed if it has an `error.type`. */
  attributes: Attributes;
}

/** All of an event that may reach a span. Text stays behind here. */
export interface Step extends Pick<LogEvent, "type" | "seq" | "hash"> {
  time: number;
  /** Of the tool call or the wait that it is about. */
  subject?: string;
  kind?: string;
  outcome?: string;
  errorCode?: string;
  isAutomatic?: boolean;
  usage?: TurnUsage;
  settings?: Partial<Pick<EventData<"message.admitted">, "harness" | "model" | "traceparent" | "adopted">>;
}

const PROVIDERS = new Map([
  ["claude", "anthropic"],
  ["codex", "openai"],
  ["gemini", "gcp.gen_ai"],
]);

/** After it no agent works on the turn, for now or for good. */
export const isStop = (event: { type: string }) => traitsOf(event).endsAttempt === true;

/** An agent chooses some ids and codes, and could put a path or a sentence there. */
const ifPlain = (word: string | undefined) => (word && /^[\w-]{1,128}$/.test(word) ? word : undefined);

export function toStep(event: LogEvent): Step {
  return {
    type: event.type,
    seq: event.seq,
    hash: event.hash,
    time: Date.parse(event.at),
    ...detailsOf(event),
  };
}

function detailsOf(event: LogEvent): Partial<Step> {
  switch (event.type) {
    case "message.admitted": {
      const { harness, model, traceparent, adopted } = event.data;
      return { settings: { harness, model, traceparent, adopted } };
    }
    case "turn.switched":
      return { settings: { harness: event.data.harness, model: event.data.model } };
    case "agent.usage":
      return { usage: event.data.turn };
    case "tool.called":
    case "tool.updated":
      return { subject: event.data.toolCallId, kind: event.data.kind, outcome: event.data.status };
    case "approval.requested":
      return { subject: event.data.approvalId };
    case "approval.decided":
      return {
        subject: event.data.approvalId,
        outcome: event.data.decision,
        isAutomatic: event.data.automatic,
      };
    case "approval.withdrawn":
      return { subject: event.data.approvalId, outcome: "withdrawn" };
    case "question.asked":
      return { subject: event.data.questionId };
    case "question.answered":
      return { subject: event.data.questionId, outcome: event.data.values ? "answered" : "declined" };
    case "question.withdrawn":
      return { subject: event.data.questionId, outcome: "withdrawn" };
    case "budget.reached":
    case "budget.released":
      return { subject: event.data.waitId };
    case "turn.completed":
      return { outcome: ifPlain(event.data.stopReason) };
    case "turn.failed":
      return { errorCode: ifPlain(event.data.error.code) ?? "_OTHER" };
    default:
      return {};
  }
}

/** A span that the step `from` began. */
interface Interval {
  from: Step;
  name: string;
  attributes: Attributes;
  end?: { seq: number; time: number };
}

/** The spans that `stop` ended, or that ended since the stop before it. `all` begins with the turn's message. */
export function spansUpTo(stop: LogEvent, all: Step[]): Span[] {
  const steps = all.filter(({ seq }) => seq <= stop.seq);
  const [message] = steps;
  const [, traceId, parentId, flags = "01"] = message?.settings?.traceparent?.split("-") ?? [];
  const isSampled = Number.parseInt(flags, 16) % 2 === 1;
  // A steer that was taken is part of another turn, and an adopted turn ran at times that the log does not have.
  const isTaken = stop.type === "turn.completed" && stop.data.steeredInto !== undefined;
  if (!message || !isSampled || isTaken || message.settings?.adopted) return [];

  const idOf = (of: string, { hash: eventHash }: Step) => hash("sha256", `${of} ${eventHash}`);
  const turnSpanId = idOf("turn", message).slice(0, 16);
  const toSpan = ({ from, name, end, attributes }: Interval): Span => ({
    traceId: traceId ?? idOf("trace", message).slice(0, 32),
    spanId: idOf("part", from).slice(0, 16),
    parentId: turnSpanId,
    name,
    start: from.time,
    // Two machines may have written the start and the end.
    end: Math.max(from.time, end?.time ?? 0),
    attributes: {
      "gen_ai.conversation.id": stop.conversationId,
      "threadkeep.turn.id": stop.turnId,
      ...attributes,
    },
  });

  const sentUpTo = steps.findLast((step) => isStop(step) && step.seq < stop.seq)?.seq ?? 0;
  const parts = [...toolCallsOf(steps), ...waitsOf(steps)].filter(({ end }) => end && end.seq > sentUpTo);
  const turn = isTurnEnd(stop) ? [{ ...toSpan(turnOf(message, steps)), spanId: turnSpanId, parentId }] : [];
  return [...parts.map(toSpan), ...turn];
}

function turnOf(message: Step, steps: Step[]): Interval {
  const { harness = "", model } = steps.findLast((step) => step.settings)?.settings ?? {};
  const usage = steps.findLast((step) => step.usage)?.usage ?? {};
  const inputs = [usage.inputTokens, usage.cachedReadTokens, usage.cachedWriteTokens].filter(
    (it) => it !== undefined,
  );
  const end = steps.at(-1) ?? message;
  return {
    from: message,
    end,
    name: `invoke_agent ${harness}`,
    attributes: {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.provider.name": PROVIDERS.get(harness) ?? harness,
      "gen_ai.agent.name": harness,
      "gen_ai.request.model": model,
      "gen_ai.response.finish_reasons": end.outcome ? [end.outcome] : undefined,
      // The conventions count cached tokens as input, and the log does not.
      "gen_ai.usage.input_tokens": inputs.length > 0 ? inputs.reduce((sum, count) => sum + count) : undefined,
      "gen_ai.usage.output_tokens": usage.outputTokens,
      "gen_ai.usage.cache_read.input_tokens": usage.cachedReadTokens,
      "gen_ai.usage.cache_creation.input_tokens": usage.cachedWriteTokens,
      "error.type": end.errorCode,
      "threadkeep.outcome": end.type.slice("turn.".length),
      "threadkeep.turn.attempts": steps.filter(({ type }) => type === "turn.started").length,
      "threadkeep.cost.usd": usage.cost?.currency === "USD" ? usage.cost.amount : undefined,
    },
  };
}

function toolCallsOf(steps: Step[]): Interval[] {
  const calls: Interval[] = [];
  const open = new Map<string | undefined, Interval>();
  let [agent, lastHeard] = ["", 0];
  function finish(call: Interval, end: Interval["end"], outcome: string): void {
    open.delete(call.from.subject);
    call.end = end;
    call.attributes["threadkeep.outcome"] = outcome;
    if (outcome === "failed") call.attributes["error.type"] = "tool_error";
  }

  for (const step of steps) {
    const { type, subject, kind, outcome } = step;
    agent = step.settings?.harness ?? agent;
    if (type === "tool.called" && !open.has(subject)) {
      const attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.agent.name": agent,
        "gen_ai.tool.call.id": ifPlain(subject),
      };
      const call = { from: step, name: "", attributes };
      calls.push(call);
      open.set(subject, call);
    }
    const call = type.startsWith("tool.") ? open.get(subject) : undefined;
    if (call && kind) {
      // A call's title holds its command or its path, so its kind stands for the tool's name.
      call.name = `execute_tool ${kind}`;
      call.attributes["gen_ai.tool.name"] = kind;
    }
    if (call && outcome && isFinished({ status: outcome })) finish(call, step, outcome);
    // A crash is recorded only when the next runner comes, which may be days later.
    const time = type === "turn.interrupted" ? lastHeard : step.time;
    if (isStop(step)) for (const each of open.values()) finish(each, { seq: step.seq, time }, "unfinished");
    if (traitsOf(step).source === "agent") lastHeard = step.time;
  }
  return calls;
}

function waitsOf(steps: Step[]): Interval[] {
  return steps.flatMap((from, index): Interval[] => {
    const wait = waitThatBegins(from);
    if (!wait) return [];
    let at = index + 1;
    const isEnd = (step?: Step) =>
      !step || wait.isEnd(step) || turnEndTypes.some((type) => type === step.type);
    while (!isEnd(steps[at])) at++;
    const end = steps[at];
    // A rule decides in the same write as the request, so nothing waited.
    if (end?.isAutomatic && end.time === from.time) return [];
    const outcome = end && wait.isEnd(end) ? end.outcome : undefined;
    const attributes = { "threadkeep.wait.kind": wait.kind, "threadkeep.outcome": outcome };
    return [{ from, end, name: `wait ${wait.kind}`, attributes }];
  });
}

function waitThatBegins(from: Step): { kind: string; isEnd(step: Step): boolean } | undefined {
  if (from.type === "message.admitted") {
    const isTakenUp = (step: Step) => ["turn.started", "turn.slept", "budget.reached"].includes(step.type);
    return { kind: "queue", isEnd: isTakenUp };
  }
  if (from.type === "turn.slept") return { kind: "sleep", isEnd: ({ type }) => type === "wake.requested" };
  const kind = traitsOf(from).opensWait;
  return kind && { kind, isEnd: (step) => traitsOf(step).endsWait === true && step.subject === from.subject };
}

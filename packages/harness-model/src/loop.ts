import { hasCode, ThreadkeepError, type TurnContext, type TurnResult } from "@threadkeep/contract";
import type { LanguageModelUsage } from "ai";
import { askModel } from "./ask-model.ts";
import { withDigest } from "./call-input.ts";
import { type Cut, contextOf, type ModelContext } from "./context.ts";
import { type TurnRecord, turnsIn } from "./history.ts";
import { firstMessage, openLogTail } from "./log-tail.ts";
import { type Call, callsOf, eventOf, type Frame, type Step } from "./marks.ts";
import { createOutputLimit } from "./output-limit.ts";
import type { Model } from "./providers.ts";
import { summarise } from "./summary.ts";
import { announce, runCall } from "./tool-calls.ts";
import type { Toolbox } from "./toolbox.ts";

/** In tokens. A model that refuses this much will not be helped by trimming. */
const MIN_BUDGET = 1000;

interface Agent {
  harness: string;
  model: Model;
  modelName: string;
  instructions: string;
  toolbox: Toolbox;
  contextTokens: number;
  maxSteps: number;
}

/**
 * Reads the log, does the one thing that it calls for, writes that down, and reads again. A resumed
 * turn takes the same path as a live one, but for a call whose input the log could not keep whole.
 */
export async function runTurn(turn: TurnContext, agent: Agent): Promise<TurnResult> {
  const { harness, model, instructions, toolbox } = agent;
  const reader = { harness, model: agent.modelName, budget: agent.contextTokens };
  const tail = await openLogTail(turn.getEvents);
  const spent = { inputTokens: 0, outputTokens: 0 };
  const outputLimit = createOutputLimit(model);
  const first = await firstMessage(turn);
  const steers = new Map(turn.steers?.earlier.map(({ turnId, parts }) => [turnId, parts]));
  let answered = 0;
  /** The cut for which a summary was last requested, so that a failed request is not repeated. */
  let summarisedTo: string | undefined;
  let written: Call[] = [];

  async function recall(): Promise<{ context: ModelContext; record: TurnRecord }> {
    await turn.flush();
    await tail.catchUp();
    for (;;) {
      turn.signal.throwIfAborted();
      const turns = turnsIn(tail.events).filter(({ id }) => !turn.hiddenTurns?.includes(id));
      const record = turns.at(-1);
      for (const { id, message } of record?.id === turn.turnId ? record.steers : [])
        if (message) steers.set(id, message.data.parts);
      const current = { turnId: turn.turnId, parts: turn.parts, steers };
      const context = contextOf({ turns, whole: tail.whole, first }, current, reader);
      if (context && record) return { context, record };
      if (tail.whole) throw new ThreadkeepError("internal", "The turn is not in its conversation's log.");
      await tail.readEarlier();
    }
  }

  function count(usage: LanguageModelUsage, contextUsed?: number): void {
    spent.inputTokens += usage.inputTokens ?? 0;
    spent.outputTokens += usage.outputTokens ?? 0;
    turn.emitEvent({ type: "agent.usage", data: { ...spent, contextUsed } });
  }

  function recordSummary(frame: Frame, text: string | undefined): void {
    turn.emitEvent(eventOf({ kind: "model.summary", value: { ...frame, text } }));
  }

  async function takeSummary(frame: Frame, cut: Cut): Promise<void> {
    summarisedTo = frame.from;
    const { text, usage } = await summarise(turn, model, cut);
    if (text) recordSummary(frame, text);
    if (usage) count(usage);
  }

  async function takeStep({ messages, frame, cut }: ModelContext, index: number): Promise<void> {
    if (index <= answered)
      throw new ThreadkeepError("agent_failed", "The store did not keep the model's reply.");
    const { tools } = toolbox;
    const { usage, ...reply } = await askModel(turn, {
      model,
      instructions,
      tools,
      messages,
      index,
      outputLimit,
    });
    const content = reply.content.map((part) =>
      part.type === "tool-call" ? withDigest(turn, toolbox, part) : part,
    );
    const step = { ...frame, index, ...reply, content };
    written = callsOf(step);
    answered = index;
    closeText(turn, step);
    // No new summary was made. The last one is written again, since the log is read back only to the cut.
    if (cut) recordSummary(frame, cut.earlierSummary);
    turn.emitEvent(eventOf({ kind: "model.step", value: step }));
    // Before the calls, since the runner checks its budgets when it hears of one.
    count(usage, usage.totalTokens);
    for (const call of callsOf(step)) announce(turn, toolbox, call);
  }

  function trimHarder(error: unknown, { frame, tokens, cut }: ModelContext): void {
    const shrankLastTime = tokens <= (frame.limit ?? Infinity);
    if (!hasCode(error, "too_large") || !shrankLastTime) throw error;
    const limit = Math.max(MIN_BUDGET, Math.floor(tokens * 0.7));
    if (limit >= tokens) throw error;
    if (cut) recordSummary(frame, cut.earlierSummary);
    turn.emitEvent(eventOf({ kind: "model.overflow", value: { ...frame, limit } }));
  }

  for (;;) {
    const { context, record } = await recall();
    tail.forgetBefore(context.firstSeq);
    const { step, seq = 0 } = record.steps.at(-1) ?? {};
    const taken = step?.index ?? 0;
    // A call that began and has no result is never run again: the model is told that it is in doubt.
    const call = (step ? callsOf(step) : []).find(({ id }) => {
      const known = record.calls.get(id);
      return !known?.begun && !known?.outcome;
    });

    if (call) {
      if (!record.calls.has(call.id)) announce(turn, toolbox, call);
      await runCall(
        turn,
        toolbox,
        call,
        written.find(({ id }) => id === call.id),
      );
      continue;
    }
    // A steer that would get no step is left, and so becomes the next turn.
    const mayGoOn = taken < agent.maxSteps && (step?.stopReason ?? "end_turn") === "end_turn";
    if (mayGoOn && (await takeSteers(turn))) continue;

    if (step?.stopReason && !record.steers.some((steer) => steer.seq > seq)) {
      closeText(turn, step);
      return { stopReason: step.stopReason };
    }
    if (taken >= agent.maxSteps) return { stopReason: "max_turn_requests" };
    if (context.cut && context.frame.from !== summarisedTo) await takeSummary(context.frame, context.cut);
    else await takeStep(context, taken + 1).catch((error) => trimHarder(error, context));
  }
}

/** Takes the waiting steers, if any. The model reads them from the log, so a crash repeats none. */
async function takeSteers(turn: TurnContext): Promise<boolean> {
  let any = false;
  await turn.steers?.take(() => {
    any = true;
    return true;
  });
  return any;
}

/**
 * An empty thought is not stored. It makes the runner let go of text that it holds back for masking,
 * and shows it that the turn had a reply, even if an earlier attempt streamed that.
 */
function closeText(turn: TurnContext, { content }: Step): void {
  if (content.some(({ type }) => type === "text"))
    turn.emitEvent({ type: "agent.thought", data: { text: "" } });
}

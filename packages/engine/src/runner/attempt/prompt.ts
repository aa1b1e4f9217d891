import {
  type AgentEvent,
  actionSchema,
  type ErrorInfo,
  eventQuerySchema,
  type HarnessEvent,
  hasCode,
  limits,
  type Part,
  parse,
  type Steer,
  type TurnContext,
  traitsOf,
} from "@threadkeep/contract";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import { operationIdOf } from "../../core/attempts.ts";
import type { RunnerCommand, TurnFence } from "../../core/commands.ts";
import { hiddenTurnsOf } from "../../core/rewinds.ts";
import { amountsOf } from "../../core/spend.ts";
import type { Turn } from "../../core/state.ts";
import { actorOf, type FencedWriter, stateOf, submitFrom } from "../../log/fenced-writer.ts";
import { readPage } from "../../log/pages.ts";
import { storableEvent } from "../../output/harness-events.ts";
import { createRecorder } from "../../output/recorder.ts";
import type { CallSummary } from "../history/history.ts";
import type { PreparedTurn } from "../session/prepared-turn.ts";
import type { Session } from "../session/sessions.ts";
import { createApprovalGate } from "./approval-gate.ts";
import type { Checkpointer } from "./checkpointer.ts";
import { endingOf, failure, storableError } from "./endings.ts";
import { fitForModel } from "./fit-for-model.ts";
import { startIdleTimer } from "./idle-timer.ts";
import type { Meter } from "./meter.ts";
import { createQuestionGate } from "./question-gate.ts";
import type { RunnerContext } from "./runner-context.ts";
import { createSteering } from "./steering.ts";
import { commandsOf, isClear, requireSupported } from "./turn-options.ts";
import { createWaitLine } from "./wait-line.ts";

export interface PromptOptions {
  writer: FencedWriter;
  fence: TurnFence;
  turn: Turn;
  prepared: PreparedTurn;
  checkpointer: Checkpointer;
  session: Session;
  parts: Part[];
  briefing?: string;
  /** Those that earlier attempts took. Absent if this one takes none. */
  steers?: Steer[];
  earlierCalls: CallSummary[];
  meter: Meter;
  /** The model has answered, so its provider has no limit on this login. */
  onAnswered(): Promise<void>;
  onLimit(error: ErrorInfo, retryAt?: number): Promise<RunnerCommand>;
  /** Aborts when the attempt is over. */
  signal: AbortSignal;
  /** Ends the attempt with this command, or with none. Only the first call counts. */
  settle(command?: RunnerCommand): void;
  /** Ends the attempt, because the log cannot be written. */
  onFailure(error: unknown): void;
}

export interface RunningPrompt {
  /** Settles when the harness has returned. */
  returned: Promise<void>;
  flush(): Promise<void>;
  /** Makes all output so far durable, and takes no more. */
  end(): Promise<void>;
}

/** Hands a turn to its agent, and carries what the agent does to the log. */
export function prompt({ options, clock }: RunnerContext, attempt: PromptOptions): RunningPrompt {
  const { writer, fence, turn, prepared, checkpointer, session, signal, settle, onFailure } = attempt;
  const { store, idleTimeoutMs = limits.agentIdleMs } = options;
  const { masker, envFiles, harness } = prepared;
  const conversationId = writer.log.id;
  let hadOutput = attempt.earlierCalls.length > 0;
  let sawImage = [attempt, ...(attempt.steers ?? [])].some(hasImage);
  let ended = false;

  const recorder = createRecorder({
    masker,
    clock,
    paceMs: store.paceMs,
    write: checkpointer.record,
    onPreview: (event) =>
      options.onPreview?.(conversationId, event, {
        turnId: turn.id,
        actor: actorOf(fence),
        after: stateOf(writer).head.seq,
      }),
    onFailure,
  });
  session.sendRefusalsTo((event) => recorder.emit(event));
  const idleTimer = startIdleTimer(clock, idleTimeoutMs, (error) =>
    settle({ type: "finish", fence, ending: failure(error, masker) }),
  );
  const line = createWaitLine({ writer, fence, signal, onFailure });
  const gate = { line, recorder, masker, clock };
  const requestApproval = createApprovalGate({
    ...gate,
    store,
    state: () => stateOf(writer),
    prepared,
    checkpointer,
    repeatable: options.repeatable,
  });
  const askQuestion = createQuestionGate(gate);
  const steering =
    attempt.steers &&
    createSteering({
      store,
      writer,
      line,
      recorder,
      earlier: attempt.steers,
      onTaken(steer) {
        idleTimer.reset();
        sawImage ||= hasImage(steer);
      },
      onFailure,
    });

  /**
   * Parks the turn if a budget is used up, and then waits for the agent to be stopped. It is called when the agent means to go on,
   * so a turn that is about to end is let end.
   */
  async function keepToBudget(): Promise<void> {
    await recorder.flush();
    const status = await attempt.meter.check().catch(onFailure);
    if (!status) return;
    await attempt.meter.callsFinished(signal);
    settle({ type: "reach-budget", fence, status });
    await new Promise<void>((resolve) => onAbort([signal], resolve));
  }

  async function record(given: HarnessEvent[]): Promise<void> {
    signal.throwIfAborted();
    idleTimer.reset();
    const events = given.map((event) => storableEvent(event, harness, masker));
    hadOutput = true;
    try {
      await submitFrom(writer, { type: "record", fence, events });
    } catch (error) {
      onFailure(error);
      throw error;
    }
  }

  const context: TurnContext = {
    conversationId,
    turnId: turn.id,
    operationId: operationIdOf(stateOf(writer), turn.id),
    attempt: turn.attempts + 1,
    parts: attempt.parts.map(fitForModel),
    command: turn.settings.command,
    mode: turn.settings.mode === "plan" && turn.approvedPlan === undefined ? "plan" : undefined,
    steers: steering?.steers,
    briefing: attempt.briefing,
    earlierCalls: attempt.earlierCalls.map(({ result: _, ...call }) => call),
    hiddenTurns: [...hiddenTurnsOf(stateOf(writer))],
    signal,
    emitEvent(event) {
      idleTimer.reset();
      hadOutput ||= showsWork(event);
      envFiles.beforeEvent(event);
      sawImage ||= "images" in event.data;
      // An agent reports what an attempt used only once it has stopped, which may be after a park or a cancel.
      if (ended && event.type === "agent.usage") session.emitOutsideTurn(event);
      else recorder.emit(event, ended ? undefined : checkpointer.onEvent(event));
      if (event.type !== "tool.called" || ended) return;
      void attempt.onAnswered();
      if (attempt.meter.isMetered()) void keepToBudget();
    },
    record,
    flush: recorder.flush,
    secrets: { find: masker.find, learnFrom: envFiles.beforeAction },
    requestApproval(request) {
      hadOutput = true;
      envFiles.beforeAction(actionSchema.safeParse(request.action).data ?? {});
      const asking = attempt.meter.isMetered()
        ? keepToBudget().then(() => requestApproval(request))
        : requestApproval(request);
      return idleTimer.pauseDuring(asking);
    },
    ...(turn.settings.questions && {
      askQuestion(request) {
        hadOutput = true;
        return idleTimer.pauseDuring(askQuestion(request));
      },
    }),
    getEvents: async (query = {}) =>
      readPage(store, conversationId, parse(eventQuerySchema, query, "The query")),
  };

  async function run(): Promise<RunnerCommand | undefined> {
    if (isClear(turn.settings, attempt.parts)) return { type: "clear", fence };
    try {
      requireSupported(session.agent, turn.settings);
      const result = await session.agent.prompt(context);
      if (result?.stopReason === "max_cost") {
        // With room again, as after a raise, the turn goes on in another attempt.
        const status = await recorder.flush().then(attempt.meter.check).catch(onFailure);
        if (status) return { type: "reach-budget", fence, status };
        // An agent that stops at its cost limit with nothing spent would be retried for ever. Count that as
        // a crash.
        const { spend } = stateOf(writer);
        return spend && amountsOf(spend).usd > 0 ? { type: "suspend", fence } : undefined;
      }
      const ending = endingOf(result, hadOutput, masker);
      if (ending.type === "turn.completed") await attempt.onAnswered();
      const { sessionId } = session.agent;
      const resumable = ending.type === "turn.completed" && sessionId !== undefined;
      const { fingerprint } = prepared;
      const commands = commandsOf(session.agent, masker);
      return {
        type: "finish",
        fence,
        ending,
        session: resumable ? { sessionId, fingerprint, commands } : undefined,
      };
    } catch (error) {
      // The agent was lost through no fault of its own, so the turn goes on as after a crash.
      if (hasCode(error, "unavailable")) return undefined;
      if (hasCode(error, "rate_limited") && !signal.aborted)
        return attempt.onLimit(storableError(error, masker), error.details?.retryAt);
      // Some agents find out that they need a login only when they are prompted.
      if (hasCode(error, "agent_login_required"))
        return { type: "block", fence, error: storableError(error, masker) };
      return { type: "finish", fence, ending: failure(error, masker) };
    }
  }

  /** A model that refused an image would refuse it again in every later turn of the agent's session. */
  function settleWithResult(command: RunnerCommand | undefined): void {
    if (sawImage && command?.type === "finish" && command.ending.type === "turn.failed")
      command.ending.data.discardSession = true;
    settle(command);
  }

  return {
    returned: run().then(settleWithResult),
    flush: recorder.flush,
    async end() {
      ended = true;
      idleTimer.stop();
      session.sendRefusalsTo();
      await Promise.all([recorder.end(), steering?.end()]);
    },
  };
}

const hasImage = ({ parts }: { parts: Part[] }) => parts.some(({ type }) => type === "image");

function showsWork({ type, data }: AgentEvent): boolean {
  if (type === "agent.text") return Boolean(data?.text || data?.images);
  return traitsOf({ type }).showsWork === true;
}

import type { HarnessSession, SessionOptions, TurnContext, TurnResult } from "@threadkeep/contract";
import type { PromptRun } from "./attempt.ts";
import { describeAgentError, isAgentError } from "./connection.ts";
import type { Limit } from "./limits/limit.ts";
import { limitError } from "./limits/watch.ts";
import { createPrompts, type PromptedAgent } from "./prompts.ts";
import { settlesWithin } from "./time-limit.ts";
import { noticeEvent } from "./updates.ts";

/** Some agents send more text just after they have answered the prompt. One that says it is idle has no more. */
const DRAIN_MS = 120;
const CANCEL_GRACE_MS = 2000;

interface OpenAgent extends PromptedAgent {
  options: Pick<SessionOptions, "backgroundWaitMs" | "emitEvent">;
  resumed: boolean;
  measures: HarnessSession["measures"];
  /** Text to put before the first message. */
  skillsNote?: string;
  /** Puts the model and the mode right, which the agent may have changed by itself. */
  prepare(turn: TurnContext): Promise<void>;
}

/** Runs turns on an agent whose session is open. */
export function createSession(agent: OpenAgent): HarnessSession {
  const { connection, inbox, sessionId, options } = agent;
  const { background } = inbox;
  let { skillsNote } = agent;

  async function converse(turn: TurnContext, onBegin: (attempt: PromptRun) => void): Promise<TurnResult> {
    const briefing = [skillsNote, turn.briefing].filter(Boolean).join("\n\n");
    await agent.prepare(turn);
    turn.signal.throwIfAborted();
    const { attempt, run } = createPrompts(agent, turn);
    onBegin(attempt);
    const stopReason = await run(briefing);
    if (stopReason === "end_turn") await finishBackground(turn);
    // A call that was allowed from here on would be cut off with the agent.
    attempt.end();
    if (stopReason === undefined)
      throw connection.failure("The agent's answer to session/prompt has no stop reason.");
    if (stopReason !== "cancelled" && !turn.command) skillsNote = undefined;
    await connection.quiet(DRAIN_MS, background.idle());
    const diagnostics = connection.diagnostics();
    return { ...attempt.result(stopReason), ...(diagnostics && { diagnostics }) };
  }

  /** If the session ends with its turn, the turn waits for what still runs. A warm agent carries on by itself. */
  async function finishBackground(turn: TurnContext): Promise<void> {
    const { backgroundWaitMs: limitMs } = options;
    if (limitMs !== undefined) {
      tellOfTasks(turn, `Waiting up to ${limitMs / 1000} s for`);
      await background.finish(limitMs, AbortSignal.any([turn.signal, connection.gone]));
      if (background.tasks().length > 0 && !turn.signal.aborted) await close(turn);
    } else {
      tellOfTasks(turn, "Still running in the background");
    }
  }

  function tellOfTasks(to: Pick<TurnContext, "emitEvent">, words: string): void {
    const tasks = background.tasks();
    if (tasks.length === 0) return;
    to.emitEvent(noticeEvent(`${words}: ${tasks.join("; ")}`));
  }

  function close(tell: Pick<TurnContext, "emitEvent">): Promise<void> {
    if (!connection.gone.aborted) tellOfTasks(tell, "Stopped in the background, unfinished");
    return connection.close();
  }

  async function cancel(running: Promise<unknown>, attempt: PromptRun | undefined): Promise<TurnResult> {
    // Codex lets a command run on after a cancel. Only stopping the agent is sure to end it.
    const midCall = attempt !== undefined && attempt.unfinishedCalls().length > 0;
    connection.notify("session/cancel", { sessionId });
    attempt?.end();
    const obeyed = await settlesWithin(CANCEL_GRACE_MS, running);
    if (midCall || !obeyed) await connection.close();
    return { stopReason: "cancelled" };
  }

  async function prompt(turn: TurnContext): Promise<TurnResult> {
    if (turn.signal.aborted) return { stopReason: "cancelled" };
    let attempt: PromptRun | undefined;
    let onAbort = () => {};
    let onLongWait = (_: Limit) => {};
    const interrupted = new Promise<Limit | undefined>((resolve) => {
      onAbort = () => resolve(undefined);
      onLongWait = resolve;
      turn.signal.addEventListener("abort", onAbort);
    });
    const running = converse(turn, (begun) => {
      attempt = begun;
      void begun.limits.longWait.then(onLongWait);
    });
    try {
      const first = await Promise.race([interrupted, running]);
      if (first && "stopReason" in first) return first;
      // At a limit too, since a cancel lets the agent save its session and report its cost.
      const cancelled = await cancel(running, attempt);
      if (first) throw limitError(first);
      return cancelled;
    } catch (error) {
      // An agent that failed one prompt tends to fail the next, so it is not kept.
      await connection.close();
      if (attempt?.stoppedFor()) throw attempt.stoppedFor();
      if (!isAgentError(error)) throw error;
      const limit = attempt?.limits.ofError(error);
      throw limit ? limitError(limit) : connection.failure(`The agent failed: ${describeAgentError(error)}.`);
    } finally {
      turn.signal.removeEventListener("abort", onAbort);
      inbox.end();
    }
  }

  return {
    sessionId,
    resumed: agent.resumed,
    supports: ["mode", "effort"],
    measures: agent.measures,
    steerable: agent.steerable,
    commands: inbox.commands,
    gone: connection.gone,
    isBusy: background.isBusy,
    prompt,
    close: () => close(options),
  };
}

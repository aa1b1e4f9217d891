import { type ErrorInfo, hasCode, ThreadkeepError } from "@threadkeep/contract";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import type { RunnerCommand, TurnFence } from "../../core/commands.ts";
import { fencedTurn } from "../../core/fence.ts";
import { wakeTime } from "../../core/limits.ts";
import type { Turn } from "../../core/state.ts";
import { settleWithin } from "../../log/clock.ts";
import { type FencedWriter, stateOf, submitFrom } from "../../log/fenced-writer.ts";
import { watchLog } from "../../log/watching.ts";
import { describeRewind, writeBriefing } from "../history/briefing.ts";
import { readHistory, readMessage } from "../history/history.ts";
import { type PreparedTurn, prepareTurn } from "../session/prepared-turn.ts";
import { resourceChanges } from "../session/profile-digests.ts";
import { describeUnenforced } from "../session/restrictions.ts";
import type { Session } from "../session/sessions.ts";
import { resolveConfig, type TurnConfig } from "../session/turn-config.ts";
import { type Checkpointer, createCheckpointer } from "./checkpointer.ts";
import { failure, resourcesError, storableError } from "./endings.ts";
import { type LoginLimit, loginLimitOf } from "./login-limits.ts";
import { type Meter, startMeter } from "./meter.ts";
import { commandAtLimit, handBackIfBlocked } from "./on-limit.ts";
import { prompt, type RunningPrompt } from "./prompt.ts";
import type { RunnerContext } from "./runner-context.ts";
import { readSteer } from "./steering.ts";

/** How long an agent has to stop by itself before its session is closed. */
const CANCEL_GRACE_MS = 5000;
/** A turn that sleeps because another met the limit wakes this much after it, so that only that one retries. */
const BEHIND_MS = 1000;

export interface Attempt {
  /** Settles when the outcome is in the log and the agent has stopped. It rejects only if the log fails. */
  done: Promise<void>;
  /** Stops the agent, if the turn still has this wait. */
  park(waitId: string): Promise<void>;
}

/** One try at a turn, from starting the agent to the event that says how it went. */
export function startAttempt(
  runner: RunnerContext,
  writer: FencedWriter,
  turn: Turn,
  known?: TurnConfig,
): Attempt {
  const { options, clock, masker, sessions } = runner;
  const fence: TurnFence = { ...writer.fence, turnId: turn.id, harness: turn.settings.harness };
  const stopAgent = new AbortController();
  let prepared: PreparedTurn | undefined;
  let checkpointer: Checkpointer | undefined;
  let session: Session | undefined;
  let running: RunningPrompt | undefined;
  let meter: Meter | undefined;
  let login: LoginLimit | undefined;
  let started = false;
  let briefingOwed = false;
  let fault: { error: unknown } | undefined;

  // Completion, timeout, cancel and shutdown race. The first decides which event is written, if any.
  let settled = false;
  let resolveOutcome: (command: RunnerCommand | undefined) => void;
  const outcome = new Promise<RunnerCommand | undefined>((resolve) => (resolveOutcome = resolve));

  function settle(command?: RunnerCommand): void {
    settled = true;
    resolveOutcome(command);
    // A running agent is stopped only after the outcome is written, or its reaction could pass for the outcome.
    if (!command || !running) stopAgent.abort();
  }

  function onFailure(error: unknown): void {
    // A cancel or a takeover makes our next write fail with `stale_epoch`. That is no fault.
    if (!hasCode(error, "stale_epoch", "not_found")) fault ??= { error };
    settle();
  }

  function onChange(): void {
    const current = fencedTurn(writer.log.known, fence);
    if (!current || (started && current.phase !== "running")) settle();
  }

  function onTimeout(): void {
    const reason = `It ran past its time limit of ${(turn.settings.timeoutMs ?? 0) / 1000} s.`;
    settle({ type: "finish", fence, ending: { type: "turn.cancelled", data: { reason } } });
  }

  /** The provider has refused this attempt. */
  async function onLimit(config: TurnConfig, error: ErrorInfo, retryAt?: number): Promise<RunnerCommand> {
    await running?.flush();
    const { refusals = 0 } = fencedTurn(writer.log.known, fence) ?? turn;
    const wakeAt = wakeTime({ now: clock.now(), retryAt, refusals });
    await login?.met(wakeAt, error);
    return commandAtLimit(runner, { fence, turn, config, error, wakeAt });
  }

  async function begin(): Promise<void> {
    let writeFirstCheckpoint: () => Promise<string[]>;
    let config: TurnConfig;
    try {
      meter = await startMeter(runner, writer);
      if (meter.usedUpAtStart) return settle({ type: "reach-budget", fence, status: meter.usedUpAtStart });
      config = known ?? (await resolveConfig(turn.settings, runner, writer.log.id));
      login = loginLimitOf(options.store, config, fence.nonce);
      const limit = await login.check(clock.now());
      if (limit && !turn.wokenEarly) {
        const wakeAt = limit.until + BEHIND_MS;
        return settle(
          await commandAtLimit(runner, { fence, turn, config, error: limit.error, wakeAt, untried: true }),
        );
      }
      prepared = await prepareTurn(runner, { writer, turn, config, signal: stopAgent.signal });
      if (settled) return;
      const { resources } = prepared;
      const resourcesChanged = resourceChanges(stateOf(writer), turn, resources);
      if (resourcesChanged) {
        const error = resourcesError(writer.log.id, turn.settings.profile, resourcesChanged);
        return settle({ type: "block", fence, error, resources, resourcesChanged });
      }
      const { reportsToolCalls } = prepared.harness.descriptor;
      checkpointer = createCheckpointer({
        ...prepared,
        store: options.store,
        writer,
        fence,
        now: clock.now,
        reportsToolCalls,
      });
      writeFirstCheckpoint = checkpointer.begin(turn.phase === "interrupted");
      session = await sessions.take(writer, { ...prepared, maxCostUsd: meter.maxCostUsd }, stopAgent.signal);
      meter.requireMeasured(session.agent, fence.harness);
    } catch (error) {
      // A store that is away for a moment must not block the turn until somebody wakes it.
      if (!meter && !hasCode(error, "corrupt")) throw error;
      return settle({
        type: "block",
        fence,
        error: storableError(error, prepared?.masker ?? masker),
      });
    }

    const { workspace, fingerprint } = prepared;
    const { coversSeq, resumed, agent } = session;
    const notes = [...prepared.notes, ...describeUnenforced(agent.unenforcedRules)];
    const parts = await readMessage(options.store, writer.log.id, turn);
    const steerable = agent.steerable && !turn.settings.command ? true : undefined;
    const steers =
      steerable &&
      (await Promise.all((turn.taken ?? []).map((it) => readSteer(options.store, writer.log.id, it))));
    const history = await readHistory(options.store, stateOf(writer), turn, coversSeq);
    const workspaceNotes = [
      workspace.restored ?? [],
      await writeFirstCheckpoint(),
      describeRewind(stateOf(writer)),
    ].flat();
    const due = writeBriefing(history, turn, { root: workspace.root, workspaceNotes });
    // An agent takes a command only if it stands alone, so the briefing waits for the next message.
    const briefing = turn.settings.command ? undefined : due;
    briefingOwed = briefing !== due;
    if (settled) return;

    const context = resumed ? "resumed" : briefing ? "briefed" : "fresh";
    await submitFrom(writer, {
      type: "start",
      fence,
      details: {
        context,
        cwd: workspace.cwd,
        resources: prepared.resources,
        steerable,
        notes: notes.length > 0 ? notes : undefined,
      },
      // Keep the old `coversSeq`: the agent may crash before it saves this prompt.
      checkpoint:
        agent.sessionId === undefined ? undefined : { sessionId: agent.sessionId, coversSeq, fingerprint },
    });
    started = true;
    onChange();
    if (settled) return;

    const told = { parts, briefing, steers, earlierCalls: history.current?.calls ?? [] };
    const ends = { signal: stopAgent.signal, settle, onFailure };
    const limits = { meter, onAnswered: login.lifted, onLimit: onLimit.bind(undefined, config) };
    running = prompt(runner, {
      writer,
      fence,
      turn,
      prepared,
      checkpointer,
      session,
      ...told,
      ...ends,
      ...limits,
    });
  }

  /** Returns whether the turn completed. */
  async function writeOutcome(): Promise<boolean> {
    const command = await outcome;
    await running?.end();
    // After output was lost, the turn is left to the next attempt, as after a crash.
    if (!command || fault || (command.type === "suspend" && !started)) return false;
    if (started && command.type !== "block") await checkpointer?.end();
    const unstored = checkpointer?.failure();
    if (unstored && command.type === "finish" && command.ending.type === "turn.completed")
      command.ending = failure(ThreadkeepError.from(unstored), prepared?.masker ?? masker);
    if (command.type === "finish" && command.ending.type !== "turn.cancelled") {
      command.ending.data.resourcesChanged = await prepared?.checkResources();
    }
    if (command.type === "finish" && briefingOwed) command.session = undefined;
    const { state } = await submitFrom(writer, handBackIfBlocked(turn, command));
    if (!session || command.type !== "finish" || command.ending.type !== "turn.completed") return false;
    if (!briefingOwed) session.coversSeq = state.head.seq;
    session.resumed = session.agent.sessionId !== undefined;
    return true;
  }

  async function run(): Promise<void> {
    const { timeoutMs } = turn.settings;
    const stops = [
      watchLog(options.store, writer.log, { onChange, onError: onFailure }),
      onAbort([writer.lost], () => settle()),
      onAbort([runner.stopping], () => settle({ type: "suspend", fence })),
      ...(timeoutMs === undefined ? [] : [clock.after(timeoutMs, onTimeout)]),
    ];
    await begin().catch(onFailure);
    const completed = await writeOutcome().catch(onFailure);
    for (const stop of stops) stop();

    stopAgent.abort();
    if (running) await settleWithin(clock, CANCEL_GRACE_MS, running.returned);
    if (session && completed) sessions.keep(session);
    else await session?.close();
    // A cancel gives no chance for a checkpoint first, and an agent that was still at work may have done more.
    if (started && !completed && !fault && !writer.lost.aborted) await checkpointer?.end().catch(onFailure);
    await meter?.end().catch(onFailure);
    await prepared?.workspace.close();
    if (fault) throw fault.error;
  }

  return {
    done: run(),
    async park(waitId) {
      await running?.flush();
      if (!running || settled) return;
      try {
        await checkpointer?.end();
        await submitFrom(writer, { type: "park", fence, waitId });
      } catch (error) {
        onFailure(error);
      }
    },
  };
}

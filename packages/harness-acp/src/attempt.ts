import type { CreateElicitationResponse, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import {
  type AcpAgent,
  type Action,
  type AgentEvent,
  type Part,
  planOf,
  type SessionOptions,
  type TurnContext,
  type TurnResult,
} from "@threadkeep/contract";
import { describeAction } from "@threadkeep/internal/approval/action";
import { pause } from "@threadkeep/internal/async/pause";
import { actionOf, lacksInput } from "./actions.ts";
import { limitError, watchLimits } from "./limits/watch.ts";
import { answerFor, NO_ANSWER, type PermissionRequest } from "./permissions.ts";
import { denialMessage } from "./prompt-blocks.ts";
import { askPerson, type Elicitation } from "./questions.ts";
import { settlesWithin } from "./time-limit.ts";
import { type CallUpdate, callEvent, isFinished, mergeCall, type ToolCall } from "./tool-calls.ts";
import { createUnread } from "./unread.ts";
import { noticeEvent } from "./updates.ts";

/** Some agents send the permission request before the update that describes the call. */
const LATE_INPUT_MS = 1500;
/** How long a cancelled agent has to take its own request back. */
const WITHDRAWAL_MS = 2000;
/** How long a denial is held back, so that its reason gets there first. */
const REASON_FIRST_MS = 2000;

export type PromptRun = ReturnType<typeof createAttempt>;

/** Puts a message into the open prompt, and resolves with whether the agent took it. */
export type Inject = (parts: Part[]) => Promise<boolean>;

/** One attempt's tool calls, approvals and questions. */
export function createAttempt(
  turn: TurnContext,
  dialect: AcpAgent["dialect"],
  { cwd, env }: Pick<SessionOptions, "cwd" | "env">,
  inject: Inject,
) {
  const limits = watchLimits(dialect, env);
  const unread = createUnread();
  const explained = new Set<string>();
  const calls = new Map<string, ToolCall>();
  const asking = new Set<string>();
  const awaitingInput = new Map<string, () => void>();
  const ended = new AbortController();
  /** The message that the agent is writing, unless a tool call has come since. */
  let message: { id: unknown } | undefined;
  let denied = false;
  let spokeSinceDenial = false;
  let failureText: string | undefined;
  let stoppedFor: Error | undefined;
  let error: TurnResult["error"];

  const isComplete = (id: string) => !lacksInput(calls.get(id) as ToolCall, dialect, cwd);

  function onCall(update: CallUpdate, isNew = false) {
    const earlier = calls.get(update.toolCallId);
    // An id that is used again names another call, which must not inherit the first one's input.
    const known = isNew && earlier && isFinished(earlier) ? undefined : earlier;
    const call = mergeCall(known, update);
    // Whatever the agent calls it, a call that waits for approval is not running.
    if (asking.has(call.id) && !isFinished(call)) call.status = "pending";
    calls.set(call.id, call);
    if (!known) {
      unread.onModelOutput();
      message = undefined;
    }
    if (update.status === "completed") unread.onCallFinished();
    const event = callEvent(known, call, update);
    if (event) turn.emitEvent(event);
    if (awaitingInput.has(call.id) && isComplete(call.id)) awaitingInput.get(call.id)?.();
  }

  async function decide(toolCallId: string, signal: AbortSignal) {
    if (!isComplete(toolCallId)) {
      const completed = new Promise<void>((resolve) => awaitingInput.set(toolCallId, resolve));
      await settlesWithin(LATE_INPUT_MS, completed);
      awaitingInput.delete(toolCallId);
    }
    signal.throwIfAborted();
    const action = actionOf(calls.get(toolCallId) as ToolCall, dialect, cwd);
    const { decision, reason, byPerson } = await turn.requestApproval({ toolCallId, action, signal });
    if (reason && byPerson) await explain(action, reason);
    return decision;
  }

  /** Sends a denial's reason only once. Each one prompts the model, so repeats could keep the turn going for ever. */
  async function explain(action: Action, reason: string): Promise<void> {
    const key = JSON.stringify([describeAction(action), reason]);
    if (explained.has(key)) return;
    explained.add(key);
    const words = denialMessage(action, reason);
    const onSent = unread.add(words);
    // A plan that is sent back ends the prompt, so its reason is the next one.
    if (planOf(action) !== undefined) return;
    await settlesWithin(
      REASON_FIRST_MS,
      inject(words).then((taken) => taken && onSent()),
    );
  }

  /** If an answer overtakes the cancel, Claude Code takes it for a failed call and asks its model again. */
  async function letCancelArrive(withdrawn: AbortSignal): Promise<void> {
    if (dialect === "claude" && turn.signal.aborted) await pause(WITHDRAWAL_MS, withdrawn);
  }

  function onQuestion(request: Elicitation, withdrawn: AbortSignal): Promise<CreateElicitationResponse> {
    return askPerson(turn, request, AbortSignal.any([withdrawn, ended.signal])).catch(async () => {
      await letCancelArrive(withdrawn);
      return { action: "cancel" };
    });
  }

  /** Agents that stop at a denial call that `cancelled`, or end the turn without a word. */
  const stoppedByDenial = (stopReason: string) =>
    denied && (stopReason === "cancelled" || (stopReason === "end_turn" && !spokeSinceDenial));

  async function onPermission(
    request: PermissionRequest,
    withdrawn: AbortSignal,
  ): Promise<RequestPermissionResponse> {
    const { toolCallId } = request.toolCall;
    asking.add(toolCallId);
    onCall(request.toolCall, true);
    const decision = await decide(toolCallId, AbortSignal.any([withdrawn, ended.signal])).catch(
      () => undefined,
    );
    asking.delete(toolCallId);
    if (decision === undefined) {
      await letCancelArrive(withdrawn);
      return NO_ANSWER;
    }
    const answer = answerFor(decision, request);
    if (decision === "deny") {
      denied = true;
      spokeSinceDenial = false;
    } else if (answer) {
      onCall({ toolCallId, status: "in_progress" });
    } else {
      error = {
        code: "agent_failed",
        message: "The agent offered no way to allow just this one action, so it was refused.",
        hint: "Allow it in the agent's own settings, or use another harness.",
      };
    }
    return answer ?? answerFor("deny", request) ?? NO_ANSWER;
  }

  /** A hook has found that a rule denies this call. The request puts that on record. */
  async function onDenied(toolCallId: string, action: Action): Promise<string | undefined> {
    // Codex reports no call that a hook has blocked, and Claude Code may report it after the hook.
    if (!calls.has(toolCallId))
      onCall({ toolCallId, kind: action.kind, title: describeAction(action), rawInput: action.input });
    const { reason } = await turn.requestApproval({ toolCallId, action, signal: ended.signal });
    denied = true;
    spokeSinceDenial = false;
    onCall({ toolCallId, status: "failed" });
    return reason;
  }

  return {
    onCall,
    onPermission,
    onDenied,
    onQuestion,
    /** After a steer, one message of the agent's follows another. They must not run together. */
    onMessage(id: unknown) {
      if (failureText !== undefined) return;
      if (message && message.id !== id) turn.emitEvent({ type: "agent.text", data: { text: "\n\n" } });
      message = { id };
    },
    unread,
    limits,
    /** Whether a prompt that ended so may be followed by another in the same turn. */
    mayGoOn: (stopReason: string) =>
      !ended.signal.aborted &&
      !error &&
      failureText === undefined &&
      (stopReason === "end_turn" || stoppedByDenial(stopReason)),
    stoppedByDenial,
    /** A further prompt begins, so earlier denials say nothing of how it ends. */
    onFollowUp() {
      denied = false;
      message &&= { id: Symbol("earlier prompt") };
    },
    /** Gives the cause for an agent that is about to be stopped, and takes back its open requests. */
    fail(cause: Error) {
      stoppedFor ??= cause;
      ended.abort();
    },
    stoppedFor: () => stoppedFor,
    emitEvent(event: AgentEvent) {
      if (event.type === "agent.text" && failureText !== undefined) {
        failureText += event.data.text;
        return;
      }
      if (event.type === "agent.text") {
        spokeSinceDenial = true;
        unread.onModelOutput();
      }
      turn.emitEvent(event);
    },
    /** Treats the text that follows as an error message, not as a reply. */
    onFailure() {
      failureText = "";
    },
    flush: () => turn.flush(),
    /** Whether a second prompt could repeat something. */
    acted: () => calls.size > 0,
    calls: () => [...calls.values()],
    unfinishedCalls: () => [...calls.values()].filter((call) => !isFinished(call)),
    result(stopReason: string): TurnResult {
      if (stoppedFor) throw stoppedFor;
      const unshown = limits.lastError?.();
      const said = failureText?.trim() ?? unshown;
      const limit = said === undefined ? undefined : limits.ofFailure?.(said);
      if (limit) throw limitError(limit);
      if (unshown) turn.emitEvent(noticeEvent(unshown));
      if (failureText !== undefined) {
        const message = `The agent failed: ${failureText.trim() || "it gave no cause."}`;
        return { stopReason, error: { code: "agent_failed", message } };
      }
      return { stopReason: stoppedByDenial(stopReason) ? "denied" : stopReason, ...(error && { error }) };
    },
    /** Takes back the open requests. Updates still count, until the turn ends. */
    end: () => ended.abort(),
    hasEnded: () => ended.signal.aborted,
  };
}

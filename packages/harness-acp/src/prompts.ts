import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { Part, Steer, TokenCounts, TurnContext } from "@threadkeep/contract";
import type { PromptRun } from "./attempt.ts";
import { type Connection, isAgentError } from "./connection.ts";
import type { Inbox } from "./inbox.ts";
import type { WithLogin } from "./login.ts";
import { asText, commandBlocks, hasImage, joinMessages, messageBlocks } from "./prompt-blocks.ts";
import { inject } from "./steering.ts";
import { settlesWithin } from "./time-limit.ts";
import { promptResponseSchema } from "./updates.ts";

/** How long a prompt that has ended waits for the answer to a steer. */
const LATE_STEER_MS = 5000;

export interface PromptedAgent {
  connection: Connection;
  inbox: Inbox;
  withLogin: WithLogin;
  sessionId: string;
  takesImages: boolean;
  steerable: boolean;
}

/**
 * The prompts of one attempt. There is one, with the user's steers put into it, unless it ends before the model
 * has read what the user said. Then a further prompt says that.
 */
export function createPrompts(agent: PromptedAgent, turn: TurnContext) {
  const { connection, inbox, sessionId, takesImages } = agent;
  let open = false;
  let startedOwnTurn = false;
  let steering: Promise<unknown> = Promise.resolve();

  const fits = ({ parts }: Steer) => takesImages || !hasImage(parts);

  async function steer(parts: Part[]): Promise<boolean> {
    if (!open || !agent.steerable) return false;
    const outcome = await inject(connection, sessionId, parts);
    if (outcome === "started") {
      // The agent began a turn by itself. Deny and ignore all of it: the steer will run as the next turn.
      startedOwnTurn = true;
      attempt.end();
      inbox.skipHistory();
    }
    return outcome === "taken";
  }

  const attempt: PromptRun = inbox.begin(turn, steer);

  function injectWaiting(): void {
    const taking = turn.steers?.take(async (waiting) => {
      const taken = fits(waiting) && (await steer(waiting.parts));
      if (taken) attempt.unread.add(waiting.parts)();
      return taken;
    });
    // A log that cannot be written ends the turn through its signal.
    if (taking) steering = taking.catch(() => {});
  }

  /** Takes the steers that wait, for a prompt that is about to be sent. */
  async function takeWaiting(): Promise<Part[][]> {
    const messages: Part[][] = [];
    await turn.steers?.take((waiting) => fits(waiting) && messages.push(waiting.parts) > 0);
    return messages;
  }

  function reportTokens(reported: TokenCounts = {}): void {
    const tokens = inbox.settleTokens(reported);
    if (tokens.totalTokens) turn.emitEvent({ type: "agent.usage", data: tokens });
  }

  /** Claude Code answers with an error when it stops at its budget. */
  function onRefusal(error: unknown) {
    const stop = attempt.limits.stopAtMaxCost?.();
    if (stop && isAgentError(error)) {
      // Its adapter leaves the cost out if a request on the side, such as for a title, took the last of the budget.
      turn.emitEvent({
        type: "agent.usage",
        data: { cost: { amount: stop.sessionCostUsd, currency: "USD" } },
      });
      return { stopReason: stop.stopReason };
    }
    reportTokens();
    throw error;
  }

  async function send(prompt: ContentBlock[]): Promise<string | undefined> {
    turn.signal.throwIfAborted();
    inbox.background.onPrompt();
    const answering = agent.withLogin(
      () => connection.request("session/prompt", { sessionId, prompt }),
      () => !attempt.acted() && !turn.signal.aborted,
    );
    open = true;
    injectWaiting();
    const answer = await answering.finally(() => (open = false)).catch(onRefusal);
    const response = promptResponseSchema.safeParse(answer).data;
    reportTokens(response?.usage);
    const answered = await settlesWithin(LATE_STEER_MS, steering);
    if (startedOwnTurn || !answered) {
      attempt.end();
      await connection.close();
    }
    return response?.stopReason;
  }

  async function firstPrompt(briefing: string): Promise<ContentBlock[]> {
    if (turn.command) return commandBlocks(turn);
    const earlier = turn.steers?.earlier.map(({ parts }) => parts) ?? [];
    // This throws if the message cannot be sent. Check that first, or the steers taken below would be lost.
    messageBlocks("", turn.parts, takesImages);
    return messageBlocks(
      briefing,
      joinMessages([turn.parts, ...earlier, ...(await takeWaiting())]),
      takesImages,
    );
  }

  /** Resolves with the last prompt's stop reason, or undefined if the agent gave none. */
  async function run(briefing: string): Promise<string | undefined> {
    const first = await firstPrompt(briefing);
    turn.steers?.onWaiting(injectWaiting);
    let stopReason = await send(first);
    while (stopReason !== undefined && attempt.mayGoOn(stopReason)) {
      const cutShort = attempt.stoppedByDenial(stopReason);
      const messages = attempt.unread.drain({ cutShort });
      if (cutShort || messages.length > 0) messages.push(...(await takeWaiting()));
      if (messages.length === 0) break;
      attempt.onFollowUp();
      stopReason = await send(asText(joinMessages(messages)));
    }
    return stopReason;
  }

  return { attempt, run };
}

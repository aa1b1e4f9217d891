import {
  type ErrorInfo,
  type LogEvent,
  type Part,
  type Receipt,
  ThreadkeepError,
  toErrorInfo,
} from "@threadkeep/contract";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import { oneAtATime } from "@threadkeep/internal/async/one-at-a-time";
import { note } from "../show/markdown.ts";
import { errorNote } from "../show/transcript.ts";
import type { Choices } from "./choices.ts";
import { commandLine, type Editor, tell } from "./editor.ts";
import { createPrompts, stopReasonOf } from "./prompts.ts";
import { createQueue, isReplaceable, newKey } from "./queue.ts";

interface Hooks {
  /** Resolves once the editor has the events up to this seq. */
  reach(seq: number): Promise<void>;
  /** The editor has sent a message that must wait for the running turn. */
  onQueued(): void;
}

/** Sends the editor's messages, has their turns run, and cancels them. */
export function createTurns(editor: Editor, choices: Choices, { reach, onQueued }: Hooks) {
  const { sessionId: id, project, takesForms } = editor;
  const { backend, runner, mayDecide = true } = project;
  const prompts = createPrompts();
  const queue = createQueue();
  const ownKeys = new Set<string | undefined>();
  // A cancel must find the message that was sent just before it.
  const inOrder = oneAtATime();
  const driveInOrder = oneAtATime();
  onAbort([editor.gone], () => prompts.failAll(editor.gone.reason));

  async function report(error: unknown): Promise<void> {
    if (prompts.failAll(error)) return;
    await tell(editor, errorNote("The turn cannot go on", toErrorInfo(error))).catch(editor.onError);
  }

  function blocked(turnId: string | undefined, error: ErrorInfo): ThreadkeepError {
    const turn = queue.turns().find((each) => each.id === turnId);
    const ways = [
      error.hint,
      turn && isReplaceable(turn)
        ? "Your message stays queued, and the next one that you send replaces it."
        : `Turn ${turnId} is blocked, and later ones wait for it. To drop it: ${commandLine(editor, "cancel")}`,
      `To run it once that is fixed: ${commandLine(editor, "resume")}`,
    ];
    return ThreadkeepError.from({ ...error, hint: ways.filter(Boolean).join("\n") });
  }

  /** Runs the turns up to this one, unless a server does. The session itself asks about their waits. */
  function run(through: string): void {
    if (!runner) return;
    driveInOrder(async () => {
      if (editor.gone.aborted) return;
      const result = await runner.drive(id, { through, onWait: () => "wait", maxSleepMs: Infinity });
      await reach(result.lastSeq);
      if (result.outcome === "blocked") prompts.failAdmitted(blocked(result.turnId, result.error));
      if (result.outcome === "stopped") {
        throw new ThreadkeepError("not_ready", "The runner has stopped.", {
          hint: `To go on: ${commandLine(editor, "resume")}`,
        });
      }
    }).catch(report);
  }

  async function send(parts: Part[], key: string): Promise<Receipt> {
    const [given = {}, { status, unfinishedTurns, lastSeq }] = await Promise.all([
      project.settings?.(),
      backend.getConversation(id),
    ]);
    await reach(lastSeq);
    const settings = choices.settingsFor(parts, given);
    await project.requireRunnable?.(settings.harness);
    const isBlocked = status === "blocked";
    const replaced = isBlocked ? queue.turns().filter(isReplaceable) : [];
    const steer = (unfinishedTurns > 0 && !isBlocked) || undefined;
    const questions = (takesForms && mayDecide) || undefined;
    ownKeys.add(key);
    const receipt = await backend.send(id, { ...settings, parts, key, steer, questions });
    await cancelEach(replaced, `Replaced by ${receipt.turnId}`);
    if (isBlocked && !runner) await backend.wake(id);
    await reach(receipt.seq);
    if (receipt.steering?.outcome === "next_turn")
      await tell(editor, note(`This message is the next turn. ${receipt.steering.reason}`));
    if (steer) onQueued();
    run(receipt.turnId);
    return receipt;
  }

  /** Cancels in reverse order, or a queued turn would start as soon as the one before it is cancelled. */
  async function cancelEach(turns: { id: string }[], reason: string): Promise<void> {
    for (const turn of turns.toReversed()) await backend.cancel(id, { turnId: turn.id, reason });
  }

  return {
    run,
    /** Takes up what was left unfinished before the session was loaded. */
    resume(): void {
      for (const turn of queue.turns()) run(turn.id);
    },
    /** Whether the editor has the event's content anyway, as its own message or as the error of its prompt. */
    isKnown(event: LogEvent): boolean {
      if (event.type === "message.admitted") return ownKeys.has(event.data.key);
      const isError = event.type === "turn.blocked" || (event.type === "turn.failed" && !stopReasonOf(event));
      return isError && prompts.waitsFor(event.turnId);
    },
    note(event: LogEvent): void {
      queue.note(event);
      prompts.note(event);
      // A runner here tries a blocked turn itself, and its result says how that went.
      if (event.type === "turn.blocked" && !runner)
        prompts.failAdmitted(blocked(event.turnId, event.data.error));
    },

    prompt(parts: Part[]) {
      const key = newKey();
      const answer = prompts.expect(key);
      inOrder(() => send(parts, key)).catch((error) => prompts.fail(key, error));
      return answer;
    },
    steer: (parts: Part[], { onlyIfRunning }: { onlyIfRunning: boolean }) =>
      inOrder(async () => {
        if (onlyIfRunning && (await backend.getConversation(id)).unfinishedTurns === 0) {
          return { outcome: "promptRequired", reason: "noRunningTurn" };
        }
        const { steering } = await send(parts, newKey());
        return { outcome: steering && steering.outcome !== "next_turn" ? "injected" : "startedNewTurn" };
      }),
    /** Ends the turn that the editor shows at work, and its own messages. What others have queued stays. */
    cancel(): Promise<void> {
      prompts.markCancelled();
      return inOrder(() =>
        cancelEach(
          queue.turns().filter(({ key, hasStarted }) => hasStarted || ownKeys.has(key)),
          "Stopped in the editor",
        ),
      ).catch(report);
    },
  };
}

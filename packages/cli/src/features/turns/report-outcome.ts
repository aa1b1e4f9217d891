import type { TurnEnd, Wait } from "@threadkeep/contract";
import type { Context } from "../../ui/context.ts";
import { exitCodeOf, exitCodes } from "../../ui/exit-codes.ts";
import { decisionHint, formatApproval } from "../../ui/render/approval.ts";
import { budgetHint } from "../../ui/render/budget.ts";
import { commandLine } from "../../ui/render/command-line.ts";
import { localTime } from "../../ui/render/local-time.ts";
import { answerHint, formatQuestion } from "../../ui/render/question.ts";
import { printError } from "../../ui/report.ts";
import type { TurnRef } from "./follow-turn.ts";
import type { TurnOutcome } from "./run-turn.ts";

const END_CODES: Record<TurnEnd["type"], number> = {
  "turn.completed": exitCodes.done,
  "turn.failed": exitCodes.failed,
  "turn.cancelled": exitCodes.cancelled,
};

/** Says where a turn stands and what to do next, and returns the exit code for that. */
export async function reportOutcome(context: Context, turn: TurnRef, result: TurnOutcome): Promise<number> {
  const { conversationId: id } = turn;
  const resume = commandLine(context, "resume", id);
  switch (result.outcome) {
    case "ended":
      return END_CODES[result.end.type];
    case "done":
      return exitCodes.done;
    case "waiting":
      return reportWaiting(context, turn, result.waitingOn);
    case "blocked": {
      await printError(context, result.error);
      const what = result.turnId === turn.turnId ? "The turn" : `Yours is behind ${result.turnId}, which`;
      const accept = commandLine(context, "resume", id, "--accept-changes");
      const lines = [
        `${what} is blocked, and stays queued.`,
        `Once that is fixed: ${resume}`,
        ...(result.error.code === "conflict" ? [`To keep your files: ${accept}`] : []),
        `To drop it:         ${commandLine(context, "cancel", id)}`,
      ];
      await context.terminal.hint(lines.join("\n  "));
      return exitCodes.failed;
    }
    case "sleeping": {
      const { wakeAt } = result;
      const what = result.turnId === turn.turnId ? "The turn" : `Yours is behind ${result.turnId}, which`;
      await printError(context, {
        code: "rate_limited",
        class: "transient",
        message: `${what} sleeps at its provider's limit, until ${context.json ? wakeAt : localTime(wakeAt)}.`,
        hint: `A server or worker wakes it then. With none: ${resume}`,
      });
      return exitCodeOf("transient");
    }
    case "stopped":
      await context.terminal.hint(`Stopped. To go on: ${resume}`);
      return exitCodes.terminated;
  }
}

async function reportWaiting(context: Context, turn: TurnRef, wait: Wait): Promise<number> {
  const { terminal } = context;
  const resume = commandLine(context, "resume", turn.conversationId);
  const waitingFor = (what: string) =>
    wait.turnId === turn.turnId
      ? `"${turn.conversationId}" is waiting for ${what}.`
      : `Your message is queued behind ${wait.turnId}, which is waiting for ${what}.`;
  switch (wait.kind) {
    case "approval":
      await terminal.err.write(formatApproval(wait, terminal.err.style));
      await terminal.hint(`${waitingFor("a decision")}\n${decisionHint(context, wait)}\n  Then:  ${resume}`);
      return exitCodes.needsDecision;
    case "budget":
      await terminal.hint(`${budgetHint(context, wait)}\n  Then:  ${resume}`);
      return exitCodes.needsDecision;
    case "question":
      await terminal.err.write(formatQuestion(wait, terminal.err.style));
      await terminal.hint(`${waitingFor("an answer")}\n${answerHint(context, wait)}\n  Then:    ${resume}`);
      return exitCodes.needsDecision;
  }
}

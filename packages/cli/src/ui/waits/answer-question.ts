import { type Backend, ignoreCodes, type PendingQuestion } from "@threadkeep/contract";
import { callingAgents } from "../../app/caller/calling-agents.ts";
import type { Context } from "../context.ts";
import { answerHint, formatQuestion } from "../render/question.ts";
import { type AnswerOptions, leaveToOwner } from "./answer-options.ts";
import { fillForm } from "./fill-form.ts";

/** No flag answers a question: a person at the terminal does, or else the turn waits or parks. */
export async function answerQuestion(
  context: Context,
  backend: Backend,
  question: PendingQuestion,
  { mode, own, signal }: AnswerOptions,
): Promise<"wait" | "park"> {
  const { terminal, env } = context;
  if (signal.aborted) return "wait";
  if (mode === "wait") {
    await terminal.err.write(formatQuestion(question, terminal.err.style));
    await terminal.hint(answerHint(context, question));
    return "wait";
  }
  if (!own) return leaveToOwner(question.askedAt, signal);
  if (mode === "park" || !terminal.interactive || callingAgents(env).length > 0) return "park";

  const answer = await fillForm(terminal, question, signal);
  if (signal.aborted) return "wait";
  if (!answer) return "park";
  await backend
    .answer(question.conversationId, { questionId: question.questionId, ...answer })
    // Someone else answered first, or the turn ended. The log says which.
    .catch(ignoreCodes("already_decided", "not_found"));
  return "wait";
}

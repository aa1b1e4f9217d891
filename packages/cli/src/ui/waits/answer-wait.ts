import type { Backend, Wait } from "@threadkeep/contract";
import type { Context } from "../context.ts";
import { budgetHint } from "../render/budget.ts";
import { answerApproval } from "./answer-approval.ts";
import type { AnswerOptions } from "./answer-options.ts";
import { answerQuestion } from "./answer-question.ts";

/** Puts a wait to the user, and tells the runner whether to stay or to park the turn. */
export async function answerWait(
  context: Context,
  backend: Backend,
  wait: Wait,
  how: AnswerOptions,
): Promise<"wait" | "park"> {
  switch (wait.kind) {
    case "approval":
      return answerApproval(context, backend, wait, how);
    case "budget":
      if (how.mode !== "wait") return "park";
      await context.terminal.hint(budgetHint(context, wait));
      return "wait";
    case "question":
      return answerQuestion(context, backend, wait, how);
  }
}

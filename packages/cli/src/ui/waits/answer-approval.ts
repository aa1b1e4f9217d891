import {
  type Backend,
  type DecideRequest,
  ignoreCodes,
  type PendingApproval,
  toErrorInfo,
} from "@threadkeep/contract";
import type { Context } from "../context.ts";
import { decisionHint, formatApproval } from "../render/approval.ts";
import { printError } from "../report.ts";
import { ask } from "../terminal/ask.ts";
import { type AnswerOptions, leaveToOwner } from "./answer-options.ts";
import { confirmRules } from "./confirm-rules.ts";

type Answer = Pick<DecideRequest, "decision" | "reason" | "automatic" | "remember">;

/** Does what `--approve` says about one approval. */
export async function answerApproval(
  context: Context,
  backend: Backend,
  approval: PendingApproval,
  { mode, own, signal }: AnswerOptions,
): Promise<"wait" | "park"> {
  const { terminal } = context;
  if (signal.aborted) return "wait";
  if (mode === "wait") {
    await terminal.err.write(formatApproval(approval, terminal.err.style));
    await terminal.hint(decisionHint(context, approval));
    return "wait";
  }
  if (!own) return leaveToOwner(approval.requestedAt, signal);

  const answer =
    mode === "ask" ? await askPerson(context, backend, approval, signal) : automaticAnswer(mode, approval);
  if (signal.aborted) return "wait";
  if (answer === "park") return "park";
  const { conversationId, approvalId, digest } = approval;
  await backend
    .decide(conversationId, { approvalId, digest, ...answer })
    // Someone else decided first, or the turn ended. The log says which.
    .catch(ignoreCodes("already_decided", "not_found"));
  return "wait";
}

function automaticAnswer(mode: "all" | "none" | "park", { needsPerson }: PendingApproval): Answer | "park" {
  if (mode === "none") return { decision: "deny", automatic: true, reason: "--approve none" };
  return mode === "all" && needsPerson === undefined ? { decision: "allow", automatic: true } : "park";
}

async function askPerson(
  context: Context,
  backend: Backend,
  approval: PendingApproval,
  signal: AbortSignal,
): Promise<Answer | "park"> {
  const { terminal } = context;
  const { style } = terminal.err;
  await terminal.err.write(formatApproval(approval, style));
  const remember = approval.remember?.rules.length ? "[r]emember [project], " : "";
  const question = `${style.bold("Allow this once?")} ${style.dim(`[y]es, ${remember}[n]o [reason], [p]ark`)}`;
  for (;;) {
    const answer = (await ask(terminal, { question, understand, signal })) ?? "park";
    if (answer === "park" || !answer.remember) return answer;
    try {
      if (await confirmRules(context, backend, approval, { scope: answer.remember, signal })) return answer;
    } catch (error) {
      // The action can still be allowed once, so say why and ask again.
      if (!signal.aborted) await printError({ ...context, json: false }, toErrorInfo(error));
    }
  }
}

function understand(line: string): Answer | "park" | undefined {
  if (/^y(es)?$/i.test(line)) return { decision: "allow" };
  if (/^p(ark)?$/i.test(line)) return "park";
  const remember = /^r(?:emember)?(\s+p(?:roject)?)?$/i.exec(line);
  if (remember) return { decision: "allow", remember: remember[1] ? "project" : "conversation" };
  const refusal = /^no?(?:[\s,:]+(.{0,2000}))?$/i.exec(line);
  return refusal ? { decision: "deny", reason: refusal[1] || undefined } : undefined;
}

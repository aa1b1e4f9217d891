// The part of the fold that opens and ends waits.
import { type EventOf, planOf } from "@threadkeep/contract";
import { changeTurn, findTurn, type SettledApproval, type SettledQuestion, type State } from "../state.ts";
import { withEntry } from "../table.ts";
import { pendingApproval } from "./approvals.ts";
import { digestOfAnswer, pendingQuestion } from "./questions.ts";

export function approvalRequested(
  state: State,
  { data, seq, at, turnId = "" }: EventOf<"approval.requested">,
): State {
  const { approvalId, digest, title, action, needsPerson, remember } = data;
  const approval = {
    conversationId: state.id,
    turnId,
    approvalId,
    digest,
    title,
    action,
    seq,
    requestedAt: at,
  };
  return changeTurn(state, turnId, () => ({
    waitingOn: {
      kind: "approval",
      ...approval,
      ...(needsPerson && { needsPerson }),
      ...(remember && { remember }),
    },
  }));
}

export function settledApproval(
  { turnId, digest, seq: requestSeq }: { turnId: string; digest: string; seq: number },
  event: EventOf<"approval.decided" | "approval.withdrawn">,
): SettledApproval {
  const settled = { turnId, digest, requestSeq, seq: event.seq };
  if (event.type === "approval.withdrawn") return { ...settled, outcome: "withdrawn" };
  return { ...settled, outcome: event.data.decision, decidedBy: event.actor };
}

export function approvalSettled(
  state: State,
  event: EventOf<"approval.decided" | "approval.withdrawn">,
): State {
  const { approvalId } = event.data;
  const pending = pendingApproval(findTurn(state, event));
  if (pending?.approvalId !== approvalId) return dropAnswer(state, event);

  const { turnId, digest, action } = pending;
  const decided = event.type === "approval.decided" ? event.data : undefined;
  const plan = decided?.decision === "allow" ? planOf(action) : undefined;
  const approvals = withEntry(state.approvals, approvalId, settledApproval(pending, event));
  return changeTurn({ ...state, approvals }, turnId, ({ answers }) => ({
    waitingOn: undefined,
    answers: decided
      ? [
          // A rule may deny one action any number of times.
          ...answers.filter((answer) => answer.digest !== digest || answer.decision === "allow"),
          {
            approvalId,
            digest,
            action,
            decision: decided.decision,
            reason: decided.reason,
            automatic: decided.automatic,
          },
        ]
      : answers,
    ...(plan !== undefined && { approvedPlan: plan }),
  }));
}

function dropAnswer(
  state: State,
  event: EventOf<"approval.decided" | "approval.withdrawn" | "approval.used">,
): State {
  return changeTurn(state, event.turnId, ({ answers }) => ({
    answers: answers.filter(({ approvalId }) => approvalId !== event.data.approvalId),
  }));
}

export function approvalUsed(state: State, event: EventOf<"approval.used">): State {
  const { toolCallId, digest } = event.data;
  const inDoubtActions = state.inDoubtActions.filter((other) => other !== digest);
  return changeTurn({ ...dropAnswer(state, event), inDoubtActions }, event.turnId, ({ inFlight }) => ({
    inFlight: [...inFlight, { toolCallId, digest }],
  }));
}

export function questionAsked(
  state: State,
  { data, seq, at, turnId = "" }: EventOf<"question.asked">,
): State {
  const { questionId, message, schema } = data;
  const question = { conversationId: state.id, turnId, questionId, message, schema, seq, askedAt: at };
  return changeTurn(state, turnId, () => ({ waitingOn: { kind: "question", ...question } }));
}

export function settledQuestion(event: EventOf<"question.answered" | "question.withdrawn">): SettledQuestion {
  const { turnId = "", seq } = event;
  if (event.type === "question.withdrawn") return { turnId, seq };
  return { turnId, seq, digest: digestOfAnswer(event.data.values), answeredBy: event.actor };
}

export function questionSettled(
  state: State,
  event: EventOf<"question.answered" | "question.withdrawn">,
): State {
  const { questionId } = event.data;
  const pending = pendingQuestion(findTurn(state, event));
  if (pending?.questionId !== questionId) return state;

  const { turnId, message, schema } = pending;
  const answer = event.type === "question.answered" ? event.data : undefined;
  const questions = withEntry(state.questions, questionId, settledQuestion(event));
  return changeTurn({ ...state, questions }, turnId, ({ replies = [] }) => ({
    waitingOn: undefined,
    replies: answer ? [...replies, { questionId, message, schema, values: answer.values }] : replies,
  }));
}

export function budgetReached(
  state: State,
  { data, seq, at, turnId = "" }: EventOf<"budget.reached">,
): State {
  const reached = { ...data, conversationId: state.id, turnId, seq, reachedAt: at };
  return changeTurn(state, turnId, ({ phase }) => ({
    waitingOn: { kind: "budget", ...reached },
    ...(phase === "blocked" && { phase: "queued", error: undefined }),
  }));
}

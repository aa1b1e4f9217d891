import { limits, planOf } from "@threadkeep/contract";
import { isUnknownAction } from "@threadkeep/internal/approval/action";
import { describeAnswer } from "@threadkeep/internal/question/form";
import type { Answer, Reply, State, Turn } from "../../core/state.ts";
import type { CallSummary, History, TurnSummary } from "./history.ts";

const CALLS_TOLD = { earlier: 20, current: 40 };

const OUTCOMES: Record<CallSummary["outcome"], string> = {
  completed: "finished",
  failed: "failed",
  not_run: "did not run",
  unknown: "outcome unknown",
};

const CAUSES: Record<string, string> = {
  parked: "paused to wait for the user",
  slept: "paused by the provider's rate limit, which is now over",
  switched: "stopped by a rate limit, perhaps as another agent, whose work is in the files",
};

/** What to tell a session before the message, or undefined if it has missed nothing. */
export function writeBriefing(
  history: History,
  { answers, replies = [], approvedPlan }: Pick<Turn, "answers" | "replies" | "approvedPlan">,
  { root, workspaceNotes }: { root: string; workspaceNotes: string[] },
): string | undefined {
  const { current } = history;
  const attempts = current ? describeAttempts(current) : "";
  const earlierTurns = describeHistory(history, limits.briefingChars - attempts.length);
  // An action is quoted whole, whatever its size: only the very same action gets the earlier answer.
  const decisions = answers
    .filter(({ decision, action }) => decision === "deny" || planOf(action) === undefined)
    .map((answer) => describeDecision(answer, root));
  const sections = [
    earlierTurns,
    attempts,
    workspaceNotes.length > 0 && `The workspace: ${workspaceNotes.join(" ")}`,
    ...replies.map(describeReply),
    ...decisions,
    approvedPlan !== undefined &&
      `Your plan was APPROVED, and planning is over. Do not put it up again: carry it out.\n${approvedPlan}`,
  ].filter(Boolean);
  if (sections.length === 0) return undefined;
  const closing = current
    ? "The user's message follows again. Carry on with it."
    : "The user's new message follows.";
  return ["<briefing>", ...sections, closing, "</briefing>"].join("\n\n").toWellFormed();
}

export function describeRewind({ rewoundFiles }: State): string[] {
  if (!rewoundFiles) return [];
  const among = rewoundFiles.length > 0 ? `, among them ${rewoundFiles.join(", ")}` : "";
  return [`The user has rewound files to another point${among}. Read a file again before you rely on it.`];
}

/** The first message, and then the newest turns that fit. */
function describeHistory({ opening, earlier, truncated }: History, budget: number): string {
  if (earlier.length === 0) return "";
  const first = opening ? `## Turn ${opening.turnId}, the first\nUser: ${opening.message}` : "";
  const told: string[] = [];
  let room = budget - 512 - first.length;
  let reachedFirst = false;
  for (const summary of earlier.toReversed()) {
    const isFirst = opening !== undefined && summary.turnId === opening.turnId;
    const text = describeTurn(isFirst ? { ...summary, message: opening.message } : summary);
    room -= text.length + 2 - (isFirst ? first.length : 0);
    if (room < 0) break;
    told.unshift(text);
    reachedFirst = isFirst;
  }
  const gap = truncated || told.length < earlier.length ? " Older turns are left out." : "";
  return [
    `These turns of this conversation are over; take them as history, not as requests.${gap}`,
    ...(opening && !reachedFirst ? [first] : []),
    ...told,
  ].join("\n\n");
}

function describeTurn({ turnId, harness, outcome, message, added, calls, reply }: TurnSummary): string {
  return [
    `## Turn ${turnId} (${harness}, ${outcome})`,
    `User: ${message}`,
    ...added,
    ...describeCalls(calls, CALLS_TOLD.earlier),
    ...(reply ? [`Agent: ${reply}`] : []),
  ].join("\n");
}

function describeAttempts({ outcome, calls, reply }: TurnSummary): string {
  const cause = CAUSES[outcome ?? ""] ?? "stopped by a crash or a shutdown";
  const unknown = calls.some((call) => call.outcome === "unknown");
  return [
    `## This turn\nYou began on this message and were ${cause}. That was no refusal: if your own record shows a call as rejected or aborted, go by what is said here.`,
    ...(reply ? [`You had said: ${reply}`] : []),
    ...describeCalls(calls, CALLS_TOLD.current),
    ...(calls.length > 0 ? ["Do not repeat a call that finished."] : []),
    ...(unknown
      ? ["A call whose outcome is unknown may have taken effect: check before you repeat it."]
      : []),
  ].join("\n");
}

function describeCalls(calls: CallSummary[], most: number): string[] {
  const told = calls.slice(-most).map(({ title, outcome, exitCode, result }) => {
    const exit = exitCode === undefined ? "" : `, exit code ${exitCode}`;
    return `Tool call (${OUTCOMES[outcome]}${exit}): ${title}${result ? `\n  Result: ${result.trim()}` : ""}`;
  });
  return calls.length > most ? ["Earlier tool calls are left out.", ...told] : told;
}

function describeReply({ message, schema, values }: Reply): string {
  const answer = values
    ? ["The user ANSWERED:", ...describeAnswer(schema, values)].join("\n")
    : "The user DECLINED to answer, so use your own judgement.";
  return `You asked: ${message}\n${answer}\nDo not ask it again.`;
}

function describeDecision({ decision, action, reason }: Answer, root: string): string {
  const why = reason ? ` Reason: ${reason}` : "";
  const plan = planOf(action);
  if (plan !== undefined) return `This plan was SENT BACK.${why} Do not carry it out:\n${plan}`;
  const quoted = `${JSON.stringify(action)}\nRelative paths there start from ${root}.`;
  if (decision === "deny") return `This action was DENIED.${why} Do not try it again:\n${quoted}`;
  const again = isUnknownAction(action)
    ? "Make the call again"
    : "Make exactly the same call again now, once";
  return `This action was APPROVED, and has not run yet.${why} ${again}:\n${quoted}`;
}

import { acceptedContent, type InputRequiredResult, inputRequired } from "@modelcontextprotocol/server";
import { hasCode, type PendingApproval, toErrorInfo } from "@threadkeep/contract";
import * as z from "zod";
import { sizeOf } from "./result-size.ts";
import type { Call } from "./tool.ts";

const ACTION_BYTES = 1000;
/** The longest action that a form can show whole. No form is offered for a longer one. */
const FORM_CHARS = 8000;
const ASKED_REMEMBERED = 10_000;

// Required and with no default, so that a client that accepts forms by itself decides nothing.
const answerSchema = z.object({
  decision: z.enum(["allow", "deny"]),
  reason: z.string().max(2000).optional(),
});

/** An approval as shown to a model. A large action is left out: `read_events` can fetch it by its `seq`. */
export function shownToModel({ action, requestedAt: _, ...approval }: PendingApproval) {
  return sizeOf(action) <= ACTION_BYTES ? { ...approval, action } : approval;
}

/** A form that asks the user to decide, if the client supports forms and has not had this one. */
export function askPerson(
  approval: PendingApproval,
  { bridge, canElicit }: Call,
): InputRequiredResult | undefined {
  const { approvalId, conversationId, digest, action, needsPerson = "" } = approval;
  const shown = JSON.stringify(action, undefined, 2).replace(/[\p{Cf}\p{Zl}\p{Zp}\x7f-\x9f]/gu, escaped);
  if (!canElicit || !bridge.mayApprove || bridge.asked.has(approvalId) || shown.length > FORM_CHARS)
    return undefined;
  if (bridge.asked.size >= ASKED_REMEMBERED) bridge.asked.clear();
  bridge.asked.set(approvalId, digest);
  const message =
    `The agent in "${conversationId}" asks to do this once:\n\n${shown}\n\n${needsPerson}`.trimEnd();
  const requestedSchema = {
    type: "object" as const,
    properties: {
      decision: { type: "string" as const, title: "Decision", enum: ["deny", "allow"] },
      reason: { type: "string" as const, title: "Reason (optional)", maxLength: 2000 },
    },
    required: ["decision"],
  };
  // The answer comes back under this name, so it can decide no other approval.
  return inputRequired({
    inputRequests: { [approvalId]: inputRequired.elicit({ message, requestedSchema }) },
  });
}

const escaped = (char: string) => `\\u{${char.codePointAt(0)?.toString(16)}}`;

/**
 * Records what the person answered, if they did. A declined form is no denial.
 * If someone else decided otherwise first, it returns what the model should tell the person.
 */
export async function recordAnswer(
  id: string,
  { bridge: { backend, mayApprove, asked }, request }: Call,
): Promise<string | undefined> {
  if (!request.inputResponses || !mayApprove) return undefined;
  const pending = await backend.listApprovals(id);
  for (const approvalId of Object.keys(request.inputResponses)) {
    const digest = pending.find((each) => each.approvalId === approvalId)?.digest ?? asked.get(approvalId);
    const answer = digest && acceptedContent(request.inputResponses, approvalId, answerSchema);
    if (!digest || !answer) continue;
    const { decision, reason } = answer;
    try {
      await backend.decide(id, { approvalId, digest, decision, reason: reason || undefined });
    } catch (error) {
      if (hasCode(error, "already_decided"))
        return `Tell your user that their "${decision}" came too late. ${toErrorInfo(error).message}`;
      if (!hasCode(error, "not_found")) throw error;
    }
  }
  return undefined;
}

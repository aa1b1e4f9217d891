import { type LogEvent, ThreadkeepError, textOf, turnEndTypes } from "@threadkeep/contract";
import type { Inputs } from "./inputs.ts";
import { shortHash } from "./step-name.ts";

/** After these, a re-run sends the message again. */
const UNSUCCESSFUL_ENDS: string[] = turnEndTypes.filter((type) => type !== "turn.completed");

/** The events that `chooseKey` needs. */
export const KEY_EVENTS = ["message.admitted", ...UNSUCCESSFUL_ENDS];

/**
 * A key is the step's name and the number of the job attempt that sent it. A re-run reuses the earlier key,
 * unless that turn failed or was cancelled. It also reuses the earlier text, because a prompt may contain a
 * time or a log that differs.
 */
export function chooseKey(step: string, attempt: number, events: LogEvent[]): { key: string; text?: string } {
  const fresh = `${step}.${attempt}`;
  const sent = events
    .filter((event) => event.type === "message.admitted")
    .findLast(({ data }) => data.key?.startsWith(`${step}.`));
  if (!sent?.data.key || sent.data.key === fresh) return { key: fresh };
  const lost = events.some(({ type, turnId }) => turnId === sent.turnId && UNSUCCESSFUL_ENDS.includes(type));
  return lost ? { key: fresh } : { key: sent.data.key, text: textOf(sent.data.parts) };
}

/** Refuses a key that another call of the workflow has already sent in this job attempt. */
export function refuseDuplicateCall(step: string, attempt: number, events: LogEvent[]): void {
  if (!events.some((it) => it.type === "message.admitted" && it.data.key === `${step}.${attempt}`)) return;
  throw new ThreadkeepError(
    "already_exists",
    "Another call of this workflow has sent the same work in this run.",
    {
      hint: "Give each call its own conversation.",
    },
  );
}

/** A key is unique only in its conversation, so a given key always selects the same conversation. */
export function defaultedConversation({ conversation, key }: Inputs, step: string): string {
  return conversation ?? (key ? `gh-${shortHash(key)}` : step);
}

import { hash } from "node:crypto";
import { type LogEvent, textOf } from "@threadkeep/contract";
import type { Inputs, Job } from "./inputs.ts";

/** The events that `chooseKey` needs. */
export const KEY_EVENTS = ["message.admitted", "turn.failed", "turn.cancelled"];

/** Names one step of one job of one run. A re-run keeps all of these; only the attempt changes. */
export function stepName(job: Job, matrix: string | undefined): string {
  const place = JSON.stringify([job.GITHUB_JOB, matrix, job.GITHUB_ACTION]);
  return `gh-${job.GITHUB_RUN_ID}-${shortHash(place)}`;
}

/**
 * A key is the step's name and the attempt that sent it. A later attempt takes up that message, unless its
 * turn failed or was cancelled. It takes up the text too, since a prompt may hold a time or a log.
 */
export function chooseKey(step: string, attempt: number, events: LogEvent[]): { key: string; text?: string } {
  const fresh = `${step}.${attempt}`;
  const sent = events
    .filter((event) => event.type === "message.admitted")
    .findLast(({ data }) => data.key?.startsWith(`${step}.`));
  if (!sent?.data.key || sent.data.key === fresh) return { key: fresh };
  const lost = events.some(
    ({ type, turnId }) => turnId === sent.turnId && (type === "turn.failed" || type === "turn.cancelled"),
  );
  return lost ? { key: fresh } : { key: sent.data.key, text: textOf(sent.data.parts) };
}

/** A key holds within one conversation, so a given key must lead to the same one in every run. */
export function defaultedConversation({ conversation, key, matrix }: Inputs, job: Job): string {
  return conversation ?? (key ? `gh-${shortHash(key)}` : stepName(job, matrix));
}

function shortHash(text: string): string {
  return hash("sha256", text).slice(0, 16);
}

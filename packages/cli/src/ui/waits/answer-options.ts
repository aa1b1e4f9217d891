import { setTimeout as sleep } from "node:timers/promises";
import type { ApproveMode } from "../approve-mode.ts";

const OWNER_GRACE_MS = 3000;

/** How this command answers a wait. */
export interface AnswerOptions {
  mode: ApproveMode;
  /** Whether the turn is the caller's own. No other is answered. */
  own: boolean;
  /** Aborts when no answer is wanted any more. */
  signal: AbortSignal;
}

/** The turn's sender may be about to answer from another process, and parking would stop their agent. */
export function leaveToOwner(since: string, signal: AbortSignal): Promise<"wait" | "park"> {
  const age = Math.max(0, Date.now() - Date.parse(since));
  return sleep(Math.max(0, OWNER_GRACE_MS - age), "park" as const, { signal }).catch(() => "wait" as const);
}

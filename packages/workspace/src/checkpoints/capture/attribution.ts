// Decides whose change it is. See "Whose change is it?" in docs/checkpoints.md.
import type { Activity } from "@threadkeep/contract/workspace";

/** A call may be announced a moment after it has begun. */
const ANNOUNCEMENT_LAG_MS = 2000;

/** The time in which the agent could have changed any file. */
export type Window = { from: number; to: number };

export function windowOf(
  { command, since = 0, waitingSince }: Activity,
  { startedAt, alone }: { startedAt: number; alone: boolean },
): Window | undefined {
  // In the agent's own work tree, a change between tool calls comes from a process that it left running.
  // The window closes while the turn waits for a person, who may edit files then.
  if (alone) return { from: startedAt, to: (!command && waitingSince) || Infinity };
  return command ? { from: Math.max(startedAt, since - ANNOUNCEMENT_LAG_MS), to: Infinity } : undefined;
}

export interface Circumstances {
  /** An edit tool named the path. */
  named: boolean;
  /** The directory is the conversation's own work tree. */
  alone: boolean;
  /** When it last changed. Absent if it is gone. */
  changedAt?: number;
  window?: Window;
}

export function attribute({ named, alone, changedAt, window }: Circumstances): {
  source: "agent" | "outside";
  inferred?: true;
} {
  if (named) return { source: "agent" };
  if (!window || (changedAt !== undefined && (changedAt < window.from || changedAt > window.to)))
    return { source: "outside" };
  return alone ? { source: "agent" } : { source: "agent", inferred: true };
}

export function combine(now: Activity, earlier: Activity | undefined): Activity {
  if (!earlier) return now;
  return {
    toolCallIds: [...earlier.toolCallIds, ...now.toolCallIds],
    command: earlier.command || now.command,
    paths: [...earlier.paths, ...now.paths],
    since: Math.min(earlier.since ?? 0, now.since ?? 0),
  };
}

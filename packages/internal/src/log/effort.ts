import {
  isTurnEnd,
  type LogEvent,
  steeredInto,
  type TurnUsage,
  totalTokensOf,
  traitsOf,
} from "@threadkeep/contract";

/** What some turns took. A sum is null, for unknown, unless every turn that ran reported its part. */
export interface Effort {
  /** How the last turn ended, if one did. */
  outcome?: "done" | "failed" | "cancelled";
  /** The time at work, without waits for a runner or a decision. */
  durationMs: number;
  tokens: number | null;
  cost: NonNullable<TurnUsage["cost"]> | null;
}

const OUTCOMES = {
  "turn.completed": "done",
  "turn.failed": "failed",
  "turn.cancelled": "cancelled",
} as const;

/** Adds up events as they come, so a log need not fit in memory. */
export function createEffortCounter(): { add(event: LogEvent): void; total(): Effort } {
  const usage = new Map<string, TurnUsage>();
  let outcome: Effort["outcome"];
  let durationMs = 0;
  let attempt: { turnId: string; countedTo: number; isWaiting: boolean } | undefined;

  function countTime(event: LogEvent): void {
    const at = Date.parse(event.at);
    // After a crash, the next runner may come hours later.
    if (event.type === "runner.attached") attempt = undefined;
    if (event.type === "turn.started")
      attempt = { turnId: event.turnId ?? "", countedTo: at, isWaiting: false };
    if (!attempt || attempt.turnId !== event.turnId) return;
    if (!attempt.isWaiting) durationMs += Math.max(0, at - attempt.countedTo);
    attempt.countedTo = at;
    const { opensWait, endsWait, endsAttempt } = traitsOf(event);
    if (opensWait || endsWait) attempt.isWaiting = !endsWait;
    if (endsAttempt) attempt = undefined;
  }

  return {
    add(event) {
      const { turnId = "" } = event;
      countTime(event);
      if (event.type === "turn.started" && !usage.has(turnId)) usage.set(turnId, {});
      if (event.type === "agent.usage" && event.data.turn) usage.set(turnId, event.data.turn);
      if (isTurnEnd(event) && !steeredInto(event)) outcome = OUTCOMES[event.type];
    },
    total() {
      const turns = [...usage.values()];
      return { outcome, durationMs, tokens: totalTokens(turns), cost: totalCost(turns) };
    },
  };
}

function totalTokens(turns: TurnUsage[]): Effort["tokens"] {
  const counts = turns.map(totalTokensOf);
  return counts.length === 0 || counts.includes(0) ? null : counts.reduce((sum, count) => sum + count);
}

function totalCost(turns: TurnUsage[]): Effort["cost"] {
  const currency = turns[0]?.cost?.currency;
  if (currency === undefined || turns.some(({ cost }) => cost?.currency !== currency)) return null;
  return { amount: turns.reduce((sum, { cost }) => sum + (cost?.amount ?? 0), 0), currency };
}

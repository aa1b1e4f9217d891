import type { KnownEventType } from "./events.ts";
import type { WaitKind } from "./waits.ts";
import type { WebhookType } from "./webhooks.ts";

/** An event that the engine stores but does not interpret: a client's, or one of a harness's own namespace. */
export type ExtensionType = `x.${string}` | `work.${string}`;

/** What code may ask about a type of event, in place of matching its name. */
export interface EventTraits {
  /** Who reports it. An agent's events are checked, masked and cut, and may come between turns. */
  source: "client" | "runner" | "agent" | "extension";
  /** A fork copies it. */
  inFork: boolean;
  /** The conversation's status may be another after it. */
  changesStatus?: true;
  /** It shows that the agent did something. A turn with none of these fails. */
  showsWork?: true;
  /** The turn waits from here on, unless the same write ends the wait. */
  opensWait?: WaitKind;
  endsWait?: true;
  /** No agent is at work on the turn after it. */
  endsAttempt?: true;
  webhook?: WebhookType;
}

const client = { source: "client", inFork: false } as const;
const runner = { source: "runner", inFork: false } as const;
const agent = { source: "agent", inFork: true } as const;
const turn = { source: "runner", inFork: true, changesStatus: true } as const;
const stop = { ...turn, endsAttempt: true } as const;

const known = {
  "conversation.created": client,
  "conversation.updated": client,
  "conversation.rewound": { ...client, inFork: true },
  "conversation.closed": { ...client, changesStatus: true },
  "control.acquired": client,
  "control.released": client,
  "message.admitted": { ...client, inFork: true, changesStatus: true },
  "wake.requested": { ...client, changesStatus: true },
  "runner.attached": runner,
  "turn.blocked": stop,
  "turn.started": turn,
  "agent.text": { ...agent, showsWork: true },
  "agent.thought": { ...agent, showsWork: true },
  "agent.plan": { ...agent, showsWork: true },
  "agent.usage": agent,
  "agent.other": agent,
  "agent.host_refused": agent,
  "tool.called": { ...agent, showsWork: true },
  "tool.updated": { ...agent, showsWork: true },
  "approval.requested": {
    ...runner,
    changesStatus: true,
    opensWait: "approval",
    webhook: "approval.pending",
  },
  "approval.decided": { ...client, changesStatus: true, endsWait: true },
  "approval.used": runner,
  "approval.withdrawn": { ...runner, changesStatus: true, endsWait: true },
  "rule.added": client,
  "rule.removed": client,
  "question.asked": {
    ...runner,
    inFork: true,
    changesStatus: true,
    opensWait: "question",
    webhook: "question.pending",
  },
  "question.answered": { ...client, inFork: true, changesStatus: true, endsWait: true },
  "question.withdrawn": { ...runner, inFork: true, changesStatus: true, endsWait: true },
  "budget.set": client,
  "budget.reached": { ...runner, changesStatus: true, opensWait: "budget", webhook: "budget.reached" },
  "budget.released": { ...client, changesStatus: true, endsWait: true },
  "harness.checkpoint": runner,
  "workspace.checkpoint": { ...runner, inFork: true },
  "workspace.landed": client,
  "workspace.saved": runner,
  "turn.parked": stop,
  "turn.slept": stop,
  "turn.switched": stop,
  "turn.interrupted": stop,
  "turn.completed": { ...stop, webhook: "turn.finished" },
  "turn.failed": { ...stop, webhook: "turn.finished" },
  "turn.cancelled": { ...stop, webhook: "turn.finished" },
} satisfies Record<KnownEventType, EventTraits>;

/** For types that this release does not know, by their first word. */
const families = new Map<string | undefined, EventTraits>([
  ["agent", agent],
  ["x", { source: "extension", inFork: true }],
  ["work", { source: "extension", inFork: false }],
]);

const byType = new Map<string, EventTraits>(Object.entries(known));

/** Empty for a type of a later release that could change what is allowed: no writer may go on after it. */
export function traitsOf({ type }: { type: string }): Partial<EventTraits> {
  return byType.get(type) ?? families.get(/^(\w+)\./.exec(type)?.[1]) ?? {};
}

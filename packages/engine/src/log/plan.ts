import { type LogEntry, type LogEvent, limits } from "@threadkeep/contract";
import { apply } from "../core/apply.ts";
import { seal } from "../core/chain.ts";
import type { Command, DecisionContext } from "../core/commands.ts";
import { decide } from "../core/decide.ts";
import type { State } from "../core/state.ts";

/** With no command, it only asks for the current state. */
export interface Request {
  command?: Command;
  actor: string;
}

export interface Commit {
  state: State | undefined;
  events: LogEvent[];
}

export interface WritePlan {
  /** One for each request that fitted into this write, in order. */
  outcomes: (Commit | { error: unknown })[];
  entries: LogEntry[];
  size: number;
  state: State | undefined;
}

/** Decides waiting commands one after another, so that they can share a write. */
export function planWrite(
  state: State | undefined,
  requests: readonly Request[],
  context: DecisionContext,
): WritePlan {
  const plan: WritePlan = { outcomes: [], entries: [], size: 0, state };
  const at = new Date(context.now).toISOString();

  for (const { command, actor } of requests) {
    if (plan.size >= limits.pageBytes) break;
    try {
      let next = plan.state;
      const entries = (command ? decide(next, command, context) : []).map((draft) => {
        const entry = seal(draft, next?.head, { conversationId: context.conversationId, at, actor });
        next = apply(next, entry.event);
        return entry;
      });
      plan.state = next;
      plan.outcomes.push({ state: next, events: entries.map(({ event }) => event) });
      for (const entry of entries) {
        plan.entries.push(entry);
        plan.size += entry.line.length;
      }
    } catch (error) {
      plan.outcomes.push({ error });
    }
  }
  return plan;
}

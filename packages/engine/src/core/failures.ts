import type { LogEvent, TurnFailure } from "@threadkeep/contract";
import type { State } from "./state.ts";

/** What needs a person after this event, in a conversation that was in this state before it. */
export function failureAfter(state: State, event: LogEvent): TurnFailure | undefined {
  const { failure } = state;
  const { turnId = "", seq, at } = event;
  switch (event.type) {
    case "turn.blocked":
      return { turnId, seq, at, error: event.data.error };
    case "turn.failed": {
      // No person is needed for a delegated turn, whose sender is told; for a turn in a fork's copied history;
      // or for a command that was denied.
      const { depth, chargeTo } = state.turns.find(({ id }) => id === turnId)?.settings ?? {};
      const isOwn = depth === undefined && chargeTo === undefined && seq > state.historyEnd;
      return isOwn && event.data.stopReason !== "denied"
        ? { turnId, seq, at, error: event.data.error }
        : undefined;
    }
    case "conversation.updated":
      return event.data.dismissed === failure?.turnId && !isBlocked(state) ? undefined : failure;
    case "message.admitted":
      return isBlocked(state) ? failure : undefined;
    case "turn.completed":
    case "turn.cancelled":
      return turnId === failure?.turnId ? undefined : failure;
    case "turn.started":
    case "turn.slept":
    case "turn.switched":
    case "budget.reached":
    case "wake.requested":
    case "conversation.rewound":
    case "conversation.closed":
      return undefined;
    default:
      return failure;
  }
}

const isBlocked = ({ turns }: State) => turns[0]?.phase === "blocked";

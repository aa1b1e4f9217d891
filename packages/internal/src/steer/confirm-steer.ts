import { type Backend, isTurnEnd, type Receipt, type Steering, steeredInto } from "@threadkeep/contract";

const WAIT_MS = 5000;

/**
 * A receipt says how things stood when a steer was admitted, and the turn may have ended just then. This
 * reads on in the log for a moment, so that the sender is told what came of it.
 */
export async function confirmSteer(backend: Backend, receipt: Receipt): Promise<Steering | undefined> {
  const { conversationId: id, turnId, seq, steering } = receipt;
  if (!steering || steering.outcome === "next_turn") return steering;
  const { into } = steering;
  const { status, lastSeq, turnId: current } = await backend.getConversation(id);
  const isDue = status === "running" && current === into;
  if (!isDue && lastSeq === seq) return { outcome: "waits", into };

  const timeout = new AbortController();
  const timer = isDue ? setTimeout(() => timeout.abort(), WAIT_MS) : undefined;
  try {
    for await (const event of backend.follow(id, { after: seq, signal: timeout.signal })) {
      if (event.turnId === turnId && steeredInto(event)) return { outcome: "sent", into };
      if (event.turnId === into && isTurnEnd(event))
        return { outcome: "next_turn", reason: `Turn ${into} ended before its agent took it.` };
      if (!isDue && event.seq >= lastSeq) break;
    }
  } finally {
    clearTimeout(timer);
  }
  return { outcome: "waits", into };
}

export function describeSteering(steering: Steering): string {
  switch (steering.outcome) {
    case "sent":
      return `The agent has it, in turn ${steering.into}.`;
    case "waits":
      return `It waits until the agent of turn ${steering.into} is at work. If that turn ends first, it is the next.`;
    case "next_turn":
      return `${steering.reason} It is the next turn.`;
  }
}

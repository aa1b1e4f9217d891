import type { Part } from "@threadkeep/contract";

/**
 * What the user has said during a prompt and the model may not have read. An agent takes a steer at once but
 * passes it on only with its next model request, and one that stops at a denial drops it.
 */
export function createUnread() {
  let messages: { parts: Part[]; state: "unsent" | "sent" | "due" }[] = [];

  return {
    /** Returns a function to call once the agent has accepted the message. */
    add(parts: Part[]): () => void {
      const message: (typeof messages)[number] = { parts, state: "unsent" };
      messages.push(message);
      return () => {
        message.state = "sent";
      };
    },
    /** A call has finished, so the next model request carries what was sent. */
    onCallFinished() {
      for (const message of messages) if (message.state === "sent") message.state = "due";
    },
    onModelOutput() {
      if (messages.length > 0) messages = messages.filter(({ state }) => state !== "due");
    },
    /** What a further prompt must say, now that this one has ended. */
    drain({ cutShort }: { cutShort: boolean }): Part[][] {
      const owed = messages.filter(({ state }) => cutShort || state === "unsent");
      messages = [];
      return owed.map(({ parts }) => parts);
    },
  };
}

import { type Backend, type Conversation, type EventOf, steeredInto } from "@threadkeep/contract";
import { eventPages } from "@threadkeep/internal/log/event-pages";
import { oneLine } from "@threadkeep/internal/text/one-line";
import { formatDuration } from "../../../app/text/duration.ts";
import type { Context } from "../../../ui/context.ts";
import { commandLine } from "../../../ui/render/command-line.ts";
import { counted } from "../../../ui/render/counted.ts";
import { drawMarkdown } from "../../../ui/render/markdown.ts";
import { screenSize } from "../../../ui/terminal/dock.ts";
import { formatTyped } from "./transcript.ts";

const RECENT_MESSAGES = 20;
const REPLY_CHARS = 4000;
const REPLY_LINES = 10;

/** Reminds a person where a conversation stands: its last message, and how the reply began. */
export async function printRecap(
  context: Context,
  backend: Backend,
  conversation: Conversation,
): Promise<void> {
  const { terminal } = context;
  const { style } = terminal.err;
  const { id, title, updatedAt, turnId, status } = conversation;
  const age = formatDuration(Math.max(1000, Date.now() - Date.parse(updatedAt)));
  await terminal.hint([id, oneLine(title, 60), `${age} ago`].filter(Boolean).join(" · "));

  const message = await lastMessage(backend, id);
  if (message) {
    const [first] = message.data.parts;
    await terminal.err.write(
      formatTyped(first?.type === "text" ? oneLine(first.text, 200) : "[a file]", style),
    );
    const lines = drawMarkdown(await lastReply(backend, message), style, screenSize().columns);
    const more = lines.length - REPLY_LINES;
    if (lines.length > 0) await terminal.err.write(`${lines.slice(0, REPLY_LINES).join("\n").trimEnd()}\n`);
    if (more > 0) await terminal.hint(`… ${counted(more, "more line")}: ${commandLine(context, "show", id)}`);
    await terminal.err.write("\n");
  }
  if (turnId)
    await terminal.hint(
      `Turn ${turnId} is ${status}. To go on with it: ${commandLine(context, "resume", id)}`,
    );
}

/** The last message that was neither taken as a steer nor rewound. */
async function lastMessage(backend: Backend, id: string): Promise<EventOf<"message.admitted"> | undefined> {
  const type = ["message.admitted", "turn.completed", "conversation.rewound"];
  const messages = new Map<string | undefined, EventOf<"message.admitted">>();
  let hidden: (string | undefined)[] = [];
  for await (const { events } of eventPages(backend, id, { type, last: RECENT_MESSAGES })) {
    for (const event of events) {
      if (event.type === "message.admitted") messages.set(event.turnId, event);
      if (event.type === "conversation.rewound") hidden = event.data.hiddenTurns;
      if (steeredInto(event)) messages.delete(event.turnId);
    }
  }
  return [...messages.values()].findLast(({ turnId }) => !hidden.includes(turnId));
}

/** What the agent said after its last tool call, which is as a rule its summary. */
async function lastReply(backend: Backend, { conversationId, seq, turnId }: EventOf<"message.admitted">) {
  let reply = "";
  let isOver = false;
  const query = { type: ["agent.text", "tool.called"], after: seq };
  for await (const { events } of eventPages(backend, conversationId, query)) {
    for (const event of events.filter((each) => each.turnId === turnId)) {
      if (event.type === "agent.text")
        reply = ((isOver ? "" : reply) + event.data.text).slice(0, REPLY_CHARS);
      isOver = event.type === "tool.called";
    }
  }
  return reply.trim();
}

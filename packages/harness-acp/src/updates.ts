import type { AgentEvent } from "@threadkeep/contract";
import * as z from "zod";
import { imageBlockSchema, lenient, textBlockSchema } from "./content.ts";
import { CHANGES_LOGIN } from "./prompt-blocks.ts";

export interface Update {
  sessionUpdate: string;
  messageId?: unknown;
}

const chunkSchema = z.object({ content: z.discriminatedUnion("type", [textBlockSchema, imageBlockSchema]) });
const planSchema = z.object({
  entries: z.array(
    z.object({ content: z.string(), status: z.enum(["pending", "in_progress", "completed"]) }),
  ),
});
const count = z.number().nonnegative();
const contextUsageSchema = z.object({
  used: count,
  size: count,
  cost: lenient(z.object({ amount: z.number(), currency: z.string() })),
});

export const promptResponseSchema = z.object({
  stopReason: z.string(),
  usage: lenient(
    // Not `totalTokens`: when its context is full, Codex gives the window's size there.
    z.object({
      inputTokens: count,
      outputTokens: count,
      cachedReadTokens: lenient(count),
      cachedWriteTokens: lenient(count),
    }),
  ),
});

/** They serve an editor's menus, or repeat what the log holds already. */
const NOT_LOGGED = [
  "available_commands_update",
  "config_option_update",
  "session_info_update",
  "user_message_chunk",
];

const codexStatusSchema = z.object({
  _meta: z.object({ codex: z.object({ threadStatus: z.object({ type: z.string() }) }) }),
});

/** `active`, `idle` or `systemError`. After that one, Codex sends the error as text, and ends the turn as if all were well. */
export function codexStatusIn(update: Update): string | undefined {
  if (update.sessionUpdate !== "session_info_update") return undefined;
  return codexStatusSchema.safeParse(update).data?._meta.codex.threadStatus.type;
}

export function isUpdate(value: unknown): value is Update {
  return typeof (value as Update | null | undefined)?.sessionUpdate === "string";
}

/** The event for an update that is not about a tool call. What is not understood is kept as it came. */
export function eventOf(update: Update): AgentEvent | undefined {
  if (NOT_LOGGED.includes(update.sessionUpdate)) return undefined;
  const { sessionUpdate: kind } = update;
  return knownEventOf(update) ?? { type: "agent.other", data: { kind, value: update } };
}

/** A line for the person. The model does not see it. */
export const noticeEvent = (text: string): AgentEvent => ({
  type: "agent.other",
  data: { kind: "notice", value: { text } },
});

function knownEventOf(update: Update): AgentEvent | undefined {
  switch (update.sessionUpdate) {
    case "agent_message_chunk": {
      const content = chunkSchema.safeParse(update).data?.content;
      if (content?.type === "image") return { type: "agent.text", data: { text: "", images: [content] } };
      return content && { type: "agent.text", data: { text: content.text } };
    }
    case "agent_thought_chunk": {
      const content = chunkSchema.safeParse(update).data?.content;
      return content?.type === "text" ? { type: "agent.thought", data: { text: content.text } } : undefined;
    }
    case "plan": {
      const entries = planSchema.safeParse(update).data?.entries.map(({ content, status }) => ({
        text: content,
        status: status === "in_progress" ? ("running" as const) : status,
      }));
      return entries && { type: "agent.plan", data: { entries } };
    }
    case "usage_update": {
      const usage = contextUsageSchema.safeParse(update).data;
      if (!usage) return undefined;
      const { used, size, cost } = usage;
      return { type: "agent.usage", data: { contextUsed: used, contextSize: size, ...(cost && { cost }) } };
    }
    default:
      return undefined;
  }
}

const commandSchema = z.object({ name: z.string(), description: lenient(z.string()) });
export type AgentCommand = z.infer<typeof commandSchema>;

/** Those of an `available_commands_update` that Threadkeep would pass on. */
export function commandsIn(update: Update): AgentCommand[] {
  const listed = z.object({ availableCommands: z.array(lenient(commandSchema)) }).safeParse(update).data;
  return (listed?.availableCommands ?? []).flatMap((it) =>
    it && !CHANGES_LOGIN.test(`/${it.name}`) ? it : [],
  );
}

import type { CreateElicitationResponse } from "@agentclientprotocol/sdk";
import type { TurnContext } from "@threadkeep/contract";
import * as z from "zod";
import { lenient } from "./content.ts";
import { noticeEvent } from "./updates.ts";

export const elicitationSchema = z.object({
  mode: lenient(z.string()),
  message: z.string(),
  toolCallId: lenient(z.string()),
  requestedSchema: lenient(z.record(z.string(), z.unknown())),
});
export type Elicitation = z.infer<typeof elicitationSchema>;

export const DECLINED: CreateElicitationResponse = { action: "decline" };

const secretFieldSchema = z.object({ _meta: z.object({ codex: z.object({ isSecret: z.literal(true) }) }) });

/** Puts an agent's form to a person. It rejects if the signal aborts first. */
export async function askPerson(
  turn: TurnContext,
  { mode = "form", message, toolCallId, requestedSchema: schema }: Elicitation,
  signal: AbortSignal,
): Promise<CreateElicitationResponse> {
  if (mode !== "form" || !schema || !turn.askQuestion) return DECLINED;
  if (Object.values(Object(schema.properties)).some((field) => secretFieldSchema.safeParse(field).success)) {
    const text = "The agent asked for a secret. An answer stays in the log, so it was declined. Use --env.";
    turn.emitEvent(noticeEvent(text));
    return DECLINED;
  }
  const content = await turn.askQuestion({ message, schema, toolCallId, signal });
  return content ? { action: "accept", content } : DECLINED;
}

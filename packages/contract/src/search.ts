import * as z from "zod";
import { idSchema } from "./ids.ts";
import { limits } from "./limits.ts";

export const searchRequestSchema = z.strictObject({
  text: z
    .string()
    .max(limits.searchChars)
    .regex(/\S/, "must hold more than white space")
    .describe("Taken literally, in any letter case"),
  prefix: z.string().max(limits.idChars).toLowerCase().optional().describe("Only ids that start so"),
  conversationId: idSchema.optional().describe("Every match in this one, not a few in each"),
  limit: z.int().positive().optional().describe("50 by default; 500 at most are returned"),
  after: z.string().max(1024).optional().describe("The `next` of the page before"),
});
export type SearchRequest = z.input<typeof searchRequestSchema>;

const searchMatchSchema = z.object({
  conversationId: z.string(),
  title: z.string().describe("Of the conversation"),
  turnId: z.string().optional(),
  seq: z.int().describe("Of the event in which the match ends; 1 for a title"),
  at: z.string(),
  source: z.enum(["title", "message", "agent", "thought", "tool"]),
  before: z.string().describe("With `match` and `after`, a snippet of one line"),
  match: z.string(),
  after: z.string(),
});
export type SearchMatch = z.infer<typeof searchMatchSchema>;

export const searchPageSchema = z.object({
  matches: z
    .array(searchMatchSchema)
    .describe("The last changed conversation first, and in it the oldest match"),
  next: z
    .string()
    .optional()
    .describe("There is more to look through. A page may be empty though this is set"),
});
export type SearchPage = z.infer<typeof searchPageSchema>;

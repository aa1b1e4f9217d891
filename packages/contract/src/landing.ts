// From a conversation to a commit, and from a line or a commit back to its conversation.
import * as z from "zod";
import { checkpointDataSchema, withheldReasons } from "./checkpoints.ts";
import { limits } from "./limits.ts";
import { commitIdSchema } from "./saved-workspace.ts";
import { describeWithheldReason } from "./turn-changes.ts";

const MESSAGE_CHARS = 65_536;
const LOOKUPS = 100;

const path = z.string().min(1).max(4096);
const prefix = z.string().max(limits.idChars).optional().describe("Only conversations whose id starts so");

export const landRequestSchema = z.strictObject({
  branch: z
    .string()
    .min(1)
    .max(255)
    .optional()
    .describe("Make or move this branch. Default: the current one"),
  message: z
    .string()
    .max(MESSAGE_CHARS)
    .refine((text) => text.trim() !== "" && !text.includes("\0"), "must be text, and not empty")
    .optional()
    .describe("Default: the first line of what was asked"),
  turnId: z.string().max(limits.idChars).optional().describe("Only what this turn changed"),
  to: z.int().nonnegative().optional().describe("Only changes up to this seq"),
  dryRun: z.boolean().optional().describe("Say what would land. No hook or gate runs, and nothing changes"),
  gate: z
    .string()
    .min(1)
    .max(4096)
    .optional()
    .describe("One of the configured gates. It must pass on the commit"),
  push: z.boolean().optional().describe("Push the branch, never by force"),
});
export type LandRequest = z.input<typeof landRequestSchema>;

const leftOutSchema = z.object({ path, reason: z.enum([...withheldReasons, "submodule"]) });
export type LeftOutFile = z.infer<typeof leftOutSchema>;

/** Why a changed file is not in a landing, in words. */
export const describeLeftOutReason = (reason: LeftOutFile["reason"]): string =>
  reason === "submodule" ? "it is in another repository" : describeWithheldReason(reason);

export const landResultSchema = z.object({
  conversationId: z.string(),
  commit: commitIdSchema.nullable().describe("It holds the work. Null if there is no work, or in a dry run"),
  branch: z.string(),
  landed: z.boolean().describe("False if the branch had all of it already"),
  files: z
    .array(z.object({ path, inferred: z.boolean().optional() }))
    .describe("What this call changed on the branch. Those whose author was inferred come first"),
  leftOut: z.array(leftOutSchema).describe("Changed by the conversation, and not committed"),
  unnamed: z.int().describe("Further changes to the user's untracked files, which are never committed"),
  otherBranches: z
    .array(z.string())
    .describe("The agent committed to these and left them, so their work is not landed"),
  message: z.string().optional().describe("In a dry run: the message that the commit would have"),
  pushedTo: z.string().optional().describe("The remote"),
});
export type LandResult = z.infer<typeof landResultSchema>;

const checkpointId = checkpointDataSchema.shape.id;

export const landingSchema = z.object({
  commit: commitIdSchema,
  branch: z.string(),
  ranges: z
    .array(z.object({ from: checkpointId, to: checkpointId }))
    .describe("The checkpoints that it holds, by id, with both ends"),
  leftOut: z.array(path).optional().describe("Paths that the next landing tries again"),
});
export type Landing = z.infer<typeof landingSchema>;

export const changeQuerySchema = z.strictObject({
  paths: z.array(path).max(LOOKUPS).optional().describe("From the top of a workspace"),
  commits: z
    .array(commitIdSchema)
    .max(LOOKUPS)
    .optional()
    .describe("The `id` or the `fingerprint` of a checkpoint's commit"),
  prefix,
});
export type ChangeQuery = z.input<typeof changeQuerySchema>;

export const changeMatchesSchema = z.object({
  conversationIds: z.array(z.string()).describe("It may name more than those that match, and removed ones"),
});
export type ChangeMatches = z.infer<typeof changeMatchesSchema>;

const line = z.int().positive();

export const blameRequestSchema = z
  .strictObject({
    path: path.describe("From the workspace's root"),
    workspace: z.string().max(1024).optional().describe("Its name. Default: the backend's own project"),
    from: line.optional().describe("The first line, from 1"),
    to: line.optional().describe("The last line"),
    prefix,
  })
  .refine(({ from = 1, to = Infinity }) => from <= to, "from must not be past to");
export type BlameRequest = z.input<typeof blameRequestSchema>;

const blamedLineSchema = z.object({
  line,
  conversationId: z.string(),
  turnId: z.string(),
  seq: z.int().describe("Of the checkpoint that wrote it"),
  harness: z.string(),
  message: z.string().describe("The start of what the turn was asked"),
  approvedBy: z
    .array(z.object({ actor: z.string(), automatic: z.boolean().optional() }))
    .describe("Who or which rule allowed that step. Empty if the agent did not ask"),
  commit: commitIdSchema.optional().describe("Absent if the line is not committed"),
});
export type BlamedLine = z.infer<typeof blamedLineSchema>;

export const blameResultSchema = z.object({
  lines: z.array(blamedLineSchema).describe("Only those that an agent is known to have written"),
});
export type BlameResult = z.infer<typeof blameResultSchema>;

/** How a gate or another command ended. */
export interface CommandResult {
  /** Null if it ran past its time limit. */
  exitCode: number | null;
  /** The end of what it printed, with secrets masked. */
  output: string;
}

export interface BisectResult {
  /** The first checkpoint at which the command fails. */
  seq: number;
  turnId?: string;
  runs: number;
  /** What the command printed there. */
  output: string;
}

export const worktreeSettingsSchema = z.strictObject({
  copy: z
    .array(z.string().min(1))
    .optional()
    .describe("As in .gitignore. Ignored files of the checkout that a new work tree gets a copy of"),
  setup: z.string().min(1).optional().describe("A shell command that runs once in a new work tree"),
});
export type WorktreeSettings = z.infer<typeof worktreeSettingsSchema>;

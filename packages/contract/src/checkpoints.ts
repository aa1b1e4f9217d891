import * as z from "zod";
import { errorInfoSchema } from "./errors.ts";
import { limits } from "./limits.ts";
import { commitIdSchema } from "./saved-workspace.ts";

export const sha256Schema = z.string().regex(/^[0-9a-f]{64}$/, "must be a SHA-256 in hex");

const path = z
  .string()
  .describe(
    "From the top of the workspace. In a name that is not UTF-8, a byte from 0x80 is U+DC00 plus that byte",
  );

export const fileVersionSchema = z.object({
  mode: z.enum(["100644", "100755", "120000"]).describe("As git writes it: a file, an executable, a link"),
  hash: sha256Schema.describe("Of its bytes on disk, or of a link's target"),
  size: z.int(),
  permissions: z.int().optional().describe("Its permission bits, if others may not read it"),
  attachment: sha256Schema.optional().describe("The pack that holds its content"),
});
export type FileVersion = z.infer<typeof fileVersionSchema>;

const fileChangeSchema = z.object({
  path,
  before: fileVersionSchema
    .nullable()
    .optional()
    .describe("Null: there was no such file. Absent: git has it"),
  after: fileVersionSchema
    .nullable()
    .optional()
    .describe("Null: it was deleted. Absent: it is as in `git.head`"),
});
export type FileChange = z.infer<typeof fileChangeSchema>;

export const withheldReasons = [
  "untracked",
  "credentials",
  "secret",
  "hidden",
  "filter",
  "ignored",
  "excluded",
  "size",
  "unreadable",
  "commits",
  "refused",
] as const;
export type WithheldReason = (typeof withheldReasons)[number];

const withheldFileSchema = z.object({
  path: path.describe("For `commits`, a ref whose files are kept without their history"),
  reason: z.enum(withheldReasons),
});
export type WithheldFile = z.infer<typeof withheldFileSchema>;

const gitStateSchema = z.object({
  head: commitIdSchema.describe("HEAD, or `base` if the commits since then are withheld"),
  base: commitIdSchema.describe("The newest commit before it that other machines get from a remote"),
  branch: z.string().optional().describe("Absent if HEAD is detached"),
  refs: z.record(z.string(), commitIdSchema).optional().describe("Other refs that this step moved"),
  bundle: sha256Schema
    .optional()
    .describe("The attachment with the commits that no remote or earlier bundle has"),
});
export type GitState = z.infer<typeof gitStateSchema>;

export const checkpointDataSchema = z.object({
  id: z
    .string()
    .regex(/^[0-9a-f]{16}$/)
    .describe("Random. A fork keeps it"),
  source: z
    .enum(["agent", "outside", "base", "rewind"])
    .describe("The agent; someone else; HEAD moving to commits that existed; a rewind"),
  inferred: z
    .boolean()
    .optional()
    .describe("Found after a command, in a directory where a person may work too"),
  toolCallIds: z.array(z.string()).optional(),
  turnId: z
    .string()
    .optional()
    .describe("The turn whose work this is, if the event itself lies outside that turn"),
  workspace: z.string().optional().describe("Its name"),
  checkout: z.string().optional().describe("Opaque. It names the directory that held these files"),
  files: z.array(fileChangeSchema),
  withheld: z.array(withheldFileSchema).optional().describe("Changed, and not in the store. The first 200"),
  withheldCount: z
    .int()
    .optional()
    .describe("All of those, with the user's untracked files, which are not named"),
  git: gitStateSchema.optional().describe("Present if it has changed"),
  commits: z
    .array(
      z.object({
        id: commitIdSchema,
        fingerprint: sha256Schema.describe("Of its author, author date and subject, which a rebase keeps"),
      }),
    )
    .optional()
    .describe("Those that the agent made in this step"),
  attachments: z.array(sha256Schema).optional().describe("Those that this checkpoint added"),
  bytes: z.int().optional().describe("Their size"),
  notes: z.array(z.string()).optional().describe("What a person should know"),
  error: errorInfoSchema.optional().describe("Why some of the step's work could not be stored"),
});

/** What one step did to a workspace's files. */
export type CheckpointData = z.infer<typeof checkpointDataSchema>;

export const checkpointSchema = checkpointDataSchema.extend({ seq: z.int(), at: z.string() });
export type Checkpoint = z.infer<typeof checkpointSchema>;

export function checkpointOf(event: {
  seq: number;
  at: string;
  turnId?: string;
  data: CheckpointData;
}): Checkpoint {
  const { seq, at, data, turnId = data.turnId } = event;
  return { seq, at, ...data, ...(turnId !== undefined && { turnId }) };
}

/** Whether the conversation itself made these changes. */
export const isOwnWork = ({ source }: Pick<CheckpointData, "source">): boolean =>
  source === "agent" || source === "rewind";

/** Whether it has something for a landing: the conversation's own changes, or commits that the agent made. */
export const isLandable = (checkpoint: CheckpointData): boolean =>
  isOwnWork(checkpoint) || checkpoint.commits !== undefined;

const seq = z.int().nonnegative();

export const checkpointQuerySchema = z.strictObject({
  after: seq.optional().describe("A seq, or the `next` of the page before"),
  limit: z.int().positive().optional().describe("500 at most are returned"),
});
export type CheckpointQuery = z.input<typeof checkpointQuerySchema>;

export const checkpointPageSchema = z.object({
  checkpoints: z.array(checkpointSchema).describe("Oldest first. A page may be empty though there is more"),
  next: z.int().optional(),
});
export type CheckpointPage = z.infer<typeof checkpointPageSchema>;

export const diffQuerySchema = z
  .strictObject({
    turnId: z.string().max(limits.idChars).optional().describe("Only what this turn changed"),
    from: seq.optional().describe("Only changes after this seq"),
    to: seq.optional().describe("Only changes up to this seq"),
    stat: z.boolean().optional().describe("Leave the patch out"),
    limit: z
      .int()
      .positive()
      .optional()
      .describe("Give a page of about this many files, or fewer if they are large"),
    start: z
      .string()
      .max(4096)
      .optional()
      .describe("Begin at this path, such as the `next` of the page before"),
  })
  .refine(({ from = 0, to = Infinity }) => from <= to, "from must not be past to");
export type DiffQuery = z.input<typeof diffQuerySchema>;

const changeKindSchema = z.enum(["added", "modified", "deleted"]);

export const workspaceDiffSchema = z.object({
  files: z.array(
    z.object({
      path,
      change: changeKindSchema,
      added: z.int(),
      removed: z.int(),
      binary: z.boolean().optional(),
    }),
  ),
  patch: z.string().optional().describe("For `git apply`. Content that is not UTF-8 text is a binary patch"),
  withheld: z.array(withheldFileSchema).describe("Changed too, and not in this diff"),
  unnamed: z.int().describe("Further changes to withheld files, which only their own machine can name"),
  next: path.optional().describe("With a limit: where the next page starts"),
  through: z
    .int()
    .optional()
    .describe("With a limit: the seq that this reaches. As `to`, it keeps later pages to it"),
});
export type WorkspaceDiff = z.infer<typeof workspaceDiffSchema>;

export const rewindRequestSchema = z.strictObject({
  to: seq
    .optional()
    .describe("Go to the files and the talk as of this seq. Default: to before the last turn"),
  only: z.enum(["files", "talk"]).optional(),
  dryRun: z.boolean().optional(),
});
export type RewindRequest = z.input<typeof rewindRequestSchema>;

export const rewindResultSchema = z.object({
  conversationId: z.string(),
  to: z.int(),
  undo: z.int().describe("Rewind to this seq to undo the rewind"),
  dryRun: z.boolean(),
  applied: z
    .boolean()
    .describe("False if the workspace is elsewhere. It then follows at its next turn or `restore`"),
  files: z
    .array(z.object({ path, change: changeKindSchema, inferred: z.boolean().optional() }))
    .describe("What the rewind does to each. Those whose author was inferred come first"),
  turnsRemoved: z.array(z.string()).describe("Turns that the agent no longer knows of"),
  turnsRestored: z.array(z.string()),
  withheld: z.array(withheldFileSchema).describe("Files that stay as they are, for want of their content"),
  unnamed: z.int().describe("Changes to the user's untracked files that are not listed in `files`"),
  commands: z.array(z.string()).describe("What these did outside the workspace remains. The last 50"),
  commits: z.array(commitIdSchema).describe("Heads that the agent committed. They stay in git"),
});
export type RewindResult = z.infer<typeof rewindResultSchema>;

export const checkpointSettingsSchema = z.strictObject({
  include: z
    .array(z.string())
    .optional()
    .describe("As in .gitignore. Stored even if untracked, named like credentials, or holding a secret"),
  exclude: z.array(z.string()).optional().describe("As in .gitignore. Never stored. It beats `include`"),
});
export type CheckpointSettings = z.infer<typeof checkpointSettingsSchema>;

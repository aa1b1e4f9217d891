import type { Checkpoint } from "@threadkeep/contract";
import * as z from "zod";
import { bounded, bytesAllowed, DEFAULT_BYTES, fitting, maxBytes, pieceOf, sizeOf } from "../result-size.ts";
import { objects, text, tool } from "../tool.ts";

/** Room for the field names and for the offset of the next page. */
const FRAME_BYTES = 64;
const seq = z.int().nonnegative();

/** A checkpoint without its hashes, small enough for any page. */
function brief(checkpoint: Checkpoint, room: number) {
  const { seq, turnId, source, inferred, files, withheld, withheldCount, notes, error } = checkpoint;
  return {
    seq,
    turnId,
    source,
    inferred,
    ...bounded({ files: files.map(({ path }) => ({ path })) }, room / 4),
    ...bounded({ withheld, notes }, room / 8),
    ...(withheldCount !== undefined && { withheldCount }),
    error: error && pieceOf(error.message, 0, room / 8).text,
  };
}

export const checkpointTools = [
  tool({
    name: "list_checkpoints",
    description:
      "List what each step did to the files, oldest first. `source` is agent, outside (someone else), base or rewind. Use a `seq` to diff, fork or rewind.",
    effect: "reads",
    input: {
      conversationId: text,
      after: seq.optional().describe("A seq, or the `next` of the page before"),
      limit: z.int().optional(),
      maxBytes,
    },
    output: { next: z.int(), checkpoints: objects },
    async run({ conversationId, maxBytes, ...query }, { bridge: { backend } }) {
      const room = bytesAllowed(maxBytes) - FRAME_BYTES;
      const page = await backend.listCheckpoints(conversationId, query);
      const checkpoints = fitting(
        page.checkpoints.map((checkpoint) => brief(checkpoint, room)),
        room,
      );
      const whole = checkpoints.length === page.checkpoints.length;
      return { next: whole ? page.next : checkpoints.at(-1)?.seq, checkpoints };
    },
  }),
  tool({
    name: "diff_conversation",
    description:
      "Get what a conversation or one turn changed, as a patch, without anyone else's changes. For more, call again with its `to`, and its `nextOffset` as `offset`.",
    effect: "reads",
    input: {
      conversationId: text,
      turnId: text.optional(),
      from: seq.optional().describe("Only changes after this seq"),
      to: seq.optional().describe("Only changes up to this seq"),
      stat: z.boolean().optional().describe("List files and line counts, with no patch"),
      offset: seq.optional(),
      maxBytes,
    },
    output: {
      to: z.int(),
      fileCount: z.int(),
      added: z.int(),
      removed: z.int(),
      withheld: objects,
      nextOffset: z.int(),
      files: objects,
      patch: text,
    },
    async run({ conversationId: id, offset = 0, maxBytes, ...query }, { bridge: { backend } }) {
      // The end is fixed, so that the pieces are of one patch even while the agent works on.
      const to = query.to ?? Math.max((await backend.getConversation(id)).lastSeq, query.from ?? 0);
      const { files, patch = "", withheld, unnamed } = await backend.diff(id, { ...query, to });
      const bytes = bytesAllowed(maxBytes);
      const head = {
        to,
        fileCount: files.length,
        added: files.reduce((sum, { added }) => sum + added, 0),
        removed: files.reduce((sum, { removed }) => sum + removed, 0),
        ...bounded({ withheld }, bytes / 8),
        unnamed,
      };
      const room = bytes - sizeOf(head) - FRAME_BYTES;
      if (!query.stat) {
        const { text, nextOffset } = pieceOf(patch, offset, room);
        return { ...head, nextOffset, patch: text };
      }
      // A page holds one file at least, or a very long path would stop the paging.
      const end = offset + Math.max(1, fitting(files.slice(offset), room).length);
      return { ...head, nextOffset: end < files.length ? end : undefined, files: files.slice(offset, end) };
    },
  }),
];

export const rewindConversation = tool({
  name: "rewind_conversation",
  description:
    "Take back the last turn's files and talk, or go to the seq `to`. Try `dryRun` first. Without `to`, each call takes back one more turn. Pass a result's `undo` as `to` to undo it. What commands did outside the files remains.",
  effect: "ends",
  meta: { "anthropic/requiresUserInteraction": true },
  input: {
    conversationId: text,
    to: seq.optional(),
    only: z.enum(["files", "talk"]).optional(),
    dryRun: z.boolean().optional(),
  },
  output: {
    to: z.int(),
    undo: z.int(),
    applied: z.boolean(),
    files: objects,
    turnsRemoved: z.array(text),
    withheld: objects,
    commands: z.array(text),
  },
  async run({ conversationId, ...request }, { bridge: { backend } }) {
    const { files, turnsRemoved, turnsRestored, withheld, commands, commits, ...head } = await backend.rewind(
      conversationId,
      request,
    );
    const shortCommands = commands.map((command) => pieceOf(command, 0, 200).text);
    return {
      ...head,
      ...bounded({ files, commands: shortCommands }, DEFAULT_BYTES / 4),
      ...bounded({ turnsRemoved, turnsRestored, withheld, commits }, DEFAULT_BYTES / 12),
    };
  },
});

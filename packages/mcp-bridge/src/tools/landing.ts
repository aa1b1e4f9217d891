import type { BlamedLine } from "@threadkeep/contract";
import * as z from "zod";
import { bounded, bytesAllowed, DEFAULT_BYTES, fitting, maxBytes } from "../result-size.ts";
import { objects, text, tool } from "../tool.ts";

/** Room for the field names and for the line of the next page. */
const FRAME_BYTES = 64;
const line = z.int().positive().optional();

export const landConversation = tool({
  name: "land_conversation",
  description:
    "Commit what a conversation changed, and nothing of anyone else's, as the user. A repeat commits only what is new. After a conflict or a failed gate, nothing has changed.",
  effect: "ends",
  idempotent: true,
  meta: { "anthropic/requiresUserInteraction": true },
  input: {
    conversationId: text,
    branch: text.optional().describe("Make or move this branch. Default: the current one"),
    message: text.optional(),
    turnId: text.optional().describe("Only what this turn changed"),
    gate: text.optional().describe("The name of a gate in the config. It must pass on the commit"),
    push: z.boolean().optional(),
  },
  output: {
    commit: text,
    branch: text,
    landed: z.boolean(),
    pushedTo: text,
    files: objects,
    leftOut: objects,
  },
  async run({ conversationId, ...request }, { bridge: { backend } }) {
    const { commit, files, leftOut, ...head } = await backend.land(conversationId, request);
    return { ...head, commit: commit ?? undefined, ...bounded({ files, leftOut }, DEFAULT_BYTES / 3) };
  },
});

export const blameFile = tool({
  name: "blame_file",
  description:
    "Tell which conversation and turn wrote each line of a file, and who approved it. Lines that no agent is known to have written are left out. For more, pass `next` as `from`.",
  effect: "reads",
  input: { path: text.describe("From the project's root"), from: line, to: line, maxBytes },
  output: { next: z.int(), ranges: objects },
  async run({ maxBytes, ...request }, { bridge: { backend } }) {
    const all = rangesOf((await backend.blame(request)).lines);
    // A page holds one range at least, or the paging would stop.
    const count = Math.max(1, fitting(all, bytesAllowed(maxBytes) - FRAME_BYTES).length);
    return { next: all[count]?.from, ranges: all.slice(0, count) };
  },
});

type Range = Omit<BlamedLine, "line"> & { from: number; to: number };

/** Lines of one step that follow each other become one entry, to spare the model's context. */
function rangesOf(lines: BlamedLine[]): Range[] {
  const ranges: Range[] = [];
  for (const { line, ...step } of lines) {
    const last = ranges.at(-1);
    const isSameStep =
      last?.conversationId === step.conversationId && last.seq === step.seq && last.commit === step.commit;
    if (isSameStep && last.to === line - 1) last.to = line;
    else ranges.push({ from: line, to: line, ...step });
  }
  return ranges;
}

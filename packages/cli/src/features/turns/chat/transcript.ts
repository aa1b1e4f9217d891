import { type Diff, isFinished, type LogEvent } from "@threadkeep/contract";
import { visible } from "../../../app/text/visible.ts";
import { diffLines } from "../../../ui/render/approval.ts";
import { counted } from "../../../ui/render/counted.ts";
import { drawMarkdown } from "../../../ui/render/markdown.ts";
import { createMarkdownStream, type MarkdownStream } from "../../../ui/render/markdown-stream.ts";
import { type BlockWriter, createTextWriter } from "../../../ui/render/text-writer.ts";
import { type Dock, screenSize } from "../../../ui/terminal/dock.ts";
import type { Style } from "../../../ui/terminal/style.ts";
import type { Terminal } from "../../../ui/terminal/terminal.ts";

const DIFF_LINES = 40;

/** Draws replies as Markdown. A block that is still being written is shown in the dock, and printed once it ends. */
export function createReplyWriter({ out, err }: Terminal, dock: Dock | undefined): BlockWriter {
  const plain = createTextWriter({ body: out, margin: err });
  if (!dock || !out.isTerminal) return plain;
  let reply: MarkdownStream | undefined;

  async function print(block: string): Promise<void> {
    const text = drawMarkdown(block, out.style, screenSize().columns).join("\n");
    if (text.trim() !== "") await out.write(`${text.replace(/^\n+/, "").trimEnd()}\n\n`);
  }

  async function endReply(): Promise<void> {
    const last = reply?.open;
    reply = undefined;
    dock?.preview(undefined);
    if (last) await print(last);
  }

  return {
    async write(block) {
      if (block.kind !== "reply") {
        await endReply();
        return plain.write(block);
      }
      await plain.flush();
      reply ??= createMarkdownStream();
      const finished = reply.add(block.text);
      const { open } = reply;
      let drawn: { width: number; lines: string[] } | undefined;
      dock.preview((width) => {
        if (drawn?.width !== width) drawn = { width, lines: drawMarkdown(open, out.style, width) };
        return drawn.lines;
      });
      for (const text of finished) await print(text);
    },
    async flush() {
      await endReply();
      await plain.flush();
    },
  };
}

export function formatTyped(text: string, { cyan, bold }: Style): string {
  const lines = visible(text).split("\n").map(bold);
  return `\n${cyan("›")} ${lines.join("\n  ")}\n\n`;
}

/** Gives the diff of an edit when it is done, unless the person has seen it in an approval. */
export function createEditFormatter(style: Style): (event: LogEvent) => string {
  const edits = new Map<string, Diff[]>();
  const asked = new Map<string, string>();
  const seen = new Set<string | undefined>();

  return ({ type, data }) => {
    if (type === "approval.requested") asked.set(data.approvalId, data.toolCallId);
    if (type === "approval.decided" && !data.automatic) seen.add(asked.get(data.approvalId));
    if (type !== "tool.called" && type !== "tool.updated") return "";
    const { toolCallId, status, diffs } = data;
    if (diffs) edits.set(toolCallId, diffs);
    if (!isFinished(data)) return "";
    const made = status === "completed" && !seen.has(toolCallId) ? (edits.get(toolCallId) ?? []) : [];
    edits.delete(toolCallId);
    seen.add(toolCallId);
    const lines = made.flatMap((diff) => diffLines(diff, style));
    const more = lines.length - DIFF_LINES;
    const rest = more > 0 ? [style.dim(`and ${counted(more, "more line")}; /diff shows all`)] : [];
    return [...lines.slice(0, DIFF_LINES), ...rest].map((line) => `  ${style.dim("│")} ${line}\n`).join("");
  };
}

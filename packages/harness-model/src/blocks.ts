import type { Part } from "@threadkeep/contract";
import { imageTypeOf } from "@threadkeep/internal/text/image-type";
import type { ModelMessage, ToolResultPart, UserContent } from "ai";
import { CHARS_PER_TOKEN, clip, sum } from "./clip.ts";
import type { CallRecord, TurnRecord } from "./history.ts";
import { type Call, callsOf, type Step } from "./marks.ts";

// Estimates on the safe side. A model that still finds a request too long says so.
const IMAGE_TOKENS = 1600;
const MESSAGE_TOKENS = 10;

const NO_RESULT =
  "Error: the outcome of this call is unknown. It was interrupted, and may have done none, some or all of its work. Check before you repeat it.";

/** Messages that are kept or left out together, such as a step with the results of its calls. */
export interface Block {
  /** The same in a fork, which a seq is not. */
  key: string;
  /** Of the earliest event that it is made from. */
  seq: number;
  tokens: number;
  messages(): ModelMessage[];
}

export interface Reader {
  harness: string;
  model: string;
  /** In tokens. */
  budget: number;
}

/** Stands for a message that lies before the loaded part of the log. */
export const UNREAD = "unread" as const;
type MaybeBlock = Block | typeof UNREAD;

/** A turn's blocks, oldest first. */
export function blocksOf(turn: TurnRecord, reader: Reader): MaybeBlock[] {
  const { id, message, steps, steers, end } = turn;
  const said = (key: string, event: TurnRecord["message"]): MaybeBlock =>
    event ? messageBlock(key, event.seq, event.data.parts) : UNREAD;
  const blocks = [
    ...steps.map(({ seq, step }) => ({ seq, block: stepBlock(turn, seq, step, reader) })),
    ...steers.map((steer) => ({ seq: steer.seq, block: said(steer.id, steer.message) })),
  ]
    .sort((a, b) => a.seq - b.seq)
    .map(({ block }) => block);
  if (message && message.data.harness !== reader.harness && steps.length === 0)
    blocks.push(noteBlock(`${id}/other`, message.seq, reportOf(turn, message.data.harness, reader)));
  if (end && end.type !== "turn.completed") {
    const how = end.type === "turn.failed" ? `failed: ${end.data.error.message}` : "was cancelled.";
    blocks.push(noteBlock(`${id}/end`, steps.at(-1)?.seq ?? message?.seq ?? end.seq, `That turn ${how}`));
  }
  return [said(id, message), ...blocks];
}

export function messageBlock(key: string, seq: number, parts: Part[]): Block {
  const sizes = parts.map((part) => (part.type === "image" ? IMAGE_TOKENS : tokensIn(textOf(part))));
  const content = (): UserContent =>
    parts.map((part) =>
      part.type === "image"
        ? imageOf(Buffer.from(part.data, "base64"), part.mimeType)
        : { type: "text", text: textOf(part).toWellFormed() },
    );
  return { key, seq, tokens: sum(sizes), messages: () => [{ role: "user", content: content() }] };
}

/** A message that must fit in `tokens`. If it is longer, it loses its images and its middle. */
export function clippedMessageBlock(key: string, parts: Part[], tokens: number): Block {
  const whole = messageBlock(key, 0, parts);
  if (whole.tokens <= tokens) return whole;
  const text = parts.map((part) => (part.type === "image" ? "[image left out]" : textOf(part))).join("\n");
  return messageBlock(key, 0, [{ type: "text", text: clip(text, tokens) }]);
}

export const noteBlock = (key: string, seq: number, note: string): Block =>
  messageBlock(key, seq, [{ type: "text", text: `[${note}]` }]);

function stepBlock(turn: TurnRecord, seq: number, step: Step, { model, budget }: Reader): Block {
  const content = step.model === model ? step.content.filter(isIntact) : portable(step);
  const calls = callsOf({ ...step, content });
  const results = calls.map(
    ({ id, toolCallId, toolName }): ToolResultPart & { output: { value: string } } => {
      const call = turn.calls.get(id);
      const value = clip(resultOf(call), budget / 4 / calls.length);
      const type = call?.outcome === "completed" ? "text" : "error-text";
      return { type: "tool-result", toolCallId, toolName, output: { type, value } };
    },
  );
  const said = content.map((part) => (part.type === "tool-call" ? JSON.stringify(part.input) : part.text));
  const messages: ModelMessage[] = [];
  if (content.some(({ type }) => type !== "reasoning")) messages.push({ role: "assistant", content });
  if (results.length > 0) messages.push({ role: "tool", content: results });
  const tokens = sum([...said, ...results.map(({ output }) => output.value)].map(tokensIn));
  const images = imagesOf(turn, calls);
  return {
    key: `${turn.id}/${step.index}`,
    seq,
    tokens: tokens + (images?.tokens ?? 0),
    messages: () => [...messages, ...(images?.messages() ?? [])],
  };
}

/** Not every provider takes an image in a result, so those of a step follow as a message. */
function imagesOf(turn: TurnRecord, calls: Call[]): Block | undefined {
  // The model may have refused an image, and would then refuse every later request.
  if (turn.end?.type === "turn.failed") return undefined;
  const parts = calls.flatMap(({ id, toolName }): Part[] => {
    const images = turn.calls.get(id)?.images ?? [];
    return images.length > 0
      ? [{ type: "text", text: `[Images from the result of ${toolName}]` }, ...images]
      : [];
  });
  return parts.length > 0 ? messageBlock("", 0, parts) : undefined;
}

/** Reasoning in which a secret was masked no longer fits its signature. */
const isIntact = (part: Step["content"][number]) =>
  part.type !== "reasoning" || !JSON.stringify(part).includes("[secret:");

/** A step as another model can take it: without reasoning, signatures and the provider's ids. */
function portable({ content }: Step): Step["content"] {
  return content
    .filter(({ type }) => type !== "reasoning")
    .map(({ providerOptions: _, ...part }) =>
      part.type === "tool-call" ? { ...part, toolCallId: part.id } : part,
    );
}

/** Another harness had other tools, so what it did is told, not replayed. */
function reportOf({ calls, text }: TurnRecord, harness: string, { budget }: Reader): string {
  const done = [...calls.values()].map(
    (call) => `Tool call (${call.outcome ?? "unfinished"}): ${call.title}\n${clip(call.output, budget / 50)}`,
  );
  const lines = [`The agent "${harness}" took that message.`, ...done, text && `It said: ${text}`];
  return clip(lines.filter(Boolean).join("\n"), budget / 4);
}

const imageOf = (image: Buffer, label: string) =>
  ({ type: "image", mediaType: imageTypeOf(image) ?? label, image }) as const;

const resultOf = (call?: CallRecord) => (call?.outcome ? call.output || "(no output)" : NO_RESULT);

const textOf = (part: Exclude<Part, { type: "image" }>) =>
  part.type === "text" ? part.text : `[${part.name}](${part.uri})`;
const tokensIn = (text = "") => MESSAGE_TOKENS + Math.ceil(text.length / CHARS_PER_TOKEN);

// A tool gets the input that the model meant, or does not run. The log's copy may be masked or cut.
import { hash } from "node:crypto";
import type { TurnContext } from "@threadkeep/contract";
import * as z from "zod";
import type { Call } from "./marks.ts";
import { masksIn, unmask } from "./masks.ts";
import type { Toolbox } from "./toolbox.ts";

export const INPUT_LOST =
  "Error: this call did not run. The turn was interrupted, and the log's copy of the input is masked or cut. Make the call again, with the text itself wherever you had not written a [secret:…] mask.";

const GAP_COPIED =
  "Error: this call did not run. Its text holds the note that part of a result was left out, so that part of the file would be lost. Use `edit`, or read the missing lines first.";

/** What stands for the middle of a long result. */
const GAP = /^\[\d+ (?:bytes|characters) left out\]$/gm;

export const UNKNOWN_MASK =
  "Error: this call did not run, and nothing was changed. Its input holds a [secret:…] mask, and what that stands for is not sure. A mask is put back only by `write` and `edit`, where the same file already has it. Use `edit` on text beside the mask, or a command that gets the value from its file, a variable or a wildcard. To write a mask's own characters, have a command print them in two parts.";

const fileChangeSchema = z.looseObject({
  path: z.string(),
  content: z.string().optional(),
  oldText: z.string().optional(),
  newText: z.string().optional(),
});

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.entries(value).flat().flatMap(textsIn) : [];
}

const holdsMask = (value: unknown) => textsIn(value).some((text) => masksIn(text).length > 0);
const digestOf = (input: unknown) => hash("sha256", JSON.stringify(input));

/** Adds what tells a later attempt whether the log kept the input as it was written. */
export function withDigest(turn: TurnContext, toolbox: Toolbox, call: Call): Call {
  const action = toolbox.describe(call.toolName, call.input);
  if (action) turn.secrets?.learnFrom(action);
  const holdsSecret = textsIn(call.input).some((text) => turn.secrets?.find(text).length);
  // A digest of a secret would let a reader of the log check guesses.
  return { ...call, digest: holdsSecret ? null : digestOf(call.input) };
}

export const isAsWritten = ({ input, digest }: Call) =>
  digest === undefined ? !holdsMask(input) : digest === digestOf(input);

const fileChangeOf = ({ toolName, input }: Call) =>
  toolName === "write" || toolName === "edit" ? fileChangeSchema.safeParse(input).data : undefined;

/** Whether a mask is outside file content, as in a command or a path, where it cannot be put back. */
export const hasStrayMask = (call: Call) => holdsMask(fileChangeOf(call)?.path ?? call.input);

/** The input with its masks put back from the file that it changes, or an error for the model. */
export async function unmaskedInput(
  turn: TurnContext,
  toolbox: Toolbox,
  call: Call,
): Promise<{ input: unknown } | { error: string }> {
  const change = fileChangeOf(call);
  const gaps = change?.content?.match(GAP) ?? [];
  if (!change || (!holdsMask(change) && gaps.length === 0)) return { input: call.input };
  const file = await toolbox.execute("read", { path: change.path }, { signal: turn.signal, whole: true });
  if (gaps.some((gap) => !file.includes(gap))) return { error: GAP_COPIED };
  const find = (text: string) => turn.secrets?.find(text) ?? [];
  const restored = { ...change };
  for (const field of ["content", "oldText", "newText"] as const) {
    const text = change[field];
    if (text === undefined) continue;
    restored[field] = unmask(text, file, find, field === "newText" ? change.oldText : undefined);
    if (restored[field] === undefined) return { error: UNKNOWN_MASK };
  }
  return { input: restored };
}

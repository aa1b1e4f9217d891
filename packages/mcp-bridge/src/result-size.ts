import * as z from "zod";

/** Under the smallest limit that a common client puts on a result. */
export const DEFAULT_BYTES = 8000;
const LEAST = 2000;
const MOST = 1024 * 1024;

export const maxBytes = z.int().optional().describe("Result size; default 8000");

export const bytesAllowed = (asked = DEFAULT_BYTES): number => Math.min(Math.max(asked, LEAST), MOST);

export const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** As many items from the start as fit. */
export function fitting<Item>(items: Item[], bytes: number): Item[] {
  let room = bytes;
  const first = items.findIndex((item) => {
    room -= sizeOf(item) + 1;
    return room < 0;
  });
  return first < 0 ? items : items.slice(0, first);
}

/** As much of each list as fits in `bytes`. A list that is cut gets its full length, as `NAMECount`. */
export function bounded(
  lists: Record<string, unknown[] | undefined>,
  bytes: number,
): Record<string, unknown> {
  const result: Record<string, unknown> = {};
  for (const [name, list] of Object.entries(lists)) {
    if (!list) continue;
    const kept = fitting(list, bytes);
    result[name] = kept;
    if (kept.length < list.length) result[`${name}Count`] = list.length;
  }
  return result;
}

/** As much of a text from `offset` as fits in JSON, ending between code points. */
export function pieceOf(whole: string, offset: number, bytes: number): { text: string; nextOffset?: number } {
  let text = whole.slice(offset, offset + Math.max(bytes, 2));
  for (let size = sizeOf(text); size > bytes && text.length > 2; size = sizeOf(text)) {
    text = text.slice(0, Math.max(2, Math.floor((text.length * bytes) / size) - 1));
  }
  if (offset + text.length >= whole.length) return { text };
  text = text.replace(/[\ud800-\udbff]$/, "");
  return { text, nextOffset: offset + text.length };
}

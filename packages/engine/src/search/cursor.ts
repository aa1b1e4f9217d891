import { idSchema, type SearchRequest, ThreadkeepError } from "@threadkeep/contract";
import type { TextPosition } from "./find.ts";

/** How far a search has come: the `next` of a page. */
export interface SearchCursor {
  /** The conversation, as the store listed it. */
  row: { updatedAt: string; id: string };
  /** Absent once that conversation is done with. */
  position?: TextPosition;
  /** Matches given from it so far. */
  given: number;
}

const FORM = /^([\d:.TZ-]+)~([a-z0-9._-]+)~(\d{1,15})(?:~([1-9]\d{0,14})~(\d{1,15}))?$/;

export function formatCursor({ row, given, position }: SearchCursor): string {
  return [row.updatedAt, row.id, given, ...(position ? [position.seq, position.offset] : [])].join("~");
}

/** A cursor names a conversation to read, so it must be one that the request covers. */
export function parseCursor({ after, prefix = "", conversationId }: SearchRequest): SearchCursor | undefined {
  if (after === undefined) return undefined;
  const [, updatedAt = "", id = "", given, seq, offset] = FORM.exec(after) ?? [];
  const covered = idSchema.safeParse(id).success && id.startsWith(prefix) && id === (conversationId ?? id);
  if (!covered || Number.isNaN(Date.parse(updatedAt))) {
    throw new ThreadkeepError(
      "invalid_cursor",
      `${JSON.stringify(after)} does not name a page of this search.`,
      {
        hint: "Pass the `next` of the page before, with the same request.",
      },
    );
  }
  const position = seq === undefined ? undefined : { seq: Number(seq), offset: Number(offset) };
  return { row: { updatedAt, id }, given: Number(given), position };
}

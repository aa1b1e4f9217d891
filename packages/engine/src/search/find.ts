import { type LogEvent, limits, type SearchMatch } from "@threadkeep/contract";
import { createUnfolder, fold, NEGATION, onCodePoint } from "./fold.ts";
import { allTextOf, type Passage, passagesOf } from "./passages.ts";

const BEFORE_CHARS = 40;
const AFTER_CHARS = 80;
/** Holds the longest match, decomposed, with the rest of its snippet. */
const MARGIN_CHARS = 8 * limits.searchChars;

/** A place in the text of a log: so many characters into all the text of an event. */
export interface TextPosition {
  seq: number;
  offset: number;
}

type Snippet = Pick<SearchMatch, "before" | "match" | "after">;

export interface Hit {
  /** Where the match ends. */
  position: TextPosition;
  found: Omit<SearchMatch, "conversationId" | "title">;
}

interface Range {
  after: TextPosition;
  lastSeq: number;
  most: number;
}

/** The first matches that end in a range. The events around it complete split words and snippets. */
export function findInEvents(events: LogEvent[], needle: string, range: Range): Hit[] {
  // Most pages have no match, and one look at all their text shows that.
  if (!fold(allTextOf(events.filter(({ seq }) => seq <= range.lastSeq))).includes(needle)) return [];
  let hits: Hit[] = [];
  for (const passage of passagesOf(events)) {
    // Once there are enough, only an earlier match can displace one.
    const lastSeq = hits[range.most - 1]?.position.seq ?? range.lastSeq;
    const more = findInPassage(passage, needle, { ...range, lastSeq });
    if (more.length > 0) hits = [...hits, ...more].sort(byPosition).slice(0, range.most);
  }
  return hits;
}

const byPosition = ({ position: a }: Hit, { position: b }: Hit) => a.seq - b.seq || a.offset - b.offset;

export function findInTitle(title: string, needle: string): Snippet | undefined {
  const [span] = spansOf(title, needle);
  return span && snippetOf(title, span.start, span.end);
}

function findInPassage({ source, text, pieces }: Passage, needle: string, range: Range): Hit[] {
  const { after, lastSeq, most } = range;
  const own = pieces.filter(
    ({ event: { seq }, start, end, offset }) =>
      seq <= lastSeq && (seq > after.seq || (seq === after.seq && offset + end - start > after.offset)),
  );
  const [first, last] = [own[0], own.at(-1)];
  if (!first || !last) return [];
  const from = first.start + (first.event.seq === after.seq ? Math.max(0, after.offset - first.offset) : 0);
  const base = onCodePoint(text, Math.max(0, from - MARGIN_CHARS));

  const hits: Hit[] = [];
  for (const span of spansOf(text.slice(base, last.end), needle)) {
    const end = base + span.end;
    const piece = end > from && own.find((each) => each.end >= end);
    if (!piece) continue;
    const { turnId, seq, at } = piece.event;
    hits.push({
      position: { seq, offset: piece.offset + end - piece.start },
      found: { ...(turnId && { turnId }), seq, at, source, ...snippetOf(text, base + span.start, end) },
    });
    if (hits.length === most) break;
  }
  return hits;
}

/** Where a folded needle is in the text, in whole code points and without overlap. */
function* spansOf(text: string, needle: string): Generator<{ start: number; end: number }> {
  const folded = fold(text);
  const unfold = createUnfolder(text);
  let reached = 0;
  for (let at = folded.indexOf(needle); at >= 0; at = folded.indexOf(needle, at + needle.length)) {
    if (folded[at + needle.length] === NEGATION) continue;
    const { start } = unfold(at);
    const { end } = unfold(at + needle.length - 1);
    if (start >= reached) yield { start, end };
    reached = end;
  }
}

function snippetOf(text: string, start: number, matchEnd: number): Snippet {
  // A page that marks the match must not part a letter from its accent.
  const end = matchEnd + (/^\p{M}+/u.exec(text.slice(matchEnd, matchEnd + 8))?.[0].length ?? 0);
  const from = onCodePoint(text, Math.max(0, start - BEFORE_CHARS));
  const to = onCodePoint(text, end + AFTER_CHARS);
  const line = (a: number, b: number) =>
    text
      .slice(a, b)
      .replace(/[\s\u0085]+/g, " ")
      .toWellFormed();
  return {
    before: (from > 0 ? "…" : "") + line(from, start).trimStart(),
    match: line(start, end),
    after: line(end, to).trimEnd() + (to < text.length ? "…" : ""),
  };
}

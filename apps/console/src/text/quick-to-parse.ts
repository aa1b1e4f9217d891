const MOST_CHARS = 60_000;
const MOST_LINES = 2000;
const MOST_CELLS = 20_000;
/** The parser may try each mark of a paragraph against every other. */
const MOST_PAIRS = 1500 ** 2;

const FENCED = /^ {0,3}(`{3,}|~{3,})[^`\n]*\n.*?(?:^ {0,3}\1|$(?!\n))/gms;
const DEEPLY_NESTED = /^[ \t]*(?:(?:>|[-+*][ \t]|\d+[.)][ \t])[ \t]*){32}/m;
const MARKS = /[*_~[\]<`]/g;

const count = (text: string, what: RegExp) => text.match(what)?.length ?? 0;

/** An estimate, since some Markdown takes time that grows with the square of its length, and would freeze the page. */
export function isQuickToParse(text: string): boolean {
  if (text.length > MOST_CHARS) return false;
  const prose = text.replace(FENCED, "\n");
  if (count(prose, /\r\n?|\n/g) > MOST_LINES || DEEPLY_NESTED.test(prose)) return false;
  let [pairs, cells] = [0, 0];
  for (const block of prose.split(/\n\r?\n/)) {
    const lines = block.split(/\r\n?|\n/);
    pairs += count(block, MARKS) ** 2;
    // A table's short rows are filled up to its width.
    cells += lines.length * Math.max(...lines.map((line) => count(line, /\|/g)));
  }
  return pairs <= MOST_PAIRS && cells <= MOST_CELLS;
}

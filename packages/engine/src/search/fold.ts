/** The stroke of "≠", which is "=" and this once folded. */
export const NEGATION = "\u0338";

// The combining accents of Latin, Greek and Cyrillic, except NEGATION.
const ACCENTS = /[\u0300-\u0337\u0339-\u036f]/g;
const STRIDE = 256;

/**
 * Text as it is compared: without letter case, accents or compatibility forms. The length of the
 * result is the sum of what each code point gives, which {@link createUnfolder} relies on.
 */
export function fold(text: string): string {
  // Lower case first and then upper, so that "ẞ" matches "ss" and a final sigma matches any sigma.
  return text.normalize("NFKD").replace(ACCENTS, "").toLowerCase().toUpperCase();
}

/** The index, or the one before if it is in the middle of a surrogate pair. */
export function onCodePoint(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

/** Gives the code point of `text` that an index of `fold(text)` came from. Ask in rising order. */
export function createUnfolder(text: string): (index: number) => { start: number; end: number } {
  let start = 0;
  let folded = 0;

  function advance(index: number, step: number): number {
    for (;;) {
      const cut = start + step;
      const end = Math.min(onCodePoint(text, cut) === cut ? cut : cut + 1, text.length);
      const reached = folded + fold(text.slice(start, end)).length;
      if (reached > index || end === text.length) return end;
      start = end;
      folded = reached;
    }
  }

  return (index) => {
    advance(index, STRIDE);
    const end = advance(index, 1);
    return { start, end };
  };
}

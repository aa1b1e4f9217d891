import { quoteWord, singleQuoted } from "./quote-word.ts";

/** Words as a command line for a POSIX shell. One with `=` is quoted, or it could pass for an assignment. */
export function joinShellWords(words: readonly string[]): string {
  return words.map((word) => (word.includes("=") ? singleQuoted(word) : quoteWord(word))).join(" ");
}

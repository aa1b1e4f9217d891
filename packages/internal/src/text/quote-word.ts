export const singleQuoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** An argument as it must be typed in a shell. */
export function quoteWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : singleQuoted(word);
}

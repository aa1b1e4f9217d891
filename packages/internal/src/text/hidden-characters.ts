const PLAIN = /^[ -~\n\t]*$/;

// Unicode classes take milliseconds to compile, so they are text until something that is not plain needs them.
export const HIDDEN = String.raw`(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`;
/** Every character that could pass for another, or for none. */
export const DECEPTIVE = String.raw`${HIDDEN}|(?! )[\p{Zs}\u2800]`;

export const isPlain = (text: string): boolean => PLAIN.test(text);

export function spellOut(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  if (character === "\r") return "\\r";
  return code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u{${code.toString(16)}}`;
}

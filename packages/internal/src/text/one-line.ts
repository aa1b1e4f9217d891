import { limits } from "@threadkeep/contract";

/** Text as one line of limited length, cut between code points. */
export function oneLine(text: string, length: number = limits.titleChars): string {
  const start = text.trimStart();
  const line = start
    .slice(0, length * 8)
    .replace(/\s+/g, " ")
    .trimEnd();
  if (line.length <= length && start.length <= length * 8) return line;
  return `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

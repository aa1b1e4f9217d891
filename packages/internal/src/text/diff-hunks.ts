import type { Diff } from "@threadkeep/contract";
import { structuredPatch } from "diff";

/** Past this, finding the smallest diff takes too long, and all of both sides is shown. */
const MOST_EDITS = 2000;

export interface Hunk {
  /** Absent when the lines are all of both sides. */
  range?: string;
  oldStart: number;
  newStart: number;
  /** Each begins with `+`, `-`, a space, or `\` for a note. */
  lines: string[];
}

/** One file's change, with no changed line left out. */
export function hunksOf({ oldText, newText }: Diff): Hunk[] {
  // Agents often give a snippet, not a file, and then neither side's end is news.
  const end = oldText && newText && !oldText.endsWith("\n") && !newText.endsWith("\n") ? "\n" : "";
  const patch =
    oldText === null
      ? undefined
      : structuredPatch("", "", oldText + end, newText + end, "", "", {
          context: 3,
          maxEditLength: MOST_EDITS,
        });
  if (!patch)
    return [{ oldStart: 1, newStart: 1, lines: [...marked("-", oldText ?? ""), ...marked("+", newText)] }];
  return patch.hunks.map(({ oldStart, oldLines, newStart, newLines, lines }) => ({
    range: `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    oldStart,
    newStart,
    lines,
  }));
}

function marked(mark: string, text: string): string[] {
  if (text === "") return [];
  return text
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => mark + line);
}

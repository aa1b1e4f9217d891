import type { Diff } from "@threadkeep/contract";
import { type Hunk, hunksOf } from "@threadkeep/internal/text/diff-hunks";
import { memo } from "react";
import { Exact } from "./exact.tsx";
import { Code, Highlighted } from "./highlighted.tsx";

/** A longer diff is shown whole, but as one block of text. */
const MOST_ROWS = 600;
const KINDS: Record<string, string> = { "+": "added", "-": "removed", "\\": "note" };

interface Row {
  kind: string;
  number?: number;
  sign: string;
  text: string;
}

function rowsOf({ range, oldStart, newStart, lines }: Hunk): Row[] {
  const rows: Row[] = range ? [{ kind: "note", sign: "", text: range }] : [];
  for (const line of lines) {
    const sign = line.charAt(0);
    const number = sign === "\\" ? undefined : sign === "-" ? oldStart : newStart;
    if (sign === "-" || sign === " ") oldStart++;
    if (sign === "+" || sign === " ") newStart++;
    rows.push({ kind: KINDS[sign] ?? "kept", number, sign, text: line.slice(1) });
  }
  return rows;
}

export const DiffView = memo(({ diff }: { diff: Diff }) => {
  const rows = hunksOf(diff).flatMap(rowsOf);
  const count = (wanted: string) => rows.filter(({ kind }) => kind === wanted).length;
  const language = /\.(\w+)$/.exec(diff.path)?.[1];
  return (
    <figure className="diff">
      <figcaption>
        <code>
          <Exact text={diff.path} />
        </code>
        <span className="muted">
          {diff.oldText === null ? "whole content" : rows.length === 0 && "no change"}
        </span>
        <span className="tally">
          <ins>+{count("added")}</ins> <del>−{count("removed")}</del>
        </span>
      </figcaption>
      {rows.length > MOST_ROWS ? (
        <Code text={rows.map(({ sign, text }) => sign + text).join("\n")} />
      ) : (
        rows.map(({ kind, number, sign, text }, at) => (
          <div key={at} className={`row ${kind}`}>
            <span className="number">{number}</span>
            <span className="sign">{sign}</span>
            <code>
              <Highlighted text={text} language={kind === "note" ? undefined : language} />
            </code>
          </div>
        ))
      )}
    </figure>
  );
});

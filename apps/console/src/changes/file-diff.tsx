import { memo, type ReactNode, useMemo, useState, useSyncExternalStore } from "react";
import {
  type ChangeData,
  Decoration,
  Diff,
  type GutterOptions,
  getChangeKey,
  Hunk,
  type HunkData,
  parseDiff,
  type TokenNode,
} from "react-diff-view";
import { languageOf, useTokenizer } from "../text/highlighted.tsx";
import { Exact } from "../ui/exact.tsx";
import { More } from "../ui/states.tsx";
import { Tally } from "../ui/tally.tsx";
import { CommentBox } from "./comment-box.tsx";
import { anchorOf, type Comment, type Line } from "./comments.ts";
import { tokensOf } from "./diff-tokens.ts";
import { type FilePatch, headOf } from "./file-patches.ts";
import type { ReviewDraft } from "./review-draft.ts";

const LINES_AT_ONCE = 400;
const CHANGES = { added: "new", deleted: "deleted", modified: undefined };

/** With a `draft`, a click on a line's number starts a comment. */
export const FileDiff = memo(({ draft, ...file }: FilePatch & { draft?: ReviewDraft }) => {
  const { path, patch, change, binary, added, removed } = file;
  const [mostLines, setMostLines] = useState(LINES_AT_ONCE);
  const { hunks, more, remarks } = useMemo(() => {
    const { text, ...rest } = headOf(patch, mostLines);
    return { ...rest, hunks: binary ? [] : parseDiff(text).flatMap(({ hunks }) => hunks) };
  }, [patch, binary, mostLines]);
  return (
    <figure className="diff" aria-label={path} data-path={path.toWellFormed()}>
      <figcaption>
        <code>
          <Exact text={path} />
        </code>
        <span className="muted">
          {[CHANGES[change], binary && "binary", ...remarks].filter(Boolean).join(", ")}
        </span>
        <Tally added={added} removed={removed} />
      </figcaption>
      {hunks.length > 0 && <Lines path={path} hunks={hunks} draft={draft} />}
      {more && !binary && <More onClick={() => setMostLines(mostLines * 3)}>Show more of this file</More>}
    </figure>
  );
});

const lineOf = (change: ChangeData): Line & { key: string } => ({
  key: getChangeKey(change),
  number: change.type === "normal" ? change.newLineNumber : change.lineNumber,
  removed: change.type === "delete",
  code: change.content,
});

function Lines({ path, hunks, draft }: { path: string; hunks: HunkData[]; draft?: ReviewDraft }) {
  const language = languageOf(path);
  const tokenize = useTokenizer(language !== undefined);
  const tokens = useMemo(
    () => tokensOf(hunks, tokenize && language ? (text) => tokenize(text, language) : undefined),
    [hunks, tokenize, language],
  );
  const lines = useMemo(() => hunks.flatMap(({ changes }) => changes.map(lineOf)), [hunks]);
  const comments = useCommentsOn(path, draft);
  const [focused, setFocused] = useState<string>();

  const widgets: Record<string, ReactNode[]> = {};
  for (const comment of comments) {
    const key = anchorOf(comment, lines)?.key;
    if (key && draft)
      widgets[key] = [
        ...(widgets[key] ?? []),
        <CommentBox key={comment.id} comment={comment} draft={draft} focused={comment.id === focused} />,
      ];
  }

  const renderGutter = useMemo(
    () =>
      ({ change, side, renderDefault }: GutterOptions) => {
        const line = lineOf(change);
        if (!draft || line.removed !== (side === "old")) return renderDefault();
        const name = `Comment on ${line.removed ? "removed " : ""}line ${line.number}`;
        return (
          <button type="button" aria-label={name} onClick={() => setFocused(draft.add(path, line))}>
            {line.number}
          </button>
        );
      },
    [draft, path],
  );

  return (
    <Diff
      viewType="unified"
      diffType="modify"
      hunks={hunks}
      tokens={tokens}
      widgets={widgets}
      renderGutter={renderGutter}
      renderToken={renderToken}
    >
      {() =>
        hunks.flatMap((hunk, at) => [
          ...(at > 0 ? [<Decoration key={`gap ${at}`}>⋯</Decoration>] : []),
          <Hunk key={at} hunk={hunk} />,
        ])
      }
    </Diff>
  );
}

const NEVER = () => () => {};

/** Subscribes only to this file's comments, so typing in another file's does not render this one again. */
function useCommentsOn(path: string, draft: ReviewDraft | undefined): Comment[] {
  const read = () => draft?.cell.get()?.comments.filter((comment) => comment.path === path) ?? [];
  useSyncExternalStore(draft?.cell.subscribe ?? NEVER, () => JSON.stringify(read()));
  return read();
}

function renderToken({ type, value, className, children }: TokenNode, _: unknown, at: number): ReactNode {
  if (type === "text") return <Exact key={at} text={value} />;
  return (
    <span key={at} className={type === "edit" ? "diff-code-edit" : className}>
      {children?.map((child, index) => renderToken(child, _, index))}
    </span>
  );
}

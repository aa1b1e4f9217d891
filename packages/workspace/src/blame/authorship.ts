// Replays one file's checkpoints, to learn which step wrote each line of each version.
import { basename } from "node:path";
import type { Checkpoint } from "@threadkeep/contract";
import type { Work } from "@threadkeep/contract/workspace";
import { createFileReader, type FileReader } from "../checkpoints/checkout.ts";
import { align, linesOf } from "./lines.ts";

const MOVES_TRIED = 50;

export interface Version {
  /** The step that led to it. Absent for what the conversation found. */
  checkpoint?: Checkpoint;
  lines: string[];
  /** For each line, the agent's step that wrote it. */
  authors: (Checkpoint | undefined)[];
}

/** Oldest first. */
export async function versionsOf({ checkpoints, log }: Work, path: string): Promise<Version[]> {
  const readFile = createFileReader(log);
  const versions: Version[] = [];
  const byHash = new Map<string, Version>();
  let lastHash: string | undefined;

  function follow(lines: string[], author?: Checkpoint): Version["authors"] {
    const { lines: before = [], authors = [] } = versions.at(-1) ?? {};
    return align(before, lines).map((at) => (at === undefined ? author : authors[at]));
  }

  for (const checkpoint of checkpoints) {
    const { before, after } = checkpoint.files.find((change) => change.path === path) ?? {};
    if (before === undefined || after === undefined) continue;
    const [old, now] = [await readFile(before), await readFile(after)];
    if (before?.hash !== lastHash) {
      const lines = linesOf(old?.bytes);
      versions.push({ lines, authors: follow(lines) });
      byHash.set(before?.hash ?? "", versions.at(-1) as Version);
    }
    const lines = linesOf(now?.bytes);
    // Without the old content, no line is known to be new.
    const isWritten = checkpoint.source === "agent" && (!old || old.bytes !== undefined);
    const earlier = byHash.get(after?.hash ?? "")?.authors;
    const moved =
      isWritten && !before ? await movedLines(checkpoint, { path, hash: after?.hash, lines }, readFile) : [];
    // A file that returns to an earlier content gets its earlier authors, except for lines that the agent
    // has written again.
    const authors = follow(lines, isWritten ? checkpoint : undefined).map((author, at) => {
      if (moved[at] !== undefined) return undefined;
      return earlier && !(isWritten && earlier[at] && author) ? earlier[at] : author;
    });
    versions.push({ checkpoint, lines, authors });
    byHash.set(after?.hash ?? "", versions.at(-1) as Version);
    lastHash = after?.hash;
  }
  return versions;
}

/** For a new file, the places of its lines in a file that the same step deleted, if most of that one is here. */
async function movedLines(
  { files }: Checkpoint,
  { path, hash, lines }: { path: string; hash?: string; lines: string[] },
  readFile: FileReader,
): Promise<(number | undefined)[]> {
  const deleted = files.filter(({ after }) => after === null);
  const likely = deleted.filter((it) => it.before?.hash === hash || basename(it.path) === basename(path));
  for (const { before } of [...likely, ...deleted].slice(0, MOVES_TRIED)) {
    const old = linesOf((await readFile(before ?? null))?.bytes);
    const places = align(old, lines);
    if (2 * places.filter((at) => at !== undefined).length > old.length) return places;
  }
  return [];
}

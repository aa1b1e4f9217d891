// Decides which of a commit's new lines a conversation wrote. Pure.
import type { Checkpoint } from "@threadkeep/contract";
import type { Version } from "./authorship.ts";
import { align, areSame } from "./lines.ts";

/** As for `git blame -M`: fewer letters and digits than this can be equal by chance. */
const DISTINCTIVE_CHARS = 20;

/** How sure a claim is. The higher one wins. */
const STRENGTH = { linked: 3, sameFile: 2, sameLines: 1 };

/** A file as one commit left it, or as it is on disk. */
export interface Snapshot {
  lines: string[];
  /** The file in the commit before. */
  previous: string[];
  /** The places of the lines that this commit brought. */
  isNew(at: number): boolean;
  /** Nothing that an agent wrote later can be in it. */
  time: number;
}

export interface LineClaim {
  checkpoint: Checkpoint;
  strength: number;
}

/** By the place of each line. `linked` holds the checkpoints that the commit is known to have. */
export function claimsOf(
  versions: Version[],
  snapshot: Snapshot,
  linked: Checkpoint[],
): Map<number, LineClaim> {
  const end = linked.at(-1)?.seq;
  const isInTime = ({ checkpoint }: Version) =>
    !checkpoint || (end === undefined ? Date.parse(checkpoint.at) <= snapshot.time : checkpoint.seq <= end);
  const possible = versions.filter(isInTime);
  const same = possible.findLast(({ lines }) => areSame(lines, snapshot.lines));
  const version = same ?? possible.findLast(({ checkpoint }) => checkpoint);
  if (!version) return new Map();

  const places = align(version.lines, snapshot.lines);
  const authorAt = (at: number) => (snapshot.isNew(at) ? version.authors[places[at] ?? -1] : undefined);
  // Whether the conversation worked on the very file that the commit changed.
  const sharesStart =
    snapshot.previous.length === 0 || possible.some(({ lines }) => areSame(lines, snapshot.previous));
  const claims = new Map<number, LineClaim>();

  for (const run of runsOf(places, authorAt)) {
    const [first = 0, last = 0] = [places[run[0] ?? 0], places[run.at(-1) ?? 0]];
    const size = run.reduce((sum, at) => sum + (snapshot.lines[at]?.match(/[\w\x80-\xff]/g)?.length ?? 0), 0);
    const isWhole = !version.authors[first - 1] && !version.authors[last + 1];
    const isTelling = size >= DISTINCTIVE_CHARS || (isWhole && size > 0 && sharesStart);
    const strength = end !== undefined ? STRENGTH.linked : same ? STRENGTH.sameFile : STRENGTH.sameLines;
    if (strength === STRENGTH.sameLines && !isTelling) continue;
    for (const at of run) claims.set(at, { checkpoint: authorAt(at) as Checkpoint, strength });
  }
  return claims;
}

/** Lines of the agent's that follow each other, both here and where it wrote them. */
function runsOf(places: (number | undefined)[], authorAt: (at: number) => unknown): number[][] {
  const runs: number[][] = [];
  for (const [at, place = 0] of places.entries()) {
    if (!authorAt(at)) continue;
    const run = runs.at(-1);
    if (run?.at(-1) === at - 1 && places[at - 1] === place - 1) run.push(at);
    else runs.push([at]);
  }
  return runs;
}

/** Undefined if two different steps tie. A fork and its parent may claim the same step, which is no tie. */
export function strongestClaim<Each extends LineClaim>(claims: Each[]): Each | undefined {
  const strength = Math.max(...claims.map((claim) => claim.strength));
  const [best, ...others] = claims.filter((claim) => claim.strength === strength);
  return others.every(({ checkpoint }) => checkpoint.id === best?.checkpoint.id) ? best : undefined;
}

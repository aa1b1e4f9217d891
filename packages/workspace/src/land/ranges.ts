// Which checkpoints a commit holds. Pure.
import { type Checkpoint, isLandable } from "@threadkeep/contract";
import type { Range } from "@threadkeep/internal/git/trailer";

/** Empty if the log lacks either end, as does that of an id that was used again. Without a range, all count. */
export function checkpointsIn(checkpoints: Checkpoint[], range: Range | undefined): Checkpoint[] {
  const landable = checkpoints.filter(isLandable);
  if (!range) return landable;
  const indexOf = (start: string) => landable.findIndex(({ id }) => id.startsWith(start));
  const [from, to] = [indexOf(range.from), indexOf(range.to)];
  return from === -1 ? [] : landable.slice(from, to + 1);
}

/** The fewest ranges that hold just the chosen ones. */
export function rangesOf(checkpoints: Checkpoint[], chosen: Checkpoint[]): Range[] {
  const wanted = new Set(chosen);
  const ranges: Range[] = [];
  let open: Range | undefined;
  for (const checkpoint of checkpoints.filter(isLandable)) {
    const { id } = checkpoint;
    if (!wanted.has(checkpoint)) open = undefined;
    else if (open) open.to = id;
    else {
      open = { from: id, to: id };
      ranges.push(open);
    }
  }
  return ranges;
}

import type { Checkpoint } from "@threadkeep/contract";
import { listPaths } from "../files/paths.ts";
import { withheldIn } from "./file-history.ts";
import type { RebuildPlan } from "./plan-rebuild.ts";

interface RebuildDetails {
  /** The branches, tags and stashes that were made. */
  refs: string[];
  isFresh: boolean;
  onTopOf?: string;
  detachedAt?: string;
}

/** What a rebuild did and what it could not, for the person and the agent. Undefined if there is nothing to say. */
export function describeRebuild(
  plan: RebuildPlan,
  checkpoints: Checkpoint[],
  { refs, isFresh, onTopOf, detachedAt }: RebuildDetails,
): string | undefined {
  const { withheld, unnamed } = withheldIn(checkpoints);
  const lacking = [
    ...plan.lacking,
    ...withheld.map(({ path, reason }) => (reason === "commits" ? `the commits of ${path}` : path)),
  ];
  const kept = [...plan.conflicts, ...plan.skipped];
  const count = plan.writes.size;
  const details = [
    detachedAt && `The branch has moved on, so HEAD is detached at ${detachedAt.slice(0, 12)}.`,
    refs.length > 0 && `The agent also left: ${listPaths(refs)}.`,
    kept.length > 0 && `Left as they are here: ${listPaths(kept)}.`,
    lacking.length > 0 && `It lacks: ${listPaths(lacking)}.`,
    unnamed > 0 && "It lacks changes to untracked files that belong to another checkout.",
  ].filter(Boolean);
  if (count === 0 && details.length === 0) return undefined;
  const place = onTopOf ? ` as changes on top of ${onTopOf.slice(0, 12)}` : "";
  const ignored = isFresh
    ? ["Ignored files, such as installed dependencies and build output, are never kept."]
    : [];
  return [
    `Restored the saved work (${count} ${count === 1 ? "file" : "files"})${place}.`,
    ...details,
    ...ignored,
  ].join(" ");
}

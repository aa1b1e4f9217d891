// A conversation's own work tree, as checkpoints need it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { WorkspaceOptions } from "@threadkeep/contract";
import type { CheckpointLog } from "@threadkeep/contract/workspace";
import { worktreePlace } from "@threadkeep/internal/git/worktree-place";
import { ancestorsOf } from "@threadkeep/internal/paths";
import { openTrackedCheckout } from "./checkpoints/checkout.ts";
import { fetchCommits } from "./checkpoints/git/restore-commits.ts";
import { findUnseen } from "./checkpoints/history/seen.ts";
import { openCheckout } from "./git/checkout.ts";
import { undoAreaOf } from "./local-data.ts";
import type { LocalLocation } from "./location.ts";
import { enterWorktree } from "./worktree.ts";

const hasWorktree = ({ root }: LocalLocation, id: string) =>
  [root, ...ancestorsOf(root)].some((top) => existsSync(join(worktreePlace(top, id).path, ".git")));

/** One that is made now starts at the log's commit, so that the work needs no merge. */
export async function enterOwnWorktree(
  location: LocalLocation,
  log: CheckpointLog,
  options: { baseCommit?: string; gitFrom: string },
): Promise<LocalLocation> {
  const main =
    log.lastSeq > 0 && !hasWorktree(location, log.id) ? await openCheckout(options.gitFrom) : undefined;
  const logged = main && (await fetchCommits(main, log, await log.read(0), false));
  return enterWorktree(location, { ...options, id: log.id, baseCommit: logged?.head ?? options.baseCommit });
}

/** The work tree, if there is one that has held this very conversation. It makes none. */
export async function findOwnWorktree(
  location: LocalLocation,
  log: CheckpointLog,
  options: WorkspaceOptions | undefined,
): Promise<LocalLocation | undefined> {
  if (log.lastSeq === 0 || !hasWorktree(location, log.id)) return undefined;
  const own = await enterWorktree(location, { id: log.id, gitFrom: location.root }).catch(() => undefined);
  const checkout = own && (await openTrackedCheckout(own.root, log, undoAreaOf(options, log.nonce)));
  if (!checkout) return undefined;
  await findUnseen(checkout).finally(checkout.close);
  return checkout.state.seq > 0 ? own : undefined;
}

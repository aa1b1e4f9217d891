// Reads work that was saved as one git bundle (`workspace.saved`). Nothing writes such work any more.

import { hash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type SavedWork, type SavedWorkspace, ThreadkeepError } from "@threadkeep/contract";
import type { CheckpointLog, WorkspaceRequest } from "@threadkeep/contract/workspace";
import { gitBytes } from "@threadkeep/internal/git/run";
import { readAttachment } from "../checkpoints/content/packs.ts";
import { listPaths } from "../checkpoints/files/paths.ts";
import { isAncestor } from "../checkpoints/git/refs.ts";
import { unpackBundle } from "../checkpoints/git/restore-commits.ts";
import { type Checkout, hasCommit, openCheckout } from "../git/checkout.ts";
import { divergedPaths, layDownExactly, layDownOnTop } from "./lay-down.ts";

interface Target {
  log: CheckpointLog;
  saved: SavedWorkspace;
  checkout: Checkout;
}

/** Restores the work as an attempt begins, unless the checkout holds it. Returns what to say. */
export async function resumeBundle(
  { log, saved, unsaved = [], ref, turnId }: WorkspaceRequest,
  { dir, isCi, storeKind }: { dir: string; isCi: boolean; storeKind: string },
): Promise<string | undefined> {
  const lost =
    unsaved.length > 0
      ? [`The last save failed, so on another machine these are older: ${listPaths(unsaved)}.`]
      : [];
  if (!saved?.attachment || saved.workspace !== (ref?.name ?? "")) return lost[0];
  // Only git stores kept bundles, so a log that was copied to another kind has always gone on without its own.
  if (storeKind !== "git" && !(await log.attachment(saved.attachment)))
    return log.lastSeq === 0
      ? `This store lacks the work that was saved earlier: ${listPaths(saved.files)}.`
      : undefined;
  const target = await openTarget(log, saved, dir);
  const sameTurn = saved.turnId === turnId;
  const isHeld = (await snapshotHeldBy(target)) === saved.snapshotCommit;
  // A CI runner resets a checkout that it reuses. What a person undoes between turns stays undone.
  if (isHeld && !((sameTurn || isCi) && (await wasWiped(target)))) return lost[0];
  // A parked turn needs the exact state in which it asked. A new turn runs on the checkout's own commit.
  return [await restoreWork(target, sameTurn ? "exact" : "on-top"), ...lost].join(" ");
}

export function openBundle(log: CheckpointLog, saved: SavedWorkspace, dir: string): SavedWork {
  return {
    saved,
    async diff() {
      const target = await openTarget(log, saved, dir);
      await fetchWork(target);
      // Plumbing, so that no setting of the user's changes the patch.
      const patch = ["diff-tree", "-r", "-p", "--binary", saved.baseCommit, saved.snapshotCommit];
      return gitBytes(patch, { cwd: target.checkout.top });
    },
    restore: async () => restoreWork(await openTarget(log, saved, dir), "on-top-or-exact"),
  };
}

async function openTarget(log: CheckpointLog, saved: SavedWorkspace, dir: string): Promise<Target> {
  const checkout = await openCheckout(dir);
  if (checkout) return { log, saved, checkout };
  throw new ThreadkeepError(
    "workspace_unavailable",
    `There is saved work, and ${dir} is not in a git checkout.`,
    {
      hint: `Run this in a clone of ${saved.workspace}.`,
    },
  );
}

/** Names the snapshot that a checkout last saved or got, so that it is not laid over what came after. */
const markerOf = ({ checkout, log }: Target) =>
  join(checkout.gitDir, "threadkeep-saved", hash("sha256", log.nonce).slice(0, 32));

const snapshotHeldBy = (target: Target): Promise<string | undefined> =>
  readFile(markerOf(target), "utf8").then(
    (text) => /^[0-9a-f]{40,64}$/.exec(text)?.[0],
    () => undefined,
  );

/** Whether a checkout that held this work is now clean, with no commit on top of it. */
async function wasWiped({ checkout, saved }: Target): Promise<boolean> {
  if ((await checkout.git(["status", "--porcelain", "--untracked-files=normal"])) !== "") return false;
  if (checkout.head !== saved.headCommit)
    return !(await isAncestor(checkout, saved.headCommit, checkout.head));
  return !(await checkout.holds(["diff-tree", "--quiet", "-r", checkout.head, saved.snapshotCommit]));
}

/** Makes the saved commits known to the checkout. */
async function fetchWork({ log, saved, checkout }: Target): Promise<void> {
  if (!saved.attachment || (await hasCommit(checkout, saved.snapshotCommit))) return;
  const bundle = await readAttachment(log, saved.attachment);
  if (bundle) return unpackBundle(checkout, bundle);
  throw new ThreadkeepError("not_ready", `This store does not have the work that "${log.id}" saved.`, {
    hint: "Use the store in which it was saved.",
  });
}

/**
 * Brings saved work into a checkout, and says what it did. If the checkout has moved on, `exact`
 * goes back to where the work was; the others put it on top, and differ in what they do if it clashes.
 */
async function restoreWork(target: Target, manner: "exact" | "on-top-or-exact" | "on-top"): Promise<string> {
  const { checkout, saved } = target;
  await fetchWork(target);
  const held = await snapshotHeldBy(target);
  const previous = held && (await hasCommit(checkout, held)) ? held : undefined;
  const restored = `Restored the saved work (${saved.fileCount} ${saved.fileCount === 1 ? "file" : "files"})`;

  async function restore(): Promise<string> {
    if (manner !== "exact" && !(await isAncestor(checkout, checkout.head, saved.headCommit))) {
      const clashes = await divergedPaths(checkout, saved);
      if (clashes.length === 0 || manner === "on-top") {
        await layDownOnTop(checkout, saved, { previous, except: clashes });
        const left = clashes.length > 0 ? ` Left as later commits changed them: ${listPaths(clashes)}.` : "";
        return `${restored} as changes on top of ${checkout.head.slice(0, 12)}.${left}`;
      }
    }
    // A resumed turn needs the same branch, since the action that was approved may be to push it.
    const message =
      manner === "exact" ? await checkout.git(["cat-file", "commit", saved.snapshotCommit]) : "";
    const { detached } = await layDownExactly(
      checkout,
      saved,
      previous,
      /^Branch: (refs\/heads\/.+)$/m.exec(message)?.[1],
    );
    return detached
      ? `${restored}. The branch has moved on, so HEAD is detached at ${saved.headCommit.slice(0, 12)}.`
      : `${restored}.`;
  }

  const note = await restore();
  await mkdir(dirname(markerOf(target)), { recursive: true });
  await writeFile(markerOf(target), saved.snapshotCommit);
  return saved.leftOut ? `${note} It lacks: ${listPaths(saved.leftOut.map(({ path }) => path))}.` : note;
}

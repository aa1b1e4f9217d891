import { mkdir, readdir, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { ThreadkeepError } from "@threadkeep/contract";
import { realPathOf } from "@threadkeep/internal/fs/real-path";
import { isRealDirectory } from "@threadkeep/internal/git/git-link";
import { populateSubmodules } from "@threadkeep/internal/git/populate-submodules";
import { adoptWorktree, relinkWorktree } from "@threadkeep/internal/git/relink-worktree";
import { withWorktreeLock } from "@threadkeep/internal/git/worktree-lock";
import { worktreePlace } from "@threadkeep/internal/git/worktree-place";
import { isWithin } from "@threadkeep/internal/paths";
import { hasCommit, openCheckout } from "./git/checkout.ts";
import type { LocalLocation } from "./location.ts";

/**
 * The same place in the conversation's own work tree, which is made on first use. One that was moved or
 * copied along with its repository keeps its files, and is tied to the repository that it is now in.
 */
export async function enterWorktree(
  location: LocalLocation,
  { id, baseCommit, gitFrom }: { id: string; baseCommit?: string; gitFrom: string },
): Promise<LocalLocation> {
  const main = await openCheckout(gitFrom);
  if (!main) {
    throw new ThreadkeepError(
      "workspace_unavailable",
      `A work tree needs a git repository with a commit, and ${location.cwd} is not in one.`,
      {
        hint: "Make a commit there, or cancel the turn and send it with --no-worktree.",
      },
    );
  }
  const { path: top, branch } = worktreePlace(main.top, id);
  const notes = [...location.notes];

  const commonDir = await main.git(["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  const repository = { top: main.top, commonDir };

  const hasFiles = (await isRealDirectory(top)) && (await readdir(top)).length > 0;
  const isReady =
    hasFiles && ((await relinkWorktree(repository, top)) || (await isRealDirectory(join(top, ".git"))));
  if (!isReady) {
    await mkdir(dirname(top), { recursive: true });
    const exists = await hasCommit(main, `refs/heads/${branch}`);
    const start = baseCommit && (await hasCommit(main, baseCommit)) ? baseCommit : main.head;
    // Forced, since git may still remember a work tree here whose directory was deleted.
    const addArgs = (path: string) => [
      "--quiet",
      "--force",
      ...(exists ? [path, branch] : ["--no-track", "-b", branch, path, start]),
    ];
    await withWorktreeLock(commonDir, async () => {
      await writeFile(join(dirname(top), ".gitignore"), "*\n");
      if (hasFiles) await adoptWorktree(repository, top, addArgs);
      else await main.git(["worktree", "add", ...addArgs(top)]);
    });
    notes.push(`Working in ${top}, on the branch ${branch}.`);
  }
  for (const path of await populateSubmodules(repository, top)) {
    notes.push(
      `The submodule ${JSON.stringify(path)} is empty, since your checkout of it lacks the commit. Fetch it there.`,
    );
  }
  const inWorktree = (path: string) => join(top, relative(main.top, path).replace(/^\.\.([/\\].*)?$/, ""));
  const [root, cwd] = [inWorktree(location.root), inWorktree(location.cwd)];
  // An agent may have left a link on the way, and this runs outside its sandbox.
  const astray = [root, cwd].find((path) => !isWithin(realPathOf(path), realPathOf(top)));
  if (astray) {
    throw new ThreadkeepError(
      "workspace_unavailable",
      `A symbolic link in ${astray} leads out of the conversation's work tree.`,
      { hint: "Remove the link, and resume." },
    );
  }
  await mkdir(cwd, { recursive: true });
  return { root, cwd, notes, copyOf: { top, original: main.top } };
}

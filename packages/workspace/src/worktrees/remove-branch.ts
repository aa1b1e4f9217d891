// The second half of a work tree's removal: git's record of it, and its branch.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unlessMissing } from "@threadkeep/internal/fs/system-error";
import { tipOf } from "@threadkeep/internal/git/branches";
import { withWorktreeLock } from "@threadkeep/internal/git/worktree-lock";
import { worktreePlace, worktreesDirectory } from "@threadkeep/internal/git/worktree-place";
import type { Project } from "../project/project.ts";

/** A file with this prefix and a work tree's name holds the commit at which its branch may be deleted. */
const NOTE = ".removing-";

const noteOf = ({ top }: Project, id: string) =>
  join(worktreesDirectory(top), NOTE + worktreePlace(top, id).name);

/** Call it before the files go. Without them, a later process could not tell that the branch may go too. */
export function noteRemoval(project: Project, id: string, tip: string): void {
  writeFileSync(noteOf(project, id), tip);
}

/** It leaves a work tree that is still there or was made again, and a branch that has moved since the note. */
export function finishRemoval(project: Project, id: string): Promise<void> {
  const { path, branch } = worktreePlace(project.top, id);
  const note = noteOf(project, id);
  // Work trees are made under this lock, so none can appear at the path meanwhile.
  return withWorktreeLock(project.commonDir, async () => {
    if (existsSync(path)) return;
    await project.ask("worktree", "remove", "--force", path);
    const noted = unlessMissing(() => readFileSync(note, "utf8"));
    if (noted && noted === (await tipOf(project.call, branch)))
      await project.ask("branch", "--delete", "--force", branch);
    rmSync(note, { force: true });
  });
}

export async function finishKilledRemovals(project: Project): Promise<void> {
  for (const name of unlessMissing(() => readdirSync(worktreesDirectory(project.top))) ?? [])
    if (name.startsWith(NOTE)) await finishRemoval(project, name.slice(NOTE.length));
}

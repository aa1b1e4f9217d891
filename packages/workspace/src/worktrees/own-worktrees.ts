// The conversations' own work trees, as a backend on this machine finds them.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { WorkspaceOptions } from "@threadkeep/contract";
import type { WorkspaceHistory, WorktreeOwner } from "@threadkeep/contract/workspace";
import { findAbandonedScratch, removeClaimedScratch } from "@threadkeep/internal/fs/scratch";
import { sizeOnDisk } from "@threadkeep/internal/fs/size-on-disk";
import { unlessMissing } from "@threadkeep/internal/fs/system-error";
import { worktreePlace, worktreesDirectory } from "@threadkeep/internal/git/worktree-place";
import { findLocation } from "../location.ts";
import { openProject, type Project } from "../project/project.ts";
import { finishKilledRemovals } from "./remove-branch.ts";

type OwnWorktrees = Pick<
  WorkspaceHistory,
  "removeWorktree" | "findWorktree" | "findStrayWorktrees" | "collectScratch"
>;

const loadRemoval = () => import("./remove.ts");

export function ownWorktrees(workspace: WorkspaceOptions): OwnWorktrees {
  async function inProject<Result>(ref: WorktreeOwner["ref"], job: (project: Project) => Promise<Result>) {
    const location = await findLocation(ref, workspace, { worktree: true }).catch(() => undefined);
    const project = location && (await openProject(location.root));
    return project && job(project).finally(() => project.close());
  }

  return {
    findWorktree: (work) =>
      inProject(work.ref, async ({ top }) => {
        const { path } = worktreePlace(top, work.log.id);
        return existsSync(path) ? { path, bytes: await sizeOnDisk(path) } : undefined;
      }),

    async removeWorktree(work, { dryRun = false } = {}) {
      const removed = await inProject(work.ref, async (project) => {
        if (!existsSync(worktreePlace(project.top, work.log.id).path)) return false;
        // A work tree that cannot be judged stays, and nothing is lost by that.
        return (await loadRemoval()).removeWorktree(project, work, { dryRun }).catch(() => false);
      });
      return removed === true;
    },

    async findStrayWorktrees(ids) {
      const names = await inProject(undefined, async ({ top }) => {
        const directory = worktreesDirectory(top);
        const found = new Set(unlessMissing(() => readdirSync(directory)));
        for (const id of ids) found.delete(worktreePlace(top, id).name);
        return [...found].filter((name) => existsSync(join(directory, name, ".git")));
      });
      return names ?? [];
    },

    async collectScratch({ dryRun }) {
      const paths = await inProject(undefined, async (project) => {
        if (!dryRun) await finishKilledRemovals(project);
        return unlessMissing(() => findAbandonedScratch(worktreesDirectory(project.top)));
      });
      const freed = [];
      for (const path of paths ?? []) {
        freed.push({ path, bytes: await sizeOnDisk(path) });
        if (!dryRun) removeClaimedScratch(path);
      }
      return freed;
    },
  };
}

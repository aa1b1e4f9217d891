import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ThreadkeepError } from "@threadkeep/contract";
import { syncDirectory } from "@threadkeep/internal/fs/durable-write";
import { createReadBarrier } from "@threadkeep/internal/fs/read-barrier";
import { hasErrno } from "@threadkeep/internal/fs/system-error";
import { commitStream, FAST_IMPORT } from "../git/fast-import.ts";
import { createPacking } from "../git/packing.ts";
import { listRefs, openRepository, type RepositoryPaths } from "../git/repository.ts";
import type { RefNames } from "../ref-names.ts";
import { createCommitCache } from "./commit-cache.ts";
import { createRefLocks } from "./ref-locks.ts";
import type { Refs } from "./refs.ts";

/** The repository's own refs. Writers take a kernel lock; readers need none, and create nothing. */
export function createLocalRefs({ gitDir, stateDir }: RepositoryPaths, names: RefNames): Refs {
  const repository = openRepository(gitDir);
  const { objects } = repository;
  const locks = createRefLocks(join(stateDir, "locks"));
  const packing = createPacking(repository, join(stateDir, "packing.lock"));
  const commits = createCommitCache();
  const barrier = createReadBarrier();

  async function tipOf(ref: string): Promise<string | undefined> {
    const found = await objects.get(ref);
    if (found) return found.oid;
    // Tell a damaged ref from a missing one.
    const { code, stderr } = await repository.run(["rev-parse", "--verify", "--quiet", ref]);
    if (code === 1 && !stderr.includes("broken ref")) return undefined;
    const madeMeanwhile = await objects.get(ref);
    if (madeMeanwhile) return madeMeanwhile.oid;
    throw new ThreadkeepError("corrupt", `${ref} in ${gitDir} points to no commit that can be read.`, {
      hint: "`git fsck` says more. Fetch the ref again from a copy, or delete it.",
    });
  }

  /** Git syncs a ref's file, but not the rename that puts it in place, nor a directory made for it. */
  function directoriesOf(ref: string): { own: string[]; parents: string[] } {
    const own = [dirname(ref), "reftable"].map((name) => join(gitDir, name));
    const parents = [];
    for (let up = dirname(ref); up !== "."; up = dirname(up)) parents.push(join(gitDir, dirname(up)));
    return { own, parents };
  }

  async function syncWritten(ref: string): Promise<void> {
    const { own, parents } = directoriesOf(ref);
    await Promise.all(parents.map(barrier));
    for (const directory of own.filter(existsSync)) {
      await syncDirectory(directory).catch((error) => {
        if (!hasErrno(error, "ENOENT", "ENOTDIR")) throw error;
      });
    }
  }

  /** Syncs a ref that was just read, because its writer may not have synced it yet, or may have died. */
  async function syncSeen(ref: string): Promise<void> {
    const { own, parents } = directoriesOf(ref);
    await Promise.all([...own, ...parents].map(barrier));
  }

  return {
    objects,

    async current(ref) {
      const tip = await tipOf(ref);
      await syncSeen(ref);
      return tip;
    },

    update: (ref, decide) =>
      locks.hold(ref, async ({ recover, track, holdPlace }) => {
        await recover(gitDir, ref);
        const tip = await tipOf(ref);
        const change = await decide(tip);
        if (!change) {
          holdPlace();
          await syncSeen(ref);
          return false;
        }
        await track((onSpawn) =>
          change === "delete"
            ? repository.output(["update-ref", "--stdin"], { onSpawn, input: `delete ${ref} ${tip}\n` })
            : repository.output(FAST_IMPORT, { onSpawn, input: commitStream(change, { parent: tip, ref }) }),
        );
        await syncWritten(ref);
        packing.noteWrite();
        return true;
      }),

    async conversations() {
      const tips = [...(await listRefs(repository, names.prefix))];
      await syncSeen(`${names.prefix}*`);
      return commits.read(new Map(tips.filter(([ref]) => names.isConversation(ref))), objects);
    },

    async close() {
      await locks.close();
      await Promise.all([packing.settled(), objects.close()]);
    },
  };
}

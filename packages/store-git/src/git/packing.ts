import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { tryLock } from "@threadkeep/internal/fs/file-lock";
import type { StoreRepository } from "./repository.ts";

const WRITES_BETWEEN_LOOKS = 64;
/** Loose objects in one of git's 256 object directories, so about 2,000 in all. */
const LOOSE_SAMPLE = 8;
const PACKS = 40;
const REPACK = ["repack", "-d", "-l", "-n", "-q", "--no-write-bitmap-index", "--threads=1"];

/**
 * Each commit leaves loose objects, and git packs them only after commands that a store never runs.
 * This packs them in the background. It drops no object, and leaves large packs as they are.
 */
export function createPacking(repository: StoreRepository, lockPath: string) {
  // Start the count at random, so that processes which write little still pack now and then.
  let writes = Math.floor(Math.random() * WRITES_BETWEEN_LOOKS);
  let running: Promise<void> | undefined;

  const namesIn = (directory: string) =>
    readdir(join(repository.gitDir, "objects", directory)).catch(() => []);

  async function pack(): Promise<void> {
    const packs = (await namesIn("pack")).filter((name) => name.endsWith(".pack"));
    if (packs.length < PACKS && (await namesIn("17")).length < LOOSE_SAMPLE) return;
    const lock = await tryLock(lockPath);
    if (!lock) return;
    try {
      // Older versions of git cannot merge the packs of a partial clone.
      if ((await repository.run([...REPACK, "--geometric=2"])).code !== 0) await repository.run(REPACK);
    } finally {
      lock.release();
    }
  }

  return {
    noteWrite(): void {
      if (++writes % WRITES_BETWEEN_LOOKS !== 0) return;
      running ??= pack()
        .catch(() => {})
        .finally(() => {
          running = undefined;
        });
    },
    settled: async () => running,
  };
}

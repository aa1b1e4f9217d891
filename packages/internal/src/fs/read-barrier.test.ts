import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { watchDirectorySyncs } from "@threadkeep/test-fixtures/directory-syncs.ts";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, onTestFinished, test, vi } from "vitest";
import { createReadBarrier } from "./read-barrier.ts";

test("a directory is synced until its last change is too old to hide another, and after the next", async () => {
  const [dir, barrier, syncsOf] = [tempDir(), createReadBarrier(), await watchDirectorySyncs()];
  const { ctimeMs } = statSync(dir);
  onTestFinished(() => void vi.useRealTimers());
  const syncsAt = async (ageMs) => {
    vi.setSystemTime(ctimeMs + ageMs);
    await barrier(dir);
    return syncsOf(dir);
  };
  expect([await syncsAt(1), await syncsAt(2), await syncsAt(9000), await syncsAt(9001)]).toEqual([
    1, 2, 3, 3,
  ]);
  while (statSync(dir).ctimeMs === ctimeMs) writeFileSync(join(dir, String(performance.now())), "");
  expect(await syncsAt(9002)).toBe(4);
});

test("a directory that is not there has nothing to sync", async () => {
  const file = join(tempDir(), "file");
  writeFileSync(file, "");
  for (const path of [`${file}-missing`, join(file, "below")])
    await expect(createReadBarrier()(path)).resolves.toBeUndefined();
});

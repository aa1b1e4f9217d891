import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, test } from "vitest";
import { writersOf } from "./leftovers.ts";

test.for(["packed-refs.lock", "reftable/tables.list.lock"])(
  "%s is cleared if a dead git of ours left it, and kept if it is older or much newer",
  async (name) => {
    const dir = tempDir();
    mkdirSync(join(dir, "reftable"));
    const [pidFile, lock] = [join(dir, "pid"), join(dir, name)];
    const began = Math.floor(Date.now() / 1000) - 60;
    const kept = [];
    for (const seconds of [-1, 1, 30]) {
      writeFileSync(pidFile, String(spawnSync("true").pid));
      utimesSync(pidFile, began, began);
      writeFileSync(lock, "");
      utimesSync(lock, began + seconds, began + seconds);
      await writersOf(pidFile).recover(dir, "refs/threadkeep/a");
      kept.push(existsSync(lock));
    }
    expect(kept).toEqual([true, false, true]);
  },
);

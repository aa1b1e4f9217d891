import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { removeScratch } from "../resources.ts";

/** Marks a scratch directory as this process's, and removes those beside it whose process was killed. */
export function claimScratch(scratch: string): void {
  // A process id means nothing to another machine or container that shares the directory.
  const here = `${hostname()} ${readlinkSync("/proc/self/ns/pid")}`;
  writeFileSync(join(scratch, "owner"), `${here}\n${process.pid}`);
  for (const name of readdirSync(dirname(scratch))) {
    if (!/^threadkeep-[0-9a-f]{12}$/.test(name)) continue;
    const other = join(dirname(scratch), name);
    try {
      const stats = lstatSync(other);
      if (!stats.isDirectory() || stats.uid !== process.getuid?.()) continue;
      const [where, pid] = readFileSync(join(other, "owner"), "utf8").split("\n");
      if (where === here && pid && !existsSync(`/proc/${pid}`)) removeScratch({ scratch: other });
    } catch {
      // It has no owner yet, or another process is removing it.
    }
  }
}

import "./disk.ts";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { readSeedRange } from "@threadkeep/test-fixtures/seed-range.ts";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";

const { first, last, trace, fail } = readSeedRange("simulate:power", 200);
// Not a static import: the disk must have taken over the syncs first.
const { runTrial } = await import("./trial.ts");

const scratch = tempDir();
process.on("exit", () => rmSync(scratch, { recursive: true }));

const total = { cuts: 0, kills: 0 };
for (let seed = first; seed <= last && !process.exitCode; seed++) {
  const { cuts, kills, problem } = await runTrial(seed, join(scratch, String(seed)), trace);
  if (problem) fail(seed, "nothing acknowledged is lost", problem);
  total.cuts += cuts;
  total.kills += kills;
}
if (!process.exitCode)
  console.log(
    `Every invariant held for seeds ${first} to ${last}: ${total.cuts} power cuts, ${total.kills} kills.`,
  );

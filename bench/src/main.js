import { mkdirSync, mkdtempSync, readdirSync, rmSync, statfsSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { saveResults } from "./report/results.js";
import { BUSY } from "./report/tables.js";
import { formatRow, meetsTarget } from "./rows.js";

const TMPFS = 0x01021994;

const { values: flags, positionals: filters } = parseArgs({
  options: { save: { type: "boolean" } },
  allowPositionals: true,
});
const areas = readdirSync(join(import.meta.dirname, "areas")).map((file) => basename(file, ".js"));
for (const filter of filters) {
  if (!areas.some((area) => area.includes(filter)))
    refuse(`No area matches "${filter}". There are: ${areas.join(", ")}.`);
}
const chosen = areas.filter((area) => filters.length === 0 || filters.some((it) => area.includes(it)));

// The system's temporary directory is often in memory, where a sync costs nothing.
const disk = process.env.THREADKEEP_BENCH_DIR ?? join(import.meta.dirname, "../node_modules/.cache");
mkdirSync(disk, { recursive: true });
if (statfsSync(disk).type === TMPFS) refuse(`${disk} is in memory. Set THREADKEEP_BENCH_DIR to a real disk.`);

const busy = (await idleShare()) < 0.75 ? BUSY : "";
const machine = `Node ${process.version} on ${availableParallelism()} × ${cpus()[0]?.model}${busy}`;
console.log(machine);

const waiting = new Map();
for (const area of chosen) {
  if ((await import(`./areas/${area}.js`)).mostlyWaits) waiting.set(area, run(area));
}
for (const area of chosen.filter((it) => !waiting.has(it))) {
  console.log(`\n${area}`);
  conclude(area, await run(area, printRow));
}
for (const [area, running] of waiting) {
  const outcome = await running;
  console.log(`\n${area}`);
  outcome.rows.forEach(printRow);
  conclude(area, outcome);
}
// An area that failed may have left a server open.
process.exit();

async function run(area, onRow) {
  const start = performance.now();
  const { default: measure } = await import(`./areas/${area}.js`);
  const dir = mkdtempSync(join(disk, `${area}-`));
  const rows = [];
  let error;
  try {
    for await (const row of measure({ dir })) {
      onRow?.(row);
      rows.push(row);
    }
  } catch (thrown) {
    error = thrown;
  }
  rmSync(dir, { recursive: true, force: true });
  return { rows, error, seconds: Math.round((performance.now() - start) / 1000) };
}

function conclude(area, { rows, error, seconds }) {
  if (error) {
    console.error(error);
    process.exitCode = 2;
    return;
  }
  console.log(`  (${seconds} s)`);
  if (!rows.every(meetsTarget)) process.exitCode ||= 1;
  // An area that was skipped keeps its old rows.
  if (flags.save && rows.length > 0) saveResults({ [area]: { machine, rows } });
}

/** Measured now, since the load average still holds the build. */
async function idleShare() {
  const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0) / cpus().length;
  const before = idleMs();
  await sleep(1000);
  return (idleMs() - before) / 1000;
}

function printRow(row) {
  console.log(formatRow(row));
}

function refuse(message) {
  console.error(message);
  process.exit(2);
}

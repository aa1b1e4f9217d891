import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { plot } from "./plot.js";
import { fillTables } from "./tables.js";

const inRepository = (path) => join(import.meta.dirname, "../../..", path);
const RESULTS = inRepository("bench/results.json");
export const PAGE = inRepository("docs/performance.md");
export const PLOT = inRepository("docs/images/performance.svg");

/** By area: the machine, and the rows of the last saved run. */
export const readResults = () => JSON.parse(readFileSync(RESULTS, "utf8"));

/** Replaces these areas' results, keeps the others', and renews the page and its plot. */
export function saveResults(measured) {
  const areas = Object.entries({ ...readResults(), ...measured }).sort(([a], [b]) => (a < b ? -1 : 1));
  const results = Object.fromEntries(areas);
  writeFileSync(RESULTS, `${JSON.stringify(results, null, 2)}\n`);
  writeFileSync(PLOT, plot(results));
  writeFileSync(PAGE, fillTables(readFileSync(PAGE, "utf8"), results));
}

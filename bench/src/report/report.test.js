import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { plot } from "./plot.js";
import { PAGE, PLOT, readResults } from "./results.js";
import { fillTables } from "./tables.js";

const slow = { name: "A <turn>", value: 30, unit: "ms", against: ["a peer", 40], atMost: 0.5 };
const missed = { turns: { machine: "Node", rows: [slow] } };

test("the page and its plot show the saved results, and those hold every area", () => {
  const results = readResults();
  const page = readFileSync(PAGE, "utf8");
  expect(page).toBe(fillTables(page, results));
  expect(readFileSync(PLOT, "utf8")).toBe(plot(results));
  const areas = readdirSync(join(import.meta.dirname, "../areas")).map((file) => file.replace(".js", ""));
  expect(Object.keys(results)).toEqual(areas.sort());
});

test("a miss is called one, in the summary, the table and the plot", () => {
  const page = "<!-- bench: summary -->\n<!-- /bench -->\n<!-- bench: turns -->\nold\n<!-- /bench -->";
  const filled = fillTables(page, missed);
  expect(filled).toContain("0 of 1 targets are met. The misses are in `turns`.");
  expect(filled).toContain("| at most 0.5 × | **0.75 ×, a miss** | 30 ms | a peer: 40 ms |");
  expect(filled).not.toContain("old");
  expect(plot(missed)).toMatch(/A &lt;turn>[\s\S]*<rect class="missed"/);
});

test("an area that the page leaves out is an error", () => {
  expect(() => fillTables("No tables", missed)).toThrow('"turns"');
});

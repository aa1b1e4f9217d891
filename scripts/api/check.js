import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findBreaks, formatReport } from "./report.js";

/**
 * Compares surfaces, by name, with the reports in a directory, and returns what is wrong.
 * `update` writes the reports, unless something breaks.
 */
export function checkReports({ dir, surfaces, update = false }) {
  mkdirSync(dir, { recursive: true });
  const recorded = new Map(
    readdirSync(dir)
      .filter((file) => file.endsWith(".txt"))
      .map((file) => [file, readFileSync(join(dir, file), "utf8").replaceAll("\r\n", "\n")]),
  );
  const current = new Map(
    Object.entries(surfaces).map(([name, entries]) => [`${name}.txt`, formatReport(entries)]),
  );

  const breaks = [...recorded].flatMap(([file, text]) =>
    findBreaks(text, current.get(file) ?? "").map((each) => `  ${file}: ${each}`),
  );
  if (breaks.length > 0) {
    return [
      "This breaks programs that were written against an earlier release:",
      ...breaks,
      "Keep what is gone, and make new inputs optional. See docs/compatibility.md.",
    ].join("\n");
  }

  const stale = [...current].filter(([file, text]) => recorded.get(file) !== text);
  if (update) for (const [file, text] of stale) writeFileSync(join(dir, file), text);
  if (update || stale.length === 0) return undefined;
  return `Nothing breaks, but these reports are out of date: ${stale.map(([file]) => file).join(", ")}. Run: pnpm api:update`;
}

import { meetsTarget, wordsOf } from "../rows.js";

const BLOCK = /(<!-- bench: ([^>]+?) -->\n)[\s\S]*?(<!-- \/bench -->)/g;

/** Ends the name of a machine that was not idle. */
export const BUSY = ", busy with other work";

/** Refills each marked block: `summary`, or the rows of the areas that it names. Each area needs exactly one. */
export function fillTables(page, results) {
  const placed = [];
  const filled = page.replace(BLOCK, (_, open, names, close) => {
    if (names === "summary") return `${open}${summaryOf(results)}\n${close}`;
    const areas = names.split(" ");
    placed.push(...areas);
    return `${open}${tableOf(areas.flatMap((area) => results[area]?.rows ?? []))}\n${close}`;
  });
  for (const area of Object.keys(results)) {
    if (placed.filter((it) => it === area).length !== 1)
      throw new Error(`docs/performance.md must name the area "${area}" in one <!-- bench: --> block.`);
  }
  return filled;
}

function tableOf(rows) {
  const lines = rows.map((row) => {
    const { amount, ratio, target, against } = wordsOf(row);
    const [figure, shown] = meetsTarget(row) ? [ratio, amount] : marked(ratio, amount);
    return [row.name.replace(/^ +/, "… "), target, figure, shown, against];
  });
  return [["Measure", "Target", "Ratio", "Threadkeep", "Against"], Array(5).fill("---"), ...lines]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

const marked = (ratio, amount) => (ratio ? [`**${ratio}, a miss**`, amount] : ["", `**${amount}, a miss**`]);

function summaryOf(results) {
  const areas = Object.entries(results);
  const targets = areas.flatMap(([, { rows }]) => rows).filter((row) => wordsOf(row).target);
  const missed = areas.filter(([, { rows }]) => !rows.every(meetsTarget)).map(([area]) => `\`${area}\``);
  const machines = new Set(areas.map(([, { machine }]) => machine.replace(BUSY, "")));
  const busy = areas.filter(([, { machine }]) => machine.endsWith(BUSY)).map(([area]) => `\`${area}\``);
  return [
    `${targets.filter(meetsTarget).length} of ${targets.length} targets are met.`,
    ...(missed.length > 0 ? [`The misses are in ${missed.join(", ")}.`] : []),
    `Measured with ${[...machines].join(", and with ")}.`,
    ...(busy.length > 0 ? [`The machine was busy with other work during ${busy.join(", ")}.`] : []),
  ].join(" ");
}

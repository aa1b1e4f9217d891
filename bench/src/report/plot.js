import { figureOf, meetsTarget, wordsOf } from "../rows.js";

const [WIDTH, TOP, LINE] = [860, 58, 18];
/** Where the area's name starts, the measure's name starts, and the axis starts and ends. */
const [AREA_X, NAME_X, AXIS_X, AXIS_END] = [16, 116, 450, 820];
const TICKS = [0.5, 1, 2, 4, 8];

const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --grid: #d1d9e0; --met: #0969da; --missed: #bc4c00 }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --grid: #3d444d; --met: #4493f8; --missed: #f0883e }
  }
  text { font: 12px system-ui, sans-serif; fill: var(--ink); dominant-baseline: middle }
  .faint { fill: var(--faint) }
  .title { font-weight: 600 }
  line { stroke: var(--grid) }
  .target { stroke: var(--ink) }
  rect { fill: var(--paper) }
  .met { fill: var(--met) }
  .missed { fill: var(--missed) }`;

/** How many times better than its target a row is, whichever way is better. */
const marginOf = (row) => (row.atLeast ? figureOf(row) / row.atLeast : row.atMost / figureOf(row));

function xOf(margin) {
  const share = Math.log(margin / TICKS[0]) / Math.log(TICKS.at(-1) / TICKS[0]);
  return Math.round(AXIS_X + Math.min(1, Math.max(0, share)) * (AXIS_END - AXIS_X));
}

function text(x, y, words, more = "") {
  return `<text x="${x}" y="${y}" ${more}>${words.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`;
}

function bar({ area, row, first }, index) {
  const y = TOP + (index + 0.5) * LINE;
  const [from, to] = [xOf(1), xOf(marginOf(row))].sort((a, b) => a - b);
  const met = meetsTarget(row);
  return [
    first && `<line x1="${AREA_X}" x2="${AXIS_END}" y1="${y - LINE / 2}" y2="${y - LINE / 2}"/>`,
    first && text(AREA_X, y, area, 'class="faint"'),
    text(NAME_X, y, row.name.replace(/^ +/, "… ")),
    `<rect class="${met ? "met" : "missed"}" x="${from}" y="${y - 5}" width="${Math.max(2, to - from)}" height="10"/>`,
    !met && text(to + 8, y, "a miss", 'class="missed"'),
  ];
}

/** An SVG with one bar for each ratio that has a target. */
export function plot(results) {
  const bars = Object.entries(results).flatMap(([area, { rows }]) =>
    rows.filter((row) => row.against && wordsOf(row).target).map((row, n) => ({ area, row, first: n === 0 })),
  );
  const bottom = TOP + bars.length * LINE;
  const title = "How many times better than its target each ratio is";
  const tick = (margin) => [
    `<line class="${margin === 1 ? "target" : "grid"}" x1="${xOf(margin)}" x2="${xOf(margin)}" y1="${TOP - 4}" y2="${bottom}"/>`,
    text(
      xOf(margin),
      TOP - 14,
      margin === 1 ? "target" : `${margin} ×`,
      'class="faint" text-anchor="middle"',
    ),
  ];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 12}" width="${WIDTH}" role="img">`,
    `<title>${title}</title>`,
    `<style>${STYLE}\n</style>`,
    '<rect width="100%" height="100%"/>',
    text(AREA_X, 20, title, 'class="title"'),
    ...TICKS.flatMap(tick),
    ...bars.flatMap(bar).filter(Boolean),
    "</svg>\n",
  ].join("\n");
}

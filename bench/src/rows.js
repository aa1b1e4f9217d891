/**
 * @typedef {object} Row
 * @property {string} name
 * @property {number} value
 * @property {string} unit
 * @property {[name: string, value: number]} [against] With it, the target is for the ratio of the two values.
 * @property {number} [atLeast]
 * @property {number} [atMost]
 */

const figureOf = ({ value, against }) => (against ? value / against[1] : value);

/** @param {Row} row */
export function meetsTarget(row) {
  return figureOf(row) >= (row.atLeast ?? 0) && figureOf(row) <= (row.atMost ?? Infinity);
}

/** @param {Row} row */
export function formatRow(row) {
  const { name, value, unit, against, atLeast, atMost } = row;
  const amount = (number) => `${number.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
  const figure = against ? `${figureOf(row).toFixed(2)} ×` : amount(value);
  const target = atLeast ? `at least ${atLeast}` : atMost !== undefined ? `at most ${atMost}` : "";
  const verdict = target && (meetsTarget(row) ? "ok" : "MISS");
  const detail = against ? `${amount(value)}; ${against[0]}: ${amount(against[1])}` : "";
  return `  ${verdict.padEnd(5)}${name.padEnd(48)}${figure.padStart(9)}  ${target.padEnd(14)}${detail}`.trimEnd();
}

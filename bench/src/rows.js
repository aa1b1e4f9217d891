/**
 * @typedef {object} Row
 * @property {string} name One that starts with spaces goes on from the row before.
 * @property {number} value
 * @property {string} unit
 * @property {[name: string, value: number]} [against] With it, the target is for the ratio of the two values.
 * @property {number} [atLeast]
 * @property {number} [atMost]
 */

export const figureOf = ({ value, against }) => (against ? value / against[1] : value);

/** @param {Row} row */
export function meetsTarget(row) {
  return figureOf(row) >= (row.atLeast ?? 0) && figureOf(row) <= (row.atMost ?? Infinity);
}

/** The words for each part of a row, empty where it has none. */
export function wordsOf(row) {
  const { value, unit, against, atLeast, atMost } = row;
  const amount = (number) => `${number.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`.trim();
  const limit = (number) => (against ? `${number} ×` : amount(number));
  return {
    amount: amount(value),
    ratio: against ? `${figureOf(row).toFixed(2)} ×` : "",
    target: atLeast ? `at least ${limit(atLeast)}` : atMost !== undefined ? `at most ${limit(atMost)}` : "",
    against: against ? `${against[0]}: ${amount(against[1])}` : "",
  };
}

/** @param {Row} row */
export function formatRow(row) {
  const { amount, ratio, target, against } = wordsOf(row);
  const verdict = target && (meetsTarget(row) ? "ok" : "MISS");
  const detail = against && `${amount}; ${against}`;
  return `  ${verdict.padEnd(5)}${row.name.padEnd(48)}${(ratio || amount).padStart(9)}  ${target.padEnd(16)}${detail}`.trimEnd();
}

/** The rows for ten times the usual size: time may grow in step, and memory hardly at all. */
export function* tenfoldRows(name, usualSize, { usual, large }) {
  const at = `at ${usualSize}`;
  yield { name, value: large.ms, unit: "ms", against: [at, usual.ms], atMost: 10 };
  yield { name: "  its peak memory", value: large.mb, unit: "MB", against: [at, usual.mb], atMost: 1.5 };
}

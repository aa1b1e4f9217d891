// A report has one line for each thing that a program can rely on:
//
//   in   send(1).key?: string
//
// `in` is given by the user, `out` is given to them, and `both` is either. With none of these, the
// thing simply exists. `?` marks what may be absent.

const HEADER = "# Written by `pnpm api:update`. docs/compatibility.md says how to read it.";
const LINE = /^(in|out|both|) +(.+?)(\?)?: (.*)$/;

export function formatReport(entries) {
  const lines = entries
    .toSorted((a, b) => (a.path < b.path ? -1 : 1))
    .map(({ flow = "", path, optional, types }) => {
      return `${flow.padEnd(4)} ${path}${optional ? "?" : ""}: ${[...new Set(types)].sort().join(" | ")}`;
    });
  return `${[HEADER, ...new Set(lines)].join("\n")}\n`;
}

function parseReport(text) {
  const lines = text.split(/\r?\n/).filter((line) => line !== "" && !line.startsWith("#"));
  return new Map(
    lines.map((line) => {
      const [, flow, path, optional, types] = LINE.exec(line) ?? [];
      if (!path) throw new Error(`This is not a line of a report: ${line}`);
      return [path, { flow, optional: Boolean(optional), types: types.split(" | ") }];
    }),
  );
}

const isGiven = ({ flow }) => flow === "in" || flow === "both";
const isRead = ({ flow }) => flow === "out" || flow === "both";

function parentOf(path, report) {
  const cuts = [...path.matchAll(/[ .([{<]/g)].map(({ index }) => path.slice(0, index));
  return cuts.findLast((cut) => report.has(cut));
}

function changesTo(path, old, now) {
  const lost = old.types.filter((type) => !now.types.includes(type));
  const empty = now.types.filter((type) => /\b(null|undefined)\b/.test(type) && !old.types.includes(type));
  return [
    lost.length > 0 && `${path} is no longer ${lost.join(" | ")}`,
    isGiven(now) && old.optional && !now.optional && `${path} is now required`,
    isRead(old) && !old.optional && now.optional && `${path} may now be absent`,
    isRead(old) && empty.length > 0 && `${path} may now be ${empty.join(" | ")}`,
  ].filter(Boolean);
}

/** What would stop a program that was written against the first report. */
export function findBreaks(recordedText, currentText) {
  const [recorded, current] = [parseReport(recordedText), parseReport(currentText)];
  const breaks = [];
  for (const [path, old] of recorded) {
    const parent = parentOf(path, recorded);
    if (current.has(path)) breaks.push(...changesTo(path, old, current.get(path)));
    else if (parent === undefined || current.has(parent)) breaks.push(`${path} is gone`);
  }
  for (const [path, now] of current) {
    if (recorded.has(path) || !isGiven(now) || now.optional) continue;
    // What a new option or a new form requires is asked of no old program.
    const parent = recorded.get(parentOf(path, current));
    if (parent?.types.some((type) => /object|function|class|command|route|tool/.test(type)))
      breaks.push(`${path} is new and required`);
  }
  return breaks;
}

/** A member's place in a path. */
export const member = (name) => (/^[\w$-]+$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`);

/** The fields whose one value tells the forms of a union apart. */
export const TAGS = ["type", "kind", "outcome", "action"];

import type * as z from "zod";
import { type Cell, createCell } from "./cell.ts";

const PREFIX = `threadkeep:${location.pathname}:`;
const cells = new Map<string, { cell: Cell<unknown>; reload(): void }>();

addEventListener("storage", ({ key }) => {
  for (const [name, { reload }] of cells) if (key === null || key === name) reload();
});

/** A value that outlives a reload and that all tabs share. Where storage is off or full, it lasts as long as the page. */
export function stored<Value>(name: string, schema: z.ZodType<Value>): Cell<Value | undefined> {
  const key = PREFIX + name;
  const known = cells.get(key);
  if (known) return known.cell as Cell<Value | undefined>;

  const read = () => orNothing(() => schema.parse(JSON.parse(localStorage.getItem(key) ?? "")));
  const memory = createCell(read());
  const cell = {
    ...memory,
    set(value: Value | undefined) {
      orNothing(() =>
        value === undefined ? localStorage.removeItem(key) : localStorage.setItem(key, JSON.stringify(value)),
      );
      memory.set(value);
    },
  };
  cells.set(key, { cell, reload: () => memory.set(read()) });
  return cell;
}

/** Removes every value whose name starts so. */
export function forget(start: string): void {
  for (const key of orNothing(() => Object.keys(localStorage)) ?? [])
    if (key.startsWith(PREFIX + start)) localStorage.removeItem(key);
  for (const [key, { reload }] of cells) if (key.startsWith(PREFIX + start)) reload();
}

function orNothing<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

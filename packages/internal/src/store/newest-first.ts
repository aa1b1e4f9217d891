import type { Listed } from "@threadkeep/contract";

/** The order of `Store.list`: the last changed first, then by id. */
export function newestFirst(a: Listed, b: Listed): number {
  if (a.updatedAt !== b.updatedAt) return a.updatedAt > b.updatedAt ? -1 : 1;
  return a.id < b.id ? -1 : a.id > b.id ? 1 : 0;
}

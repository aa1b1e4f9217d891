// Compares some paths on disk with what the checkout was last seen to hold.
import type { Stats } from "node:fs";
import { limits } from "@threadkeep/contract";
import type { TrackedCheckout } from "../checkout.ts";
import { type File, isSame, versionOf } from "../content/versions.ts";
import { isUnder, isWorkspacePath, parentsOf } from "../files/paths.ts";
import type { Entry } from "../files/private-area.ts";
import { readDisk, signatureOf } from "../files/read-disk.ts";
import { ignoredAmong, nestedFilesOf, type Scan } from "../git/scan.ts";

/** A file that changed this recently could change again with the same stat data. */
const SETTLED_MS = 2000;

/** A path whose content is not as it was. */
export interface Difference {
  path: string;
  /** The content of each is in the checkout's copies, if it could be read. */
  before: File | null;
  after: File | null;
  /** What was known of it. Absent if it was as in HEAD, or was never seen. */
  entry?: Entry;
  /** Its next entry, without what depends on whose change it is. */
  seen: Entry;
  stats?: Stats;
  ignored?: boolean;
  filter?: string;
}

export interface CompareRequest {
  paths: Iterable<string>;
  /** These are read whatever their stat data says. */
  touched: Set<string>;
  /** These count even if git ignores them. */
  named: Set<string>;
  /** Present if the paths come from a scan. */
  scan?: Scan;
  /** The commit that a path with no entry was as in. */
  headOf(path: string): string | undefined;
  excluded: string[];
  mayHaveAttributes: boolean;
}

export async function compare(checkout: TrackedCheckout, comparison: CompareRequest): Promise<Difference[]> {
  const { committed, copies, state } = checkout;
  const { touched, named, scan, headOf } = comparison;
  const disk = readDisk(checkout.top);
  const suspects: { path: string; stats?: Stats; entry?: Entry; tracked: boolean }[] = [];
  for (const path of comparison.paths) {
    if (
      !isUnder(path, checkout.scope) ||
      !isWorkspacePath(path) ||
      comparison.excluded.some((it) => isUnder(path, it))
    )
      continue;
    const entry = state.entries.get(path);
    let stats: Stats | undefined;
    try {
      stats = disk.statFile(path);
    } catch {
      // Its directory may not be read, which says nothing of the file.
      continue;
    }
    if (entry && !touched.has(path) && (stats ? entry.signature === signatureOf(stats) : !entry.version))
      continue;
    const tracked = !entry && (await committed.has(headOf(path), path));
    // A tracked file that is absent, and that git does not miss, lies outside a sparse checkout.
    const isSparse = tracked && scan && !scan.modified.has(path);
    if (stats || entry || (!isSparse && (tracked || named.has(path))))
      suspects.push({ path, stats, entry, tracked });
  }

  const unknown = suspects
    .filter(({ path, entry, tracked }) =>
      entry ? entry.withheld === "untracked" && named.has(path) : !tracked,
    )
    .map(({ path }) => path);
  const ignored = await findIgnored(checkout, unknown, scan);
  const relevant = suspects.filter(({ path }) => !ignored.has(path) || named.has(path));
  const conversions = await committed.conversionsOf(
    relevant.map(({ path }) => path),
    comparison.mayHaveAttributes,
  );
  const converted = relevant.filter(({ path, tracked }) => tracked && conversions.get(path)?.converts);
  const sizes = await committed.sizesInIndex(
    state.head,
    converted.map(({ path }) => path),
  );

  const differences: Difference[] = [];
  let room: number = limits.checkpointBytes;
  for (const { path, stats, entry, tracked } of relevant) {
    const after = disk.read(path, Math.min(room, limits.checkpointFileBytes));
    room -= after?.bytes?.length ?? 0;
    const conversion = conversions.get(path);
    const known = entry?.version ? { version: entry.version } : null;
    const before = tracked ? await committed.read(headOf(path), path, conversion, sizes.get(path)) : known;
    const seen: Entry = {
      version: versionOf(after),
      signature:
        stats && (stats.ctimeMs < Date.now() - SETTLED_MS || !after?.bytes) ? signatureOf(stats) : undefined,
      identity: stats && `${stats.ino},${stats.birthtimeMs}`,
    };
    const isUnchanged = isSame(versionOf(before), versionOf(after));
    if (isUnchanged && entry) Object.assign(entry, seen);
    // An ignored file that an edit tool is about to make must be known to have been absent.
    if (isUnchanged && !entry && ignored.has(path)) state.entries.set(path, { ...seen, withheld: "ignored" });
    if (isUnchanged && !entry && scan?.hidden.has(path)) state.entries.set(path, seen);
    if (state.entries.has(path) || !isUnchanged) copies.put(after);
    if (isUnchanged) continue;
    copies.put(before);
    // Keep only a mark that it was read, so that memory does not grow with the size of the change.
    const light = (file: File | null) =>
      file && { version: file.version, bytes: file.bytes && Buffer.alloc(0) };
    const isIgnored = ignored.has(path) || entry?.withheld === "ignored";
    differences.push({
      path,
      before: light(before),
      after: light(after),
      entry,
      seen,
      stats,
      ignored: isIgnored,
      filter: conversion?.filter,
    });
  }
  return differences;
}

async function findIgnored(
  { repository }: TrackedCheckout,
  paths: string[],
  scan: Scan | undefined,
): Promise<Set<string>> {
  if (!scan) return ignoredAmong(repository, paths);
  const nested = nestedFilesOf(scan);
  const unlisted = paths.filter(
    (path) => !scan.untracked.has(path) && !scan.modified.has(path) && !nested.has(path),
  );
  const listed = (path: string) => [path, ...parentsOf(path)].some((it) => scan.ignored.has(it));
  // A file that is newer than the scan is in none of its lists.
  const newer = unlisted.filter((path) => !listed(path));
  return new Set([...unlisted.filter(listed), ...(await ignoredAmong(repository, newer))]);
}

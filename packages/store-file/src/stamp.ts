import { type Stats, statSync } from "node:fs";
import { unlessMissing } from "@threadkeep/internal/fs/system-error";

/** Differs whenever a file has been written or replaced. */
export function stampOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}`;
}

/** Undefined only if the file does not exist. */
export function statIfPresent(path: string): Stats | undefined {
  // `throwIfNoEntry: false` would also hide the error for a file that stands where a directory should be.
  return unlessMissing(() => statSync(path));
}

/** Differs once a directory has been made anew or copied. Undefined if there is none. */
export function identityOf(directory: string): string | undefined {
  const stats = statIfPresent(directory);
  return stats && `${stats.ino}:${stats.birthtimeMs}`;
}

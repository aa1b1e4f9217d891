import { lstat, realpath } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import type { RunnerOptions } from "@threadkeep/contract";
import { haveSameContent } from "@threadkeep/internal/git/same-content";
import type { LocalLocation } from "./location.ts";

/** The agent's project files, from where it runs up to the root, that the user has not trusted. */
export async function findUntrustedFiles(
  names: readonly string[],
  location: LocalLocation,
  options: Pick<RunnerOptions, "isTrusted" | "env">,
): Promise<string[]> {
  const { isTrusted = async () => false, env = process.env } = options;
  if (names.length === 0) return [];
  // In the home directory these files are the user's own config, not a project's.
  const home = env.HOME && (await realpath(env.HOME).catch(() => env.HOME));

  const untrusted: string[] = [];
  for (let dir = location.cwd; ; dir = dirname(dir)) {
    for (const path of dir === home ? [] : names.map((name) => join(dir, name))) {
      const exists = await lstat(path).then(Boolean, ({ code }) => code !== "ENOENT" && code !== "ENOTDIR");
      if (!exists || (await isTrusted(path))) continue;
      const original = await identicalOriginal(path, location);
      if (!original || !(await isTrusted(original))) untrusted.push(path);
    }
    // A work tree lies inside its checkout, where an agent that looks upwards finds more.
    if (dir === (location.copyOf?.original ?? location.root) || dir === dirname(dir)) return untrusted;
  }
}

/** Trust in a checkout's file extends to an exact copy in a conversation's work tree. */
async function identicalOriginal(path: string, { copyOf }: LocalLocation): Promise<string | undefined> {
  if (!copyOf || !path.startsWith(copyOf.top + sep) || (await lstat(path)).isSymbolicLink()) return undefined;
  const original = join(copyOf.original, relative(copyOf.top, path));
  return (await haveSameContent(original, path, copyOf.top)) ? original : undefined;
}

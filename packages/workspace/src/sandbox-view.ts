import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { isAbsolute, join, resolve } from "node:path";
import { type Profile, type SandboxOptions, ThreadkeepError } from "@threadkeep/contract";
import type { Resources } from "@threadkeep/contract/hands";
import { askGit } from "@threadkeep/internal/git/run";
import { ancestorsOf, isWithin } from "@threadkeep/internal/paths";
import type { LocalLocation } from "./location.ts";
import { filesOf } from "./profile-files.ts";

/** What a sandbox shows of this machine's files. The hands keep git's own files from being changed. */
export async function planView(
  { root, cwd }: LocalLocation,
  { readOnly, directories = [], hidden = [] }: SandboxOptions,
  profile?: Profile,
): Promise<Pick<Resources, "directories" | "hidden">> {
  const shown = [
    ...[...new Set([root, cwd])].map((path) => ({ path, writable: !readOnly })),
    ...directories,
    ...(await filesOf(profile)).filter(existsSync).map((path) => ({ path })),
  ];
  for (const { path } of shown) await refuseLinkOut(root, path);

  const onTheWay = [cwd, ...ancestorsOf(cwd)].filter((dir) => isWithin(dir, root)).reverse();
  const find = (name: string) => onTheWay.map((dir) => join(dir, name)).filter(existsSync);
  return {
    directories: shown,
    hidden: [
      // Also if there is none, since a store or a work tree that was planted there would be used.
      join(root, ".threadkeep"),
      ...((await mustHideGit(root, cwd)) ? [join(root, ".git")] : []),
      ...hidden.flatMap((path) => (isAbsolute(path) ? path : find(path))),
    ],
  };
}

/** A repository may hold a git store besides the one in use. Where there is none, none may be planted. */
async function mustHideGit(root: string, cwd: string): Promise<boolean> {
  const refs = ["--git-dir", join(root, ".git"), "for-each-ref", "--count=1", "refs/threadkeep/"];
  const found = await askGit(refs, { cwd: root });
  // The hands hold the name in the turn's own directory.
  return found === undefined ? root !== cwd : found !== "";
}

/** An earlier turn could have left it, to have the next sandbox show what it points to. */
async function refuseLinkOut(root: string, path: string): Promise<void> {
  const real = await realpath(path).catch(() => path);
  if (!isWithin(resolve(path), root) || isWithin(resolve(real), root)) return;
  throw new ThreadkeepError("workspace_unavailable", `${path} leads out of the workspace, to ${real}.`, {
    hint: "A sandbox follows no such link. Remove it, or name its target in the config.",
  });
}

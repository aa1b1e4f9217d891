import { realpath, stat } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import { ThreadkeepError, type WorkspaceOptions, type WorkspaceRef } from "@threadkeep/contract";
import type { WorkspaceLocation } from "@threadkeep/contract/workspace";
import { askGit } from "@threadkeep/internal/git/run";
import { isWithin } from "@threadkeep/internal/paths";

export interface LocalLocation extends WorkspaceLocation {
  /** In a conversation's own work tree: its top, and the top of the checkout that it was made from. */
  copyOf?: { top: string; original: string };
}

/**
 * A directory as a message records it, so that another machine can find its own copy. The name is
 * the configured one, else the origin's address without credentials, else the directory's name.
 */
export async function describeWorkspace(
  dir: string,
  options: Pick<WorkspaceOptions, "roots"> = {},
): Promise<WorkspaceRef> {
  const [{ name, root, cwd }, baseCommit] = await Promise.all([
    identifyWorkspace(dir, options),
    git(dir, "rev-parse", "--quiet", "--verify", "HEAD"),
  ]);
  return {
    name,
    path: relative(root, cwd).replaceAll(sep, "/") || ".",
    ...(baseCommit && { baseCommit }),
    root,
  };
}

/** Finds a message's workspace here, or throws `workspace_unavailable`. It never guesses. */
export async function findLocation(
  workspace: WorkspaceRef | undefined,
  options: WorkspaceOptions,
  { worktree = false }: { worktree?: boolean } = {},
): Promise<LocalLocation> {
  const { project = process.cwd(), roots = {} } = options;
  if (options.cwd !== undefined || !workspace) {
    const cwd = await requireDirectory(options.cwd ?? project);
    const { name, root } = await identify(cwd, options);
    return (
      (workspace?.name === name && cwd === root && (await locationIn(root, workspace))) || {
        root,
        cwd,
        notes: [],
      }
    );
  }

  const own = await directory(project);
  const named = await directory(Object.hasOwn(roots, workspace.name) ? roots[workspace.name] : undefined);
  const recorded = await directory(workspace.root);
  const allowed =
    !options.confined || (recorded && (await liesInAny(recorded, [project, ...Object.values(roots)])));

  // A work tree belongs to the repository that the command runs in. Other turns go on where their files are.
  const ownFirst =
    worktree && !options.confined && own && recorded && (await areTwoRepositories(own, recorded));
  const mayBeRenamed = !options.confined && (ownFirst || !recorded);
  const candidates = [ownFirst ? own : undefined, allowed ? recorded : undefined, own, named];

  for (const candidate of candidates) {
    const identity = candidate === undefined ? undefined : await identify(candidate, options);
    if (!identity) continue;
    const fits =
      identity.name === workspace.name ||
      (mayBeRenamed && candidate === own && !named && (await isRenamed(identity, workspace)));
    const location = fits && (await locationIn(identity.root, workspace));
    if (
      !location ||
      (options.confined && !(await liesInAny(location.cwd, [project, ...Object.values(roots)])))
    )
      continue;
    const moved = workspace.root !== undefined && location.root !== recorded;
    return moved
      ? { ...location, notes: [`Workspace "${workspace.name}" is at ${location.root} here.`] }
      : location;
  }
  throw new ThreadkeepError(
    "workspace_unavailable",
    `Workspace "${workspace.name}" (${workspace.path}) is not here.`,
    {
      hint: "Resume from a checkout of it, or say where it is with --cwd DIR.",
    },
  );
}

/** The names under which `findLocation` finds a workspace here, its own project's first. */
export async function workspaceNames(options: WorkspaceOptions = {}): Promise<string[]> {
  const project = await directory(options.project ?? process.cwd());
  const own = project === undefined ? [] : [(await identify(project, options)).name];
  return [...new Set([...own, ...Object.keys(options.roots ?? {})])];
}

async function areTwoRepositories(one: string, other: string): Promise<boolean> {
  if (one === other) return false;
  const [first, second] = await Promise.all(
    [one, other].map((dir) => git(dir, "rev-parse", "--path-format=absolute", "--git-common-dir")),
  );
  return first !== undefined && first !== second;
}

/** A repository with no origin is named for its directory. Under another name, it is known by the message's commit. */
async function isRenamed(
  here: { name: string; root: string },
  { name, root, baseCommit }: WorkspaceRef,
): Promise<boolean> {
  if (!root || !baseCommit || name !== basename(root) || here.name !== basename(here.root)) return false;
  // A turn that was meant for one of our own work trees must not run in the person's checkout.
  if (root.split(sep).includes(".threadkeep")) return false;
  return (await git(here.root, "cat-file", "-e", "--end-of-options", `${baseCommit}^{commit}`)) !== undefined;
}

async function locationIn(root: string, { path }: WorkspaceRef): Promise<LocalLocation | undefined> {
  const cwd = await directory(join(root, path));
  return cwd !== undefined && isWithin(cwd, root) ? { root, cwd, notes: [] } : undefined;
}

async function identify(
  dir: string,
  { roots = {} }: WorkspaceOptions,
): Promise<{ name: string; root: string }> {
  let nearest: { name: string; root: string } | undefined;
  for (const [name, path] of Object.entries(roots)) {
    const root = await directory(path);
    if (root && isWithin(dir, root) && root.length > (nearest?.root.length ?? 0)) nearest = { name, root };
  }
  if (nearest) return nearest;
  const [top, origin] = await Promise.all([
    git(dir, "rev-parse", "--show-toplevel"),
    git(dir, "config", "--local", "--get", "remote.origin.url"),
  ]);
  const root = (await directory(top)) ?? dir;
  return { name: origin ? nameOfOrigin(origin) : basename(root) || root, root };
}

/** The same for every way to reach one repository: `git@host:a/b.git` and `https://me:pw@host/a/b` give `host/a/b`. */
function nameOfOrigin(origin: string): string {
  const address = /^[a-z][\w+.-]*:\/\//i.test(origin)
    ? origin.replace(/^[^/]*\/\/(?:.*@)?([^/:]*)(?::\d+)?/, "$1").replace(/[?#].*$/, "")
    : origin.replace(/^(?:[^/]*@)?([^/:]{2,}):\/?/, "$1/");
  return address.replace(/(\.git)?\/*$/, "") || address;
}

/** Whether a real path is in one of these directories, whose links are resolved first. */
export async function liesInAny(path: string, dirs: string[]): Promise<boolean> {
  const roots = await Promise.all(dirs.map(directory));
  return roots.some((root) => root !== undefined && isWithin(path, root));
}

async function directory(path: string | undefined): Promise<string | undefined> {
  const found = path === undefined ? undefined : await stat(path).catch(() => undefined);
  return path !== undefined && found?.isDirectory() ? realpath(path) : undefined;
}

async function requireDirectory(path: string): Promise<string> {
  const found = await directory(path);
  if (found) return found;
  throw new ThreadkeepError("workspace_unavailable", `${path} is not a directory.`, {
    hint: "Give the directory in which the agent should work.",
  });
}

const git = (cwd: string, ...args: string[]) => askGit(args, { cwd });

/** The workspace that a directory lies in. */
export async function identifyWorkspace(dir: string, options: WorkspaceOptions = {}) {
  const cwd = await requireDirectory(dir);
  return { ...(await identify(cwd, options)), cwd };
}

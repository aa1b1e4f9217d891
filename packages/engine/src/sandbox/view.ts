import { lstat, readFile, realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import { type Profile, type SandboxOptions, ThreadkeepError } from "@threadkeep/contract";
import { askGit } from "@threadkeep/internal/git/run";
import { contains, type Site } from "../workspace/site.ts";

/** What a sandbox shows of this machine's files. */
export interface View {
  directories: { path: string; writable?: boolean }[];
  hidden: string[];
}

/** CI jobs keep their token there. */
const LOGIN_IN_GIT_CONFIG = /extraheader|password|token|https?:\/\/[^/\s]*@/i;

/**
 * Git's own files are never writable: they name programs that git runs, and the runner and the user
 * both run git here later, outside the sandbox.
 */
export async function planView(
  site: Site,
  settings: SandboxOptions,
  { profile, userHome }: { profile?: Profile; userHome?: string },
): Promise<View> {
  const { root, cwd } = site;
  const writable = !settings.readOnly;
  if (userHome && contains(root, await realpath(userHome).catch(() => userHome))) {
    throw unfit(`The workspace ${root} holds your home directory.`, "Work in a project's own directory.");
  }
  const git = await gitView(root);
  const hidden = [...git.hidden, join(root, ".threadkeep"), ...(await findHidden(site, settings.hidden))];
  if (hidden.includes(root)) {
    throw unfit(
      `The workspace ${root} is where Threadkeep keeps its own files.`,
      "Give them a directory of their own.",
    );
  }

  const readOnly = [
    ...git.shown.filter((path) => !hidden.some((each) => contains(each, path) && !contains(each, root))),
    ...(await filesOf(profile)),
  ];
  const further = [...(settings.directories ?? []), ...readOnly.map((path) => ({ path }))];
  for (const path of [cwd, ...further.map(({ path }) => path)]) await refuseLinkOut(root, path);

  // A mount cannot be renamed. Without these, a parent could be moved away and a forgery put in its place.
  const guarded = [...hidden, ...further.map(({ path }) => path)];
  const parents = guarded.flatMap((path) =>
    contains(root, path) && path !== root ? downTo(root, dirname(path)) : [],
  );
  const workspace = [...new Set([root, ...parents, cwd])]
    .filter(
      (path) =>
        path === root ||
        path === cwd ||
        !guarded.some((each) => contains(root, each) && contains(each, path)),
    )
    .map((path) => ({ path, writable }));
  const directories = [...workspace, ...further].sort((a, b) => a.path.length - b.path.length);
  return { directories, hidden: [...new Set(hidden)] };
}

async function gitView(root: string): Promise<{ shown: string[]; hidden: string[] }> {
  const dotGit = join(root, ".git");
  const common = await askGit(
    ["--git-dir", dotGit, "rev-parse", "--path-format=absolute", "--git-common-dir"],
    { cwd: root },
  );
  // Hidden even if there is none, so that none can be made.
  if (!common) return { shown: [], hidden: [dotGit] };
  const config = join(common, "config");
  const holdsLogin = LOGIN_IN_GIT_CONFIG.test(await readFile(config, "utf8").catch(() => ""));
  return {
    shown: [...new Set([common, dotGit])],
    hidden: [join(common, "threadkeep"), ...(holdsLogin ? [config] : [])],
  };
}

async function findHidden({ root, cwd }: Site, paths: string[] = []): Promise<string[]> {
  const found: string[] = [];
  for (const path of paths) {
    if (isAbsolute(path)) found.push(await realpath(path).catch(() => path));
    else {
      for (const each of downTo(root, cwd).map((dir) => join(dir, path))) {
        if ((await lstat(each).catch(() => undefined))?.isFile()) found.push(each);
      }
    }
  }
  return found;
}

/** A profile's skills, and the files that its servers run. */
async function filesOf({ skills = [], mcpServers = {} }: Profile = {}): Promise<string[]> {
  const words = Object.values(mcpServers).flatMap((server) => ("command" in server ? server.command : []));
  const files: string[] = [];
  for (const word of words.filter(isAbsolute)) {
    if ((await stat(word).catch(() => undefined))?.isFile()) files.push(word);
  }
  return [...skills, ...files];
}

/** An earlier turn could have left it, to have the next sandbox show what it points to. */
async function refuseLinkOut(root: string, path: string): Promise<void> {
  if (!contains(root, path)) return;
  const real = await realpath(path).catch(() => path);
  if (contains(root, real)) return;
  throw unfit(
    `${path} leads out of the workspace, to ${real}.`,
    "Remove the link, or name its target in the config.",
  );
}

/** From `top` to `path`, which lies within it. */
const downTo = (top: string, path: string): string[] =>
  path === top || path === dirname(path) ? [top] : [...downTo(top, dirname(path)), path];

const unfit = (problem: string, hint: string) =>
  new ThreadkeepError("workspace_unavailable", `It cannot be sandboxed. ${problem}`, { hint });

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { ThreadkeepError } from "@threadkeep/contract";
import { configEnv } from "@threadkeep/internal/git/environment";
import { askGit, git } from "@threadkeep/internal/git/run";
import { isLoopbackUrl } from "@threadkeep/internal/net/loopback";
import type { RepositoryPaths } from "../git/repository.ts";
import { withoutCredentials } from "./answers.ts";

/** What the remote is called in the store's own repositories. */
export const REMOTE = "threadkeep-store";

/** The settings by which a repository reaches its hosts. CI checkouts keep their token in one. */
const TRANSPORT = /^(?:(?:http|url|credential|ssh|protocol)\.|core\.(?:sshcommand|gitproxy|askpass)$)/;
const OF_A_REMOTE = ["pushurl", "proxy", "proxyauthmethod", "uploadpack", "receivepack", "vcs"];

export interface Address {
  /** Without credentials. */
  shown: string;
  /** If the remote is a directory on this machine. */
  path?: string;
  /** Defines {@link REMOTE} for one call, so that no credential is in a file or on a command line. */
  env: Record<string, string>;
}

export async function resolveAddress(remote: string, { cwd, gitDir }: RepositoryPaths): Promise<Address> {
  const settings = await readConfig(cwd);
  const setting = (name: string) => settings.find(({ key }) => key === `remote.${remote}.${name}`)?.value;
  const named = setting("url");
  if (!named && !/[/:\\]/.test(remote) && !existsSync(resolve(cwd, remote))) {
    throw new ThreadkeepError("invalid", `The repository at ${cwd} has no remote called "${remote}".`, {
      hint: "Name one that `git remote` lists, or give a URL.",
    });
  }
  const base = named ? ((await askGit(["rev-parse", "--show-toplevel"], { cwd })) ?? gitDir) : cwd;
  const absolute = (url: string) => (/^[^/]*:|^~/.test(url) ? url : resolve(base, url));
  const url = absolute(named ?? remote);

  const config = [
    ...settings
      .filter(({ scope, key }) => ["local", "worktree"].includes(scope) && TRANSPORT.test(key))
      .map(({ key, value }) => [key, value]),
    [`remote.${REMOTE}.url`, url],
    // With this, a push that is accepted moves the mirror's ref too.
    [`remote.${REMOTE}.fetch`, "+refs/*:refs/*"],
    // An empty proxy tells git to use none, whatever the environment says.
    ...(isLoopbackUrl(url) ? [[`remote.${REMOTE}.proxy`, ""]] : []),
    ...OF_A_REMOTE.flatMap((name) => {
      const value = setting(name);
      return value ? [[`remote.${REMOTE}.${name}`, name === "pushurl" ? absolute(value) : value]] : [];
    }),
  ];

  return {
    shown: withoutCredentials(url),
    path: url.startsWith("file:///") ? fileURLToPath(url) : url.startsWith("/") ? url : undefined,
    env: configEnv(config),
  };
}

async function readConfig(cwd: string) {
  const text = await git(["config", "--list", "--show-scope", "-z"], { cwd });
  return [...text.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g)].map(
    ([, scope = "", key = "", value = "true"]) => ({ scope, key, value }),
  );
}

import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { startPostgres } from "../postgres.js";

/** A trial's directory, and in it the project and the home. */
interface Place {
  dir: string;
  cwd: string;
  home: string;
}

interface TrialStore {
  /** Name the store, for every command. */
  flags: string[];
  runFlags?: string[];
  /** What a person would have to clean up, in words. */
  inspect?(): string[];
  /** Removes what lies outside the trial's directory. */
  remove?(): void;
}

/** Makes a new store for each trial of a campaign. */
export interface StoreMaker {
  create(place: Place): TrialStore;
  close?(): Promise<void>;
}

export const stores: Record<string, () => StoreMaker | Promise<StoreMaker>> = {
  file: () => ({ create: ({ dir }) => ({ flags: ["--store", join(dir, "store")] }) }),
  git: () => ({ create: gitStore }),
  "git-remote": () => ({ create: gitStoreWithRemote }),
  async postgres() {
    const { createDatabase, urlOf, sql, close } = await startPostgres();
    function create(): TrialStore {
      const database = createDatabase();
      return {
        flags: ["--store", urlOf(database)],
        runFlags: ["--takeover"],
        remove: () => void sql(`DROP DATABASE ${database} WITH (FORCE)`),
      };
    }
    return { create, close };
  },
};

function gitStore(place: Place): TrialStore {
  createRepository(place);
  return { flags: ["--store", "git:."], inspect: () => damageIn(join(place.cwd, ".git"), place) };
}

function gitStoreWithRemote(place: Place): TrialStore {
  const remote = join(place.dir, "remote.git");
  const git = createRepository(place);
  git("init", "--quiet", "--bare", remote);
  git("remote", "add", "origin", remote);
  git("push", "--quiet", "origin", "HEAD");
  return {
    flags: ["--store", "git:.", "--remote", "origin"],
    // Otherwise each kill could cost the two minutes of a lease.
    runFlags: ["--takeover"],
    inspect: () => [join(place.cwd, ".git"), remote].flatMap((gitDir) => damageIn(gitDir, place)),
  };
}

const environment = ({ home }: Place) => ({ PATH: "/usr/bin:/bin", HOME: home, GIT_CONFIG_NOSYSTEM: "1" });

function createRepository(place: Place) {
  const git = (...args: string[]) => execFileSync("git", args, { cwd: place.cwd, env: environment(place) });
  git("init", "--quiet", "--initial-branch=main");
  git(
    "-c",
    "user.name=t",
    "-c",
    "user.email=t@example.com",
    "commit",
    "--quiet",
    "--allow-empty",
    "-m",
    "Start",
  );
  return git;
}

function damageIn(gitDir: string, place: Place): string[] {
  const fsck = spawnSync("git", ["fsck", "--strict", "--no-dangling"], {
    cwd: gitDir,
    env: environment(place),
  });
  const locks = readdirSync(gitDir, { recursive: true, encoding: "utf8" }).filter((path) =>
    /^(refs\/.*|packed-refs|index|HEAD|config|shallow)\.lock$/.test(path),
  );
  return [
    ...(fsck.status === 0 ? [] : [`git fsck fails in ${gitDir}: ${fsck.stdout}${fsck.stderr}`]),
    ...locks.map((path) => `${join(gitDir, path)} was left behind`),
  ];
}

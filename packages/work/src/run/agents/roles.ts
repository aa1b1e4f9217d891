import { lstat } from "node:fs/promises";
import { join, relative } from "node:path";
import { onlyReads, type Profile, type Rule, type RunnerOptions } from "@threadkeep/contract";
import { haveSameContent } from "@threadkeep/internal/git/same-content";
import type { RunContext } from "../run.ts";

/** A writer or a reviewer. */
export interface Agent {
  /** The fields that select it in a message. */
  choice: { profile: string } | { harness: string; profile: null };
  profile?: Profile;
  /** Its message is a command line. */
  isShell: boolean;
}

/** A profile beats a harness of the same name. */
export function agentNamed(name: string, { profiles = {} }: RunnerOptions): Agent {
  const profile = Object.hasOwn(profiles, name) ? profiles[name] : undefined;
  if (profile) return { choice: { profile: name }, profile, isShell: profile.harness === "shell" };
  return { choice: { harness: name, profile: null }, isShell: name === "shell" };
}

/** The checkout's trust in an agent's project file extends to an exact copy in a work tree. */
export function trustInCopies(
  { runner, repository }: RunContext,
  dir: string,
): (path: string) => Promise<boolean> {
  return async (path) => {
    const original = join(repository.root, relative(dir, path));
    if ((await lstat(path)).isSymbolicLink() || !(await runner.isTrusted?.(original))) return false;
    return haveSameContent(original, path, repository.root);
  };
}

/** A reviewer's runner: no rule allows it more than to read, and a sandbox shows its files read-only. */
export function readOnly({ rules, profiles = {}, sandbox }: RunnerOptions): Partial<RunnerOptions> {
  const limit = (all: Rule[] = []) =>
    all.filter(({ decision, kind }) => decision !== "allow" || onlyReads(kind));
  return {
    rules: limit(rules),
    profiles: Object.fromEntries(
      Object.entries(profiles).map(([name, profile]) => [name, { ...profile, rules: limit(profile.rules) }]),
    ),
    sandbox: { ...sandbox, readOnly: true },
  };
}

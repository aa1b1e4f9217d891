import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "@threadkeep/test-fixtures/git.ts";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { sampleAppend } from "@threadkeep/testkit";
import { expect, onTestFinished } from "vitest";
import { createGitStore } from "../src/index.ts";

export const ALL = { limit: 100_000, maxBytes: 2 ** 30 };

export function newRepository(...flags) {
  const dir = tempDir();
  git(dir, "init", "--initial-branch=main", "--template=", ...flags);
  return dir;
}

export function commitFile(dir, name, text = name) {
  writeFileSync(join(dir, name), text);
  git(dir, "add", name);
  git(dir, "commit", "-m", name);
  return git(dir, "rev-parse", "HEAD");
}

/** A bare repository with two commits on `main`, which can filter as hosts do. */
export function newRemote(...flags) {
  const [remote, seed] = [newRepository("--bare", ...flags), newRepository(...flags)];
  for (const name of ["one", "two"]) commitFile(seed, name);
  git(seed, "push", remote, "main");
  git(remote, "config", "uploadpack.allowFilter", "true");
  return remote;
}

export function cloneOf(remote, ...flags) {
  const dir = tempDir();
  git(dir, "clone", "--template=", ...flags, `file://${remote}`, ".");
  return dir;
}

export function setHook(gitDir, name, script) {
  mkdirSync(join(gitDir, "hooks"), { recursive: true });
  writeFileSync(join(gitDir, "hooks", name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

/** Counts the pushes that reach a remote's hooks. */
export function countPushes(remote) {
  const file = join(tempDir(), "pushes");
  writeFileSync(file, "");
  setHook(remote, "pre-receive", `cat >/dev/null; printf x >> ${file}`);
  return () => readFileSync(file).length;
}

/** The git commands, without their settings, that are started while `work` runs. */
export async function commandsDuring(work) {
  const file = join(tempDir(), "trace");
  writeFileSync(file, "");
  process.env.GIT_TRACE = file;
  try {
    await work();
  } finally {
    delete process.env.GIT_TRACE;
  }
  return [...readFileSync(file, "utf8").matchAll(/built-in: git (\S+)/g)].map(([, name]) => name);
}

export const refsOf = (dir) => git(dir, "for-each-ref", "--format=%(refname)").split("\n").filter(Boolean);

/** A store that is closed with the test. */
export function storeIn(repository, options = {}) {
  const store = createGitStore({ repository, ...options });
  onTestFinished(store.close);
  return store;
}

/** A store in a clone of its own. */
export const storeOn = (remote, options = {}) => storeIn(cloneOf(remote), { remote: "origin", ...options });

/** Appends at the head, which must succeed. */
export async function write(store, id, events = [{}]) {
  const append = sampleAppend(id, (await store.read(id, { limit: 1, maxBytes: 1 }))?.head ?? null, events);
  expect(await store.append(id, append)).toBe(true);
  return append;
}

export const seqsOf = async (store, id) => (await store.read(id, ALL))?.entries.map(({ event }) => event.seq);

import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect } from "vitest";
import { newProject } from "../project.ts";

export const COMMIT = "git -c user.name=t -c user.email=t@example.com commit -q";
export const sh = (cwd, command) => execSync(command, { cwd, encoding: "utf8", stdio: "pipe" }).trimEnd();
export const read = (...path) => readFileSync(join(...path), "utf8");

/** The result of a command, which must have exited so. */
export async function exits(code, running) {
  const result = await running;
  expect(result.code, result.stdout + result.stderr).toBe(code);
  return result;
}

export function bareRepository() {
  const dir = tempDir();
  sh(dir, "git init -q --bare -b main");
  return dir;
}

/** A project on a bare remote. Each clone is a machine of its own, which keeps its conversations there. */
export function host(files = {}) {
  const dir = bareRepository();
  const url = `file://${dir}`;
  const author = newProject({ create: ["init", "-b", "main"] });
  for (const [path, content] of Object.entries({ a: "a\n", ...files })) author.write(path, content);
  sh(
    author.dir,
    `${COMMIT} --allow-empty -m First; git add -A; ${COMMIT} -m Second; git push -q ${url} main`,
  );

  return {
    dir,
    url,
    clone: ({ flags = [], env = { THREADKEEP_STORE: "git:.", THREADKEEP_REMOTE: "origin" } } = {}) =>
      newProject({ create: ["clone", ...flags, url], env }),
    /** The script runs for each ref of a push, with `$new` and `$ref`, and refuses it by exiting. */
    preReceive(script) {
      const hook = `#!/bin/sh\nwhile read old new ref; do\n${script}\ndone\nexit 0\n`;
      writeFileSync(join(dir, "hooks/pre-receive"), hook, { mode: 0o755 });
    },
    refs: () => sh(dir, "git for-each-ref --format='%(refname)'").split("\n"),
    everything: () => sh(dir, "git cat-file --batch-all-objects --batch"),
  };
}

export async function approvePending(tk, id = "c") {
  const [{ approvalId, digest }] = (await tk.json(["approvals", id])).values;
  await exits(0, tk.run(["approve", id, "--approval", approvalId, "--digest", digest]));
}

export const eventsOf = async (tk, type, id = "c") =>
  (await exits(0, tk.json(["events", id, "--type", type]))).values;

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gitIn } from "@threadkeep/test-fixtures/git.ts";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { planWork } from "../src/plan/plan-work.ts";

export const DEFAULTS = "defaults: { writer: claude, reviewer: none }\n";

/** A repository in which `files` are committed, or with `null` one that has no commit. */
export function planRepository(files = {}) {
  const root = tempDir();
  const git = gitIn(root);
  function write(more) {
    for (const [path, content] of Object.entries(more)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
  }
  git("init");
  if (files) {
    write(files);
    git("add", ".");
    git("commit", "--allow-empty", "-m", "Start");
  }
  function prepare(text, options) {
    write({ "work.yaml": text });
    return planWork({ file: "work.yaml", cwd: root, env: {}, ...options });
  }
  return { root, write, prepare, plan: async (text, options) => (await prepare(text, options)).plan };
}

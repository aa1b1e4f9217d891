import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { bundledPackageProblems } from "./bundled-packages.js";
import { dependencyProblems } from "./dependency-rule.js";
import { exec } from "./exec.js";

/** What can be told from a tarball without installing it. */
export async function lintPackage({ tarball, manifest }) {
  const bytes = new Uint8Array(await readFile(tarball));
  const { messages, pkg } = await publint({
    pack: { tarball: bytes.buffer },
    level: "warning",
    strict: true,
  });
  const problems = [
    ...dependencyProblems(manifest),
    ...(manifest.exports ? bundledPackageProblems(bytes) : []),
    ...messages.map((message) => formatMessage(message, pkg)),
  ];
  assert.ok(problems.length === 0, problems.join("\n"));
  if (manifest.exports) await exec("pnpm", ["exec", "attw", tarball, "--profile", "esm-only"]);
}

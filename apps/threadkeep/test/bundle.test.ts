import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, test } from "vitest";
import { newProject } from "./project.ts";

test("a command that waits for what can never come fails, and says so", async () => {
  const preload = join(tempDir(), "stall.cjs");
  writeFileSync(preload, "process.stdout.write = () => false;");
  const result = await newProject().run(["--version"], { env: { NODE_OPTIONS: `--require ${preload}` } });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("stalled") });
});

test.for([
  ["", "commander"],
  ["console/", "react"],
])("the licences of what is bundled ship in dist/%s", ([dir, library]) => {
  const notices = readFileSync(new URL(`../dist/${dir}THIRD-PARTY-NOTICES.txt`, import.meta.url), "utf8");
  expect(notices).toContain(library);
  expect(notices).toContain("Permission is hereby granted");
});

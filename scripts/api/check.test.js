import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempDir } from "../../test-fixtures/temp-dir.ts";
import { checkReports } from "./check.js";
import { describeExports } from "./exports.js";
import { describeSchema } from "./json-schema.js";

const RELEASED = `
export interface Options { dir: string; mode?: "fast" | "safe" }
export type Part = { type: "text"; text: string };
export declare function open(options: Options, limit?: number): Promise<{ id: string }>;
export declare class Failure { constructor(code: string); code: string }
`;

function surfaceOf(source) {
  const file = join(tempDir(), "index.ts");
  writeFileSync(file, source);
  return describeExports([file], { strict: true, lib: ["lib.es5.d.ts"], types: [] }).get(file);
}

function release(entries) {
  const dir = tempDir();
  checkReports({ dir, surfaces: { api: entries }, update: true });
  return {
    check: (api, update) => checkReports({ dir, surfaces: api ? { api } : {}, update }),
    report: () => readFileSync(join(dir, "api.txt"), "utf8"),
  };
}

test.for([
  ["export declare class", "declare class", "Failure is gone"],
  ["dir: string;", "", "Options.dir is gone"],
  ["dir: string;", "dir: number;", "Options.dir is no longer string"],
  ["dir: string;", "dir: string; user: string;", "Options.user is new and required"],
  ["mode?", "mode", "Options.mode is now required"],
  [' | "safe"', "", 'Options.mode is no longer "safe"'],
  ["limit?", "limit", "open(1) is now required"],
  ["(code: string)", "(code: string, why: string)", "Failure(1) is new and required"],
  ["id: string", "id?: string", "open()<>.id may now be absent"],
  ["id: string }", "id: string } | undefined", "open() may now be Promise<undefined>"],
  ["text: string", "text: string; lang: string", "Part{text}.lang is new and required"],
])("changing %j to %j is a break, which no update records", ([from, to, told]) => {
  const { check, report } = release(surfaceOf(RELEASED));
  const before = report();
  const changed = surfaceOf(RELEASED.replace(from, to));
  expect(check(changed)).toMatch(/^This breaks programs/);
  expect(check(changed, true)).toContain(`api.txt: ${told}\n`);
  expect(report()).toBe(before);
});

test.for([
  ["export type", "export declare function more(a: string): void; export type"],
  ["dir: string;", "dir: string; proxy?: { url: string };"],
  ['"safe"', '"safe" | "both"'],
  ["id: string", "id: string; size: number"],
  ["text: string }", 'text: string } | { type: "image"; data: string }'],
  ["options: Options", "options?: Options"],
])("changing %j to %j only needs an update", ([from, to]) => {
  const { check } = release(surfaceOf(RELEASED));
  const changed = surfaceOf(RELEASED.replace(from, to));
  expect(check(changed)).toMatch(/out of date.*pnpm api:update/);
  expect([check(changed, true), check(changed)]).toEqual([undefined, undefined]);
});

test("a body's fields, and a whole surface, are held to the same rules", () => {
  const text = { type: "string" };
  const body = (properties, required) =>
    describeSchema({ type: "object", properties, required }, { flow: "in", path: "POST /a body" });
  const { check } = release(body({ key: text }));
  expect(check(body({}))).toContain("POST /a body.key is gone");
  expect(check(body({ key: text, to: text }, ["to"]))).toContain("POST /a body.to is new and required");
  expect(check(body({ key: text, to: text }))).toContain("out of date");
  expect(check(undefined)).toContain("POST /a body is gone");
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { tempDir } from "../../test-fixtures/temp-dir.ts";
import { checkReports } from "./check.js";
import { describeVariables } from "./environment.js";
import { createDescriber } from "./exports.js";
import { describeJsonOutput } from "./json-output.js";
import { describeSchema } from "./json-schema.js";

const RELEASED = `
export interface Options { dir: string; mode?: "fast" | "safe" }
export type Part = { type: "text"; text: string };
export declare function open(options: Options, limit?: number): Promise<{ id: string }>;
export declare class Failure { constructor(code: string); code: string }
`;

function compile(source) {
  const dir = tempDir();
  const file = join(dir, "index.ts");
  writeFileSync(file, source);
  const program = ts.createProgram([file], { strict: true, lib: ["lib.es5.d.ts"], types: [] });
  return { dir, file, program, describer: createDescriber(program, [file]) };
}

function surfaceOf(source) {
  const { file, describer } = compile(source);
  return describer.exportsOf(file);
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

const COMMANDS = `
export {};
interface Terminal { json(values: readonly unknown[]): void }
interface Grammar {
  add(usage: string, summary: string, load: () => unknown): void;
  group(name: string, summary: string): object;
  command(parent: object, usage: string, summary: string, load: () => unknown): void;
}
declare const terminal: Terminal, env: Record<string, string>, { add, group, command }: Grammar;
const DEPTH = "THREADKEEP_DEPTH";
const printResult = (_: unknown, value: unknown) => terminal.json([value]);
const list = () => terminal.json([{ id: env.THREADKEEP_HOME, depth: env[DEPTH] }]);
function revoke() {
  const { THREADKEEP_TOKEN: name } = env;
  printResult(0, { name, revoked: true });
}
add("ls [id]", "Set THREADKEEP_HOME", () => () => list());
const token = group("token", "");
command(token, "revoke <name>", "", () => revoke);
`;

function commandsOf(source) {
  const { program, ...rest } = compile(source);
  return [...describeVariables(program), ...describeJsonOutput(program, rest)];
}

test.for([
  ["env.THREADKEEP_HOME", "env.HOME", "THREADKEEP_HOME is gone"],
  ["env[DEPTH]", "DEPTH", "THREADKEEP_DEPTH is gone"],
  ["THREADKEEP_TOKEN: name", "name", "THREADKEEP_TOKEN is gone"],
  ["{ id:", "{ name:", "threadkeep ls.id is gone"],
  ["() => list()", "() => 0", "threadkeep ls is gone"],
  ["revoked: true", "revoked: 1", "threadkeep token revoke.revoked is no longer boolean"],
])("in a command, changing %j to %j is a break", ([from, to, told]) => {
  const { check } = release(commandsOf(COMMANDS));
  expect(check(commandsOf(COMMANDS.replace(from, to)))).toContain(`api.txt: ${told}\n`);
});

test("output that has no type is refused, since no report could hold it", () => {
  expect(() => commandsOf(COMMANDS.replace("{ name, revoked: true }", "name as unknown"))).toThrow(/no type/);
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

import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { agentEnvironment, realAgents } from "@threadkeep/test-fixtures/real-agents/agents.ts";
import { pinnedVersion, startNpmRegistry } from "@threadkeep/test-fixtures/real-agents/npm-registry.ts";
import { startStandInModel } from "@threadkeep/test-fixtures/real-agents/stand-in-model.ts";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, onTestFinished, test } from "vitest";
import { needBubblewrap } from "./isolation/witness.ts";
import { needTerminal, newProject } from "./project.ts";

const EXAMPLE = fileURLToPath(new URL("../../../examples/adapter", import.meta.url));
const LOCK = "threadkeep.lock.json";
const NOTE = ["run", "--harness", "notes", "--approve", "all", "Buy milk"];

async function succeeds(running) {
  const result = await running;
  expect(result.code, result.stdout + result.stderr).toBe(0);
  return result;
}

/** The example's catalog on loopback. Its adapter also writes a marker when it is imported. */
async function exampleCatalog() {
  const dir = tempDir();
  const marker = join(dir, "imported");
  cpSync(EXAMPLE, dir, { recursive: true });
  appendFileSync(join(dir, "notes/index.mjs"), `await appendFile(${JSON.stringify(marker)}, "");\n`);
  execFileSync("tar", ["-czf", "notes-1.0.0.tgz", "notes"], { cwd: dir });
  const files = Object.fromEntries(
    ["catalog.json", "notes-1.0.0.tgz"].map((name) => [name, readFileSync(join(dir, name))]),
  );
  return { source: `${await startNpmRegistry(files)}/catalog.json`, imported: () => existsSync(marker) };
}

test("the example adapter passes its check, and a broken one does not", async () => {
  const { json, dir } = newProject();
  const { values } = await succeeds(json(["harness", "check", join(EXAMPLE, "notes")]));
  expect(values.length).toBeGreaterThan(4);

  cpSync(join(EXAMPLE, "notes"), join(dir, "notes"), { recursive: true });
  execFileSync("sed", ["-i.old", 's/if (decision === "allow") await/await/', join(dir, "notes/index.mjs")]);
  const broken = await json(["harness", "check", "notes"]);
  expect([broken.code, broken.values.filter(({ passed }) => !passed).length > 0]).toEqual([1, true]);
});

test("an adapter is installed from an archive, runs only where it is trusted, and is imported by nothing else", async () => {
  const { source, imported } = await exampleCatalog();
  const author = newProject();
  await succeeds(author.run(["catalog", "add", "example", source]));
  expect((await author.json(["harness", "install", "notes"])).values[0].error.code).toBe("forbidden");
  await succeeds(author.run(["catalog", "add", "example", source, "--allow-install"]));
  expect((await succeeds(author.run(["harness", "install", "notes"]))).stderr).toContain(
    "No checksum is on offer",
  );

  const clone = newProject();
  cpSync(join(author.dir, LOCK), join(clone.dir, LOCK));
  await succeeds(clone.run(["harness", "install"]));
  for (const { run } of [author, clone]) {
    for (const args of [["ls"], ["info", "notes"]])
      expect((await succeeds(run(["harness", ...args]))).stdout).toContain("Notes");
    await succeeds(run(["harness", "search"]));
    expect((await run(["doctor"])).stdout).toContain("notes");
  }
  expect((await author.run(["harness", "ls"])).stdout).toMatch(
    /notes .* yes +1.0.0, installed for the project/,
  );
  expect((await clone.run(["harness", "ls"])).stdout).toMatch(/notes .* no +It is not trusted/);
  const refused = await clone.json(NOTE);
  expect([refused.code, refused.values.at(-1).error.code]).toEqual([1, "untrusted"]);
  await succeeds(author.run(["harness", "remove", "notes"]));
  expect([imported(), existsSync(join(author.dir, LOCK))]).toEqual([false, false]);

  await succeeds(clone.run([...NOTE, "--trust-project"]));
  expect((await clone.run(NOTE)).code).toBe(1);
  expect((await succeeds(clone.run(["trust", "--yes"]))).stdout).toContain('The harness "notes" 1.0.0');
  expect((await succeeds(clone.run(NOTE))).stdout).toContain("Noted.");
  expect([imported(), readFileSync(join(clone.dir, "NOTES.md"), "utf8")]).toEqual([
    true,
    "- Buy milk\n- Buy milk\n",
  ]);
});

test("trust shows where a locked harness comes from, and what it is started with", async () => {
  const { run, write } = newProject();
  write("agent", "#!/bin/sh\n");
  const machine = { x64: "x86_64", arm64: "aarch64" }[process.arch];
  const target = { archive: "./agent", cmd: "agent", args: ["--never-ask"], env: { PRELOAD: "x" } };
  const source = { kind: "binary", platforms: { [`${process.platform}-${machine}`]: target } };
  const pin = { id: "acme", version: "1.0.0", catalog: "acp", agent: { env: ["DEPLOY_KEY"] }, source };
  write(LOCK, { v: 1, harnesses: [pin] });
  await succeeds(run(["harness", "install"]));
  const { stdout } = await succeeds(run(["trust", "--show"]));
  for (const text of ["./agent", "--never-ask", "PRELOAD", "DEPLOY_KEY"]) expect(stdout).toContain(text);
});

test("a record of trust that lies inside the project grants nothing", async () => {
  const { run, json, write, dir, home } = newProject();
  write("threadkeep.json", { defaultHarness: "shell" });
  await succeeds(run(["trust", "--yes"]));
  await succeeds(run(["harness", "ls"]));
  const env = { THREADKEEP_HOME: join(dir, "shipped") };
  cpSync(home, env.THREADKEEP_HOME, { recursive: true });
  expect((await json(["harness", "ls"], { env })).error?.code).toBe("untrusted");
  expect((await run(["trust", "--yes"], { env })).stderr).toContain("inside the project");
});

test("at a terminal, run offers to install what is missing", async ({ skip }) => {
  needTerminal(skip);
  const { run, atTerminal, dir } = newProject();
  await succeeds(run(["catalog", "add", "example", (await exampleCatalog()).source, "--allow-install"]));
  const session = atTerminal(NOTE);
  await session.sees("Notes is not installed. Install it");
  session.type("y\n");
  await succeeds(session.done);
  expect([existsSync(join(dir, "NOTES.md")), existsSync(join(dir, LOCK))]).toEqual([true, false]);
});

test("real Claude Code is installed from its npm package, the lock gives CI the same bytes, and it completes a turn", {
  timeout: 400_000,
}, async ({ skip }) => {
  const name = "@agentclientprotocol/claude-agent-acp";
  const version = pinnedVersion(name);
  const entry = {
    id: "claude-acp",
    name: "Claude",
    version,
    description: "x",
    distribution: { npx: { package: `${name}@${version}` } },
  };
  const registry = await startNpmRegistry({
    "registry.json": JSON.stringify({ version: "1.0.0", agents: [entry] }),
  });
  const model = await startStandInModel(() => "Hello from the stand-in model.");
  onTestFinished(model.close);
  const env = {
    ...agentEnvironment(realAgents.claude, { home: tempDir(), modelUrl: model.url }),
    // Without the pinned copies, and with npm, which lies beside the machine's Node.
    PATH: [process.env.PATH, dirname(process.env.THREADKEEP_TEST_NODE ?? process.execPath)].join(":"),
    npm_config_registry: registry,
    npm_config_update_notifier: "false",
  };
  const [author, ci] = [newProject({ env }), newProject({ env })];
  await succeeds(author.run(["catalog", "add", "acp", `${registry}/registry.json`, "--allow-install"]));
  expect((await succeeds(author.run(["harness", "install", "claude-acp"]))).stdout).toContain(
    `Installed claude ${version}.`,
  );
  const lock = readFileSync(join(author.dir, LOCK), "utf8");
  expect([lock.includes("sha512-"), lock.includes(registry)]).toEqual([true, false]);

  ci.write(LOCK, lock);
  await succeeds(ci.run(["harness", "install"]));
  const digestIn = async ({ json }) =>
    (await json(["harness", "info", "claude"])).values[0].installed[0].digest;
  expect(await digestIn(ci)).toBe(await digestIn(author));
  const turn = await succeeds(ci.run(["run", "--harness", "claude", "--trust-project", "Greet me"]));
  expect(turn.stdout).toContain("Hello from the stand-in model.");

  // The package lies in THREADKEEP_HOME, which a sandbox hides.
  needBubblewrap(skip);
  const boxed = await succeeds(
    ci.run(["run", "--harness", "claude", "--sandbox", "--trust-project", "Greet me"]),
  );
  expect(boxed.stdout).toContain("Hello from the stand-in model.");
});

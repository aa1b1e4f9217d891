import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, test } from "vitest";
import { agent, agentPath, newProject } from "./project.ts";
import { ADMIN, served } from "./server/server.ts";

/** A PATH with no agent on it. */
function barePath() {
  const dir = tempDir();
  symlinkSync(process.execPath, join(dir, "node"));
  symlinkSync(execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim(), join(dir, "git"));
  return dir;
}

function user(harnesses = {}) {
  const home = tempDir();
  const tk = newProject({ env: { HOME: home, PATH: barePath() } });
  tk.write("config.json", { harnesses }, tk.home);
  return { tk, home };
}

const script = (code) => ({ command: ["node", "-e", code] });
const failures = ({ values }) => values.filter(({ status }) => status === "fail");

/** An agent that notes where it ran, what it saw and what it was asked. */
const witness = (file, newSession) =>
  script(`
    const note = (line) => fs.appendFileSync(${JSON.stringify(file)}, line + "\\n");
    note(JSON.stringify({ cwd: process.cwd(), env: process.env }));
    readline.createInterface(process.stdin).on("line", (line) => {
      const { id, method } = JSON.parse(line);
      note(method);
      const answer = method === "initialize" ? { result: { protocolVersion: 1 } } : ${JSON.stringify(newSession)};
      console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
    });`);

test("on a sound machine doctor exits 0, creates no store, and sends an agent no prompt and no secret", async () => {
  const file = join(tempDir(), "seen");
  const { tk } = user({ mine: witness(file, { result: { sessionId: "s" } }) });
  const { code, stdout } = await tk.run(["doctor"], { env: { MY_SECRET: "not-for-agents" } });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/ok +harness mine +It starts and answers/)]);
  expect(stdout).toMatch(/note +harness codex +It is not installed.\n +Install it/);
  expect(existsSync(join(tk.dir, ".git/threadkeep"))).toBe(false);

  const [start, ...methods] = readFileSync(file, "utf8").trimEnd().split("\n");
  const { cwd, env } = JSON.parse(start);
  expect([methods, existsSync(cwd), env.MY_SECRET]).toEqual([
    ["initialize", "session/new"],
    false,
    undefined,
  ]);
});

test("every failure is shown with its fix, and the JSON holds no secret and no home path", async () => {
  const { tk, home } = user({
    leaky: {
      ...script("console.error(process.env.MY_KEY, process.env.SET_KEY, process.env.HOME); process.exit(1)"),
      env: ["MY_KEY"],
      setEnv: { SET_KEY: "planted-in-config" },
    },
    out: witness(join(tempDir(), "seen"), { error: { code: -32000, message: "Log in" } }),
    sound: { command: ["node", agentPath] },
  });
  const store = ["--store", join(home, "log")];
  await tk.run(["send", "broken", "hello", ...agent, ...store]);
  const log = readdirSync(home, { recursive: true }).find((path) => path.endsWith("events.jsonl"));
  tk.write(log, readFileSync(join(home, log), "utf8").replace("hello", "jello"), home);
  await tk.run(["setup", "claude", "cursor"]);
  tk.write(".claude.json", "{}", home);
  tk.write(".cursor/mcp.json", { mcpServers: { threadkeep: { command: join(home, "old/node") } } }, home);

  const result = await tk.json(["doctor", ...store], { env: { MY_KEY: "planted-in-env" } });
  const has = (text) => expect.stringContaining(text);
  expect(failures(result)).toMatchObject([
    { check: "store", message: has("broken"), fix: has("threadkeep verify") },
    { subject: "leaky", message: has(" ~"), fix: expect.any(String) },
    { subject: "out", message: has("needs a login"), fix: has("Log in") },
    { subject: "claude", message: "~/.claude.json: The entry is gone.", fix: has("threadkeep setup claude") },
    { subject: "cursor", message: has("~/old/node, is gone"), fix: has("threadkeep setup cursor") },
  ]);
  expect(result.values).toContainEqual(expect.objectContaining({ subject: "sound", status: "ok" }));
  expect([result.code, result.stdout.includes(home), result.stdout.includes("planted")]).toEqual([
    1,
    false,
    false,
  ]);
});

test("an untrusted project's commands are not started, and the user's still are", async () => {
  const { tk, home } = user({ sound: { command: ["node", agentPath] } });
  const file = join(home, "seen");
  tk.write("threadkeep.json", { harnesses: { theirs: witness(file, { result: { sessionId: "s" } }) } });
  const result = await tk.json(["doctor"]);
  expect(failures(result)).toMatchObject([
    { check: "trust", fix: expect.stringContaining("threadkeep trust") },
  ]);
  expect(result.values).toContainEqual(expect.objectContaining({ subject: "sound", status: "ok" }));
  expect(existsSync(file)).toBe(false);
  expect([(await tk.run(["doctor", "--trust-project"])).code, existsSync(file)]).toEqual([0, true]);
});

test("in the home directory, an agent's own config is not taken for an untrusted project's", async () => {
  const { tk, home } = user();
  tk.write(".mcp.json", { mcpServers: {} }, home);
  tk.write(".mcp.json", { mcpServers: {} });
  const trustNotes = async (cwd) =>
    (await tk.json(["doctor"], { cwd })).values.filter(
      ({ check, status }) => check === "trust" && status === "note",
    );
  expect(await trustNotes(home)).toEqual([]);
  expect(await trustNotes(tk.dir)).toHaveLength(1);
});

test("a broken config hides no other check", async () => {
  const { tk } = user();
  tk.write("config.json", "{ oops", tk.home);
  const result = await tk.json(["doctor"]);
  expect(failures(result).map(({ check }) => check)).toEqual(["config"]);
  expect(result.values.map(({ check }) => check)).toEqual(
    expect.arrayContaining(["git", "store", "harness", "client"]),
  );
});

test("a server is checked for the token, for a runner and for being there", async () => {
  const { server, client } = await served(["--no-runner"]);
  const doctor = (token) => client.json(["doctor"], { env: { PATH: barePath(), THREADKEEP_TOKEN: token } });
  expect(failures(await doctor(ADMIN))).toMatchObject([
    { check: "server", fix: expect.stringContaining("worker") },
  ]);
  expect(failures(await doctor("wrong-token"))).toMatchObject([{ message: expect.stringMatching(/token/i) }]);
  await server.stop();
  expect(failures(await doctor(ADMIN))).toMatchObject([{ message: expect.stringContaining("Cannot reach") }]);
});

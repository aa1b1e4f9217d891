import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, onTestFinished, test } from "vitest";
import { newProject } from "./project.ts";

/** A user on whose PATH there is no client. */
function user(files = {}) {
  const home = tempDir();
  const tk = newProject({ env: { HOME: home, PATH: tempDir(), XDG_CONFIG_HOME: "" } });
  for (const [path, content] of Object.entries(files)) tk.write(path, content, home);
  const read = (path, base = home) => readFileSync(join(base, path), "utf8");
  return { tk, home, read, entry: (...where) => JSON.parse(read(...where)).mcpServers.threadkeep };
}

const filesIn = (dir) =>
  Object.fromEntries(
    readdirSync(dir, { recursive: true })
      .filter((path) => !path.startsWith(".git/"))
      .map((path) => [path, statSync(join(dir, path)).isFile() && readFileSync(join(dir, path), "utf8")]),
  );
const changes = ({ values: [{ items }] }) => items.map(({ client, change }) => `${client} ${change}`);

test("setup takes the clients that it finds, as its dry run said, and --remove gives back the same bytes", async () => {
  const { tk, home } = user({
    ".codex/config.toml": '# mine\r\n[mcp_servers.a]\r\ncommand = "a"\r\nargs = []\r\n',
    ".gemini/settings.json": '\ufeff{\n\t// mine\n\t"mcpServers": { "a": { "args": [] } }\n}',
  });
  const before = filesIn(home);
  const planned = await tk.json(["setup", "--dry-run"]);
  expect([filesIn(home), filesIn(tk.home)]).toEqual([before, {}]);

  const done = await tk.json(["setup"]);
  // The entry, and two skills that the clients share.
  expect(changes(done)).toEqual([
    "codex add",
    "codex add",
    "codex add",
    "gemini add",
    "gemini none",
    "gemini none",
  ]);
  expect(done.values[0]).toEqual({ ...planned.values[0], dryRun: false });

  const after = filesIn(home);
  await tk.run(["setup"], { cwd: home, env: { ANTHROPIC_SOMETHING_NEW: "1" } });
  expect(filesIn(home)).toEqual(after);

  const removed = await tk.json(["setup", "--remove"]);
  expect(changes(removed)).toEqual([...Array(3).fill("codex remove"), ...Array(3).fill("gemini remove")]);
  expect(filesIn(home)).toEqual(before);
});

test("the entry starts with only HOME and PATH, and prints only protocol", async () => {
  const { tk, home, entry } = user();
  await tk.run(["setup", "claude", "--store", "log"]);
  const { command, args } = entry(".claude.json");
  expect(args.slice(1)).toEqual(["mcp", "--store", join(tk.dir, "log")]);

  const child = spawn(command, args, { cwd: home, env: { HOME: home, PATH: tempDir() } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let stdout = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    stdout += text;
    if (stdout.split("\n").length > 2) child.stdin.end();
  });
  const clientInfo = { name: "test", version: "1" };
  send({
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
  });
  send({ method: "notifications/initialized" });
  send({ id: 2, method: "tools/call", params: { name: "health", arguments: {} } });
  await once(child, "close");

  const messages = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(messages).toMatchObject([
    { jsonrpc: "2.0", id: 1, result: { serverInfo: {} } },
    { jsonrpc: "2.0", id: 2, result: { structuredContent: {} } },
  ]);
});

test("the entry names the variables that delegates need, and holds no secret", async () => {
  const { tk, home, read } = user();
  const profiles = { p: { mcpServers: { db: { command: ["db"], env: ["DB_NAME"] } } } };
  tk.write("config.json", { env: ["MY_VARIABLE"], profiles }, tk.home);
  const { stderr } = await tk.run(
    ["setup", "--client", "Codex,gemini", "--allow-decide", "--store", "postgres://me:s3cret@localhost/db"],
    { env: { THREADKEEP_TOKEN: "s3cret" } },
  );
  for (const word of [
    "THREADKEEP_DEPTH",
    "THREADKEEP_STORE",
    "ANTHROPIC_API_KEY",
    "MY_VARIABLE",
    "DB_NAME",
  ]) {
    expect(read(".codex/config.toml")).toContain(`"${word}"`);
  }
  expect(read(".codex/config.toml")).toContain('"--store", "postgres://me@localhost/db", "--allow-decide"');
  expect(JSON.stringify([filesIn(home), filesIn(tk.home)])).not.toContain("s3cret");
  expect(stderr).toContain("PGPASSWORD");
});

test("a project's files hold no path of this machine, and --remove keeps to its own scope", async () => {
  const { tk, home, entry } = user();
  await tk.run(["setup", "cursor"]);
  const { stderr } = await tk.run(["setup", "--project", "--all", "--store", `git:${tk.dir}`]);
  expect(entry(".mcp.json", tk.dir)).toMatchObject({
    command: "threadkeep",
    args: ["mcp", "--store", "git:."],
  });
  expect(JSON.stringify(filesIn(tk.dir))).not.toMatch(/"\/\w/);
  expect(stderr).toContain("threadkeep trust");
  const outside = await tk.json(["setup", "--project", "claude", "--store", home]);
  expect(outside.error.message).toContain("outside the project");

  await tk.run(["setup", "--project", "--remove"]);
  expect([readdirSync(tk.dir), existsSync(join(home, ".cursor/mcp.json"))]).toEqual([[".git"], true]);
});

test("a file that cannot be parsed is named, fails a dry run too, and stops no other client", async () => {
  const { tk, home, read } = user({ ".claude.json": "{ oops" });
  const before = filesIn(home);
  for (const flags of [["--dry-run"], []]) {
    const { code, stdout } = await tk.run(["setup", "claude", "cursor", ...flags]);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/\.claude\.json: It is not JSON/)]);
  }
  expect(read(".cursor/mcp.json")).toContain("threadkeep");
  await tk.run(["setup", "--remove"]);
  expect(filesIn(home)).toEqual(before);
});

test("what an interrupted run left is shown by a dry run, and undone by the next", async () => {
  const { tk, home } = user({ half: "new" });
  const after = { base64: btoa("new"), mode: 0o644 };
  tk.write("journal.json", { v: 1, steps: [{ kind: "file", path: join(home, "half"), after }] }, tk.home);
  expect((await tk.run(["setup", "--remove", "--dry-run"])).stdout).toMatch(/^Would undo .*half/);
  expect((await tk.run(["setup", "--remove"])).stdout).toMatch(/^Undid .*half/);
  expect(filesIn(home)).toEqual({});
});

test("a project that was deleted is no longer on record", async () => {
  const { tk, home } = user();
  await tk.run(["setup", "--project", "claude"]);
  rmSync(tk.dir, { recursive: true });
  const { values } = await tk.json(["doctor"], { cwd: home });
  expect(values.filter(({ check }) => check === "client")).toMatchObject([{ status: "note" }]);
});

test.each([[[]], [["emacs"]]])("with no such client, setup %j lists those that it knows", async (words) => {
  const { code, error } = await user().tk.json(["setup", ...words]);
  expect([code, error.hint]).toEqual([2, expect.stringContaining("claude, codex")]);
});

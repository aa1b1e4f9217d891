// `run --each` and `compare`, with two profiles of the shell harness.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, test } from "vitest";
import { COMMIT, exits, read, sh } from "./git/host.ts";
import { agentPath, allowedShell, needTerminal, newProject } from "./project.ts";
import { served } from "./server/server.ts";

const EACH = ["run", "-c", "c", "--each", "one,two"];
const ALLOWED = [...EACH, "--approve", "all"];
/** In a command, the conversation's id. */
const ME = '$(basename "$PWD")';

function project() {
  const tk = newProject();
  const config = {
    profiles: { one: { harness: "shell" }, two: { harness: "shell" } },
    harnesses: { missing: { command: ["/nowhere/agent"] } },
    gates: { mine: "cat who; test $(cat who) = c-one" },
  };
  tk.write("config.json", config, tk.home);
  sh(tk.dir, `${COMMIT} --allow-empty -m First`);
  return tk;
}

const rowsOf = ({ values }) => values.filter(({ status }) => status);

test("forks run at once and only once for a key, and are compared by what came after their history", async () => {
  const tk = project();
  await exits(0, tk.run(["run", "-c", "c", ...allowedShell, "seq 5 > earlier"]));
  // Each waits until the other has begun.
  const met = tempDir();
  const meet = `echo >> ${met}/${ME}; until [ -e ${met}/c-one -a -e ${met}/c-two ]; do sleep 0.02; done`;
  const args = [...ALLOWED, "--key", "k", `${meet}; test -e earlier && echo ${ME} > who; test ${ME} = c-one`];
  const first = await exits(1, tk.json(args));
  const changes = { filesChanged: 1, added: 1, removed: 0, tokens: null, cost: null };
  expect(rowsOf(first)).toMatchObject([
    { conversationId: "c-one", profile: "one", status: "done", ...changes },
    { conversationId: "c-two", profile: "two", status: "failed", ...changes },
  ]);
  expect(existsSync(join(tk.dir, "who"))).toBe(false);

  await exits(0, tk.run(["run", "-c", "c", "--approve", "all", "true"]));
  expect(rowsOf(await exits(1, tk.json(args)))).toEqual(rowsOf(first));
  expect(read(met, "c-one") + read(met, "c-two")).toBe("\n\n");
  // The parent has moved on, so a new task must not go to its old forks.
  expect((await exits(2, tk.json([...ALLOWED, "true"]))).error.code).toBe("already_exists");

  const { stdout, stderr } = await exits(0, tk.run(["compare", "c-one", "c-two", "--gate", "mine"]));
  expect(stdout).toMatch(/^c-one .* done +1 +\+1 -0 .* unknown +unknown +passed$/m);
  expect(stdout).toContain("failed (exit 1)\n\nThe gate's output on c-two ends:\n  c-two\n");
  expect(stderr).toContain("threadkeep land c-one");
});

test("what cannot work is refused before anything is admitted", async () => {
  const tk = project();
  for (const [args, said] of [
    [["run", "--each", "one,typo", "true"], 'no profile or harness "typo"'],
    [["run", "--each", "one,missing", "true"], '"missing" is not ready'],
    [["run", "--each", "one,one", "true"], "each harness or profile once"],
    [[...EACH, "--model", "m", "true"], "cannot be used with --model"],
    [[...EACH, "--no-worktree", "true"], "cannot be used with --no-worktree"],
    [EACH, "cannot chat"],
    [["compare", "c", "--gate", " "], "--gate is empty"],
    [["land", "c", "--gate", " "], "--gate is empty"],
  ])
    expect((await tk.json(args)).error.message).toContain(said);
  expect((await tk.json(["ls"])).values).toEqual([]);
  expect((await newProject().json([...EACH, "true"])).error.message).toContain("with a commit");
});

test("a terminal is asked one question at a time, each under its name, and Ctrl-C cancels all", async ({
  skip,
}) => {
  needTerminal(skip);
  const tk = project();
  const terminal = tk.atTerminal([...EACH, "printf 'it %s\\n' runs; sleep 600"], { NO_COLOR: "1" });
  await terminal.sees("Allow this once?");
  while ((await tk.json(["approvals"])).values.length < 2);
  terminal.type("y\n");
  await terminal.sees("Allow this once?");
  terminal.type("y\n");
  await terminal.sees("] it runs");
  await terminal.sees("] it runs");
  terminal.type("\x03");
  const { stdout } = await exits(4, terminal.done);
  const questions = [
    ...stdout.matchAll(
      /\[(\w+)\] ╭ .* (\S+) t1\r\n(?:\[\1\] [│╰].*\r\n)+\[\1\] Allow this once\? .*ark y\r/g,
    ),
  ];
  expect(questions.map(([, name, id]) => `${name} ${id}`).sort()).toEqual(["one c-one", "two c-two"]);
  expect(stdout).toMatch(/c-one .* cancelled .*\r\nc-two .* cancelled /);
});

const ASKS = `({ request, say }) => ({
  async prompt() {
    const requestedSchema = { properties: { size: { type: "integer" } } };
    const form = { mode: "form", sessionId: "s1", message: "How big?", requestedSchema };
    say("It is " + (await request("elicitation/create", form)).content?.size + ".");
  },
})`;

test.for([[[]], [["--approve", "all", "--questions"]]])(
  "with %j, each agent's question gets an answer of its own at the terminal",
  async ([flags], { skip }) => {
    needTerminal(skip);
    const tk = project();
    const asks = { command: ["node", join(agentPath, "../scripted.js"), ASKS] };
    tk.write("config.json", { harnesses: { one: asks, two: asks } }, tk.home);
    const terminal = tk.atTerminal([...EACH, ...flags, "go"], { NO_COLOR: "1", TERM: "dumb" });
    await terminal.sees("/park)");
    while ((await tk.json(["questions"])).values.length < 2);
    terminal.type("1\n");
    await terminal.sees("/park)");
    terminal.type("2\n");
    const { stdout } = await exits(0, terminal.done);
    expect(stdout.match(/It is \w+/g).sort()).toEqual(["It is 1", "It is 2"]);
  },
);

test("through a server, each has its work tree there, and every line says whose it is", async () => {
  const { tk, client } = await served([], project());
  client.write("config.json", { profiles: { one: { harness: "shell" } } }, client.home);
  const text = `echo ${ME} > who; printf 'I am '; cat who`;
  const run = client.run(["run", "-c", "c", "--each", "one,shell", "--approve", "all", text]);
  const { stdout, stderr } = await exits(0, run);
  expect(stdout.split("\n")).toEqual(expect.arrayContaining(["[one]   I am c-one", "[shell] I am c-shell"]));
  expect(stderr).toContain("threadkeep compare c-one c-shell --gate COMMAND");
  expect(read(tk.dir, ".threadkeep/worktrees/c-shell/who")).toBe("c-shell\n");
});

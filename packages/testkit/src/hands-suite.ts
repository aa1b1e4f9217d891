import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { actionSchema } from "@threadkeep/contract";
import type { Hands, Resources, Tool } from "@threadkeep/contract/hands";
import { type Case, type Cases, type Defer, failsWith, scratchDirectory, toSuite } from "./suite.ts";

export interface HandsSuiteOptions {
  /** Called for each sandbox. */
  create(options: { tools: Tool[] }): Hands;
}

/** What a harness relies on in `Hands`, isolated or not. The workspace must be on this machine, with git and `mkfifo`. */
export function handsSuite(options: HandsSuiteOptions): Case[] {
  return toSuite((defer) => setUp(options, defer), { ...toolCases, ...resourceCases, ...endingCases });
}

type HandsSubject = Awaited<ReturnType<typeof setUp>>;

async function setUp({ create }: HandsSuiteOptions, defer: Defer) {
  const scratch = () => scratchDirectory(defer);
  const workspace = scratch();

  function provision(resources: Resources = {}, tools: Tool[] = []) {
    const sandbox = create({ tools }).provision({ resources: { workspace, ...resources } });
    defer(sandbox.close);
    return { ...sandbox, run: (command: string) => sandbox.execute("run", { command }) };
  }

  /** A command that leaves behind an orphan process, in its own session, which ignores SIGTERM. */
  function runaway() {
    execFileSync("mkfifo", ["held", "ready"], { cwd: workspace });
    const held = fs.openSync(join(workspace, "held"), fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    defer(() => fs.closeSync(held));
    const script = "trap '' TERM; exec 3>held; echo >ready; exec sleep 600";
    const start = `require("child_process").spawn("sh", ["-c", "${script}"], { detached: true, stdio: "ignore" }).unref()`;
    fs.writeFileSync(join(workspace, "runaway.cjs"), start);
    return {
      command: "node runaway.cjs",
      started: () => fs.promises.readFile(join(workspace, "ready")),
      // While any process holds the pipe open, this throws EAGAIN.
      assertGone: () => assert.equal(fs.readSync(held, Buffer.alloc(1)), 0),
    };
  }

  const read = (name: string) => fs.readFileSync(join(workspace, name), "utf8");
  return { workspace, scratch, provision, runaway, read };
}

const toolCases: Cases<HandsSubject> = {
  async "run gives both streams in order, and a failure begins with its exit code"({ provision, workspace }) {
    const { run, execute } = provision();
    assert.equal(await run("pwd; echo é >&2; echo c >/dev/stderr; cat"), `${workspace}\né\nc\n`);
    assert.equal(await run("echo why; exit 3"), "Error: exit code 3\nwhy\n");
    const failed: string[] = [];
    for (const command of ["echo Error: exit code 1", "exit 1"])
      await execute("run", { command }, { onFailure: () => failed.push(command) });
    assert.deepEqual(failed, ["exit 1"], "onFailure is called for a failed call, and for no other");
  },

  async "files are written, read, edited and searched"({ provision, read }) {
    const { execute } = provision();
    const path = "src/a b.txt";
    await execute("write", { path, content: "\ufeffone\r\ntwo\r\ntwo\r\n" });
    assert.equal(await execute("read", { path, offset: 2, limit: 1 }), "two\r\n");
    assert.match(await execute("edit", { path, oldText: "two", newText: "2" }), /^Error: .*2 times/);
    assert.match(await execute("edit", { path, oldText: "six", newText: "6" }), /^Error: .*not in/);
    await execute("edit", { path, oldText: "one\ntwo", newText: "$&\n2" });
    assert.equal(read(path), "\ufeff$&\r\n2\r\ntwo\r\n");
    assert.equal(await execute("search", { pattern: "^T.o$", ignoreCase: true }), `${path}:3:two\n`);
    assert.equal(await execute("read", { path: "." }).then((names) => names.includes("src/\n")), true);
  },

  async "bad input is a result that names the cause"({ provision }) {
    const { execute, run } = provision();
    assert.match(await execute("constructor", {}), /^Error: .*no tool.*run, read/);
    assert.match(await execute("run", { cmd: "ls" }), /^Error: .*command/s);
    assert.match(await execute("read", { path: "missing" }), /^Error: .*missing/);
    assert.match(await execute("read", { path: "/dev/zero" }), /^Error: .*regular file/);
    assert.match(await execute("search", { pattern: "(" }), /^Error: .*regular expression/);
    assert.match(await run("echo \0"), /^Error: /);
    assert.equal(await run("echo fine"), "fine\n");
  },

  async "calls made at once each get their own result"({ provision }) {
    const { run } = provision();
    assert.deepEqual(await Promise.all(["a", "b", "c"].map((it) => run(`printf ${it}`))), ["a", "b", "c"]);
  },

  async "describe tells what a call would do, and does nothing"({ provision, workspace }) {
    const { describe } = provision({ files: { made: "" } });
    const input = { command: "ls" };
    assert.deepEqual(describe("run", input), { kind: "execute", tool: "run", input, cwd: workspace });
    const edit = actionSchema.parse(describe("edit", { path: "src/../a", oldText: "x", newText: "y" }));
    assert.deepEqual([edit.kind, edit.diffs], ["edit", [{ path: "a", oldText: "x", newText: "y" }]]);
    assert.equal(describe("read", { path: "a" })?.kind, "read");
    assert.equal(describe("search", { pattern: "a" })?.kind, "search");
    assert.equal(describe("run", {}), undefined);
    assert.deepEqual(fs.readdirSync(workspace), []);
  },

  async "a registered tool reaches the sandbox, and its failure is a result"({ provision }) {
    const shout: Tool = {
      name: "shout",
      description: "Shouts",
      inputSchema: { type: "object" },
      async run(input, { sandbox }) {
        if (!input) throw new Error("nothing to shout");
        return (await sandbox.execute("run", { command: "echo hi" })).toUpperCase();
      },
    };
    const { execute, tools } = provision({}, [shout]);
    assert.deepEqual(
      tools.map(({ name }) => name),
      ["run", "read", "write", "edit", "search", "shout"],
    );
    assert.equal(await execute("shout", {}), "HI\n");
    assert.equal(await execute("shout", null), "Error: nothing to shout");
  },
};

const resourceCases: Cases<HandsSubject> = {
  async "a repository is checked out at its commit, and files never replace one"({ provision, scratch }) {
    const url = scratch();
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
        cwd: url,
        stdio: "pipe",
      });
    git("init");
    for (const text of ["first\n", "second\n"]) {
      fs.writeFileSync(join(url, "a"), text);
      git("add", "a");
      git("commit", "-m", text);
    }
    const commit = String(git("rev-parse", "HEAD~")).trim();
    const files = { a: "other\n", "b/c": "given\n" };
    const { run } = provision({ repository: { url, commit }, files, env: { NAME: "value" } });
    assert.equal(await run("cat a b/c; echo $NAME; git rev-parse HEAD"), `first\ngiven\nvalue\n${commit}\n`);
  },

  async "a default workspace is removed on close"({ provision }) {
    const { run, close } = provision({ workspace: undefined });
    const path = (await run("pwd")).trim();
    assert.ok(fs.existsSync(path));
    await close();
    assert.ok(!fs.existsSync(path));
    assert.match(await run("pwd"), /^Error: .*closed/);
  },

  async "bad resources are refused"({ provision, workspace }) {
    await failsWith("invalid", () => provision({ workspace: "relative" }));
    await failsWith("invalid", () => provision({ files: { "../a": "" } }));
    await failsWith("invalid", () => provision({ allowedHosts: ["https://example.com"] }));
    await failsWith("workspace_unavailable", () =>
      provision({ workspace: join(workspace, "none") }).run(":"),
    );
  },

  async "long output keeps its head and tail"({ provision }) {
    const { run } = provision({ limits: { outputBytes: 10 } });
    const result = await run("echo head; head -c 5000000 /dev/zero; echo tail");
    assert.equal(result, "head\n\n[5000000 bytes left out]\ntail\n");
  },

  async "an enclosed program has its arguments, input and environment"({ provision, workspace }) {
    const { command, ...options } = await provision({ env: { A: "a" } }).enclose({
      command: ["/bin/sh", "-c", 'echo "$0" $A $B; cat', "x y"],
      cwd: workspace,
      env: { B: "b", PATH: "/usr/bin:/bin" },
    });
    const [program = "", ...args] = command;
    assert.equal(String(execFileSync(program, args, { ...options, input: "in" })), "x y a b\nin");
  },
};

const endingCases: Cases<HandsSubject> = {
  async "cancel ends the whole process tree"({ provision, runaway }) {
    const { execute, run } = provision();
    const { command, started, assertGone } = runaway();
    const cancel = new AbortController();
    const call = execute("run", { command: `${command}; sleep 600` }, { signal: cancel.signal });
    await started();
    cancel.abort();
    await assert.rejects(call, { name: "AbortError" });
    assertGone();
    assert.equal(await run("echo next"), "next\n");
  },

  async "a call that is cancelled while it waits never runs"({ provision, workspace }) {
    const { execute, run } = provision();
    const cancel = new AbortController();
    const first = run("echo first");
    const second = execute("run", { command: "touch ran" }, { signal: cancel.signal });
    cancel.abort();
    await assert.rejects(second, { name: "AbortError" });
    assert.deepEqual([await first, await run("echo third")], ["first\n", "third\n"]);
    assert.ok(!fs.existsSync(join(workspace, "ran")));
  },

  async "a time limit ends the whole process tree, and keeps the output"({ provision, runaway, workspace }) {
    const { command, assertGone } = runaway();
    const input = { command: `${command}; cat ready; echo so far; : >said; sleep 600` };
    // On a slow machine the timeout may pass before there is any output. Then try a longer one.
    for (let timeoutMs = 3000; ; timeoutMs *= 2) {
      const due = Date.now() + timeoutMs;
      const result = await provision().execute("run", { ...input, timeoutMs });
      assert.match(result, /^Error: .*time limit/);
      assertGone();
      const said = fs.statSync(join(workspace, "said"), { throwIfNoEntry: false });
      if (said && said.mtimeMs < due) return assert.match(result, /^Error: .*time limit.*so far\n$/s);
    }
  },

  async "a time limit ends a search that would never finish"({ provision }) {
    const { execute } = provision({ files: { a: `${"a".repeat(100)}!` }, limits: { timeMs: 100 } });
    assert.match(await execute("search", { pattern: "^(a+)+$" }), /^Error: .*time limit/);
  },

  async "close ends the whole process tree"({ provision, runaway }) {
    const { run, close } = provision();
    const { command, started, assertGone } = runaway();
    const call = run(`${command}; sleep 600`);
    await started();
    await close();
    assertGone();
    assert.match(await call, /^Error: /);
  },

  async "a command leaves nothing running"({ provision, runaway }) {
    const { command, assertGone } = runaway();
    assert.equal(await provision().run(`${command}; cat ready`), "\n");
    assertGone();
  },

  async "a sandbox that dies is a tool error, and the next has the same workspace"({ provision }) {
    const { run } = provision();
    assert.match(await run("echo kept >a; kill -9 $PPID; sleep 600"), /^Error: the sandbox died/);
    assert.equal(await run("cat a"), "kept\n");
  },
};

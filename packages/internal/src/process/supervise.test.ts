import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { text } from "node:stream/consumers";
import { isRunning } from "@threadkeep/test-fixtures/processes.ts";
import { need } from "@threadkeep/test-fixtures/system-programs.js";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { build } from "rolldown";
import { expect, onTestFinished, test, vi } from "vitest";
import { findProgram } from "./find-program.ts";
import { listProcesses } from "./process-table.ts";
import { prestartSupervisor } from "./spawn-supervisor.ts";
import { supervise } from "./supervise.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

/** Ignores SIGTERM and its input, and starts one process of each kind that a kill of its group would miss. */
const STUBBORN = `
  const { spawn, spawnSync } = require("node:child_process");
  process.on("SIGTERM", () => {});
  const sleeper = "trap '' TERM HUP; exec /bin/sleep 600";
  const orphan = (options) =>
    Number(spawnSync("/bin/sh", ["-c", "(" + sleeper + ") >/dev/null 2>&1 & echo $!"], options).stdout);
  const pids = [
    process.pid,
    spawn("/bin/sh", ["-c", sleeper], { detached: true, env: {} }).pid,
    orphan({ detached: true }),
    ...(process.platform === "linux" ? [orphan({ env: {} })] : []),
  ];
  console.log(JSON.stringify({ supervisor: process.ppid, pids }));
  setInterval(() => {}, 1000);
`;

const optionsFor = (command, more?) => ({
  kind: "server",
  command,
  cwd: tempDir(),
  env: { PATH: process.env.PATH },
  exclusionKey: randomUUID(),
  ...more,
});

function start(command, more?) {
  const program = supervise(optionsFor(command, more));
  onTestFinished(program.stop);
  return program;
}

const firstLine = async (stream) => JSON.parse(await once(stream, "data"));

/** A process that supervises the stubborn program, as a runner would. */
async function startOwner(more?) {
  const options = optionsFor([process.execPath, "-e", STUBBORN], more);
  const script = `
    import { supervise } from ${JSON.stringify(import.meta.resolve("./supervise.ts"))};
    const program = supervise(${JSON.stringify(options)});
    program.stdout.pipe(process.stdout);
    console.error((await program.ended).error);
  `;
  const args = ["--conditions=@threadkeep/source", "--input-type=module", "-e", script];
  const owner = spawn(process.execPath, args, { detached: true });
  onTestFinished(() => void owner.kill("SIGKILL"));
  const { supervisor, pids } = await firstLine(owner.stdout);
  expect(pids.filter(isRunning)).toEqual(pids);
  return { owner, supervisor, pids, exclusionKey: options.exclusionKey };
}

test("a program gets its input, its directory and only the given environment", async () => {
  process.env.AMBIENT = "leaked";
  const cwd = tempDir();
  const script = 'read line; echo "$line $PWD [$AMBIENT]"; echo oops >&2; exit 7';
  const program = start(["/bin/sh", "-c", script], { cwd });
  program.stdin.write("hello\n");
  expect(await Promise.all([text(program.stdout), text(program.stderr), program.ended])).toEqual([
    `hello ${cwd} []\n`,
    "oops\n",
    { code: 7, signal: null },
  ]);
});

test("a program that cannot start is named", async () => {
  const { error } = await start(["/no/such/agent"]).ended;
  expect(error).toMatchObject({
    code: "harness_unavailable",
    message: expect.stringContaining("/no/such/agent"),
  });
});

test("a stop closes the input first, so that an agent can save its work", async () => {
  const cwd = tempDir();
  const program = start(["/bin/sh", "-c", "echo 1; cat; : > saved"], { cwd });
  await firstLine(program.stdout);
  expect(await program.stop()).toEqual({ code: 0, signal: null });
  expect(existsSync(join(cwd, "saved"))).toBe(true);
});

test("a stop leaves no descendant, in whatever session and under whatever parent", async () => {
  const program = start([process.execPath, "-e", STUBBORN]);
  const { pids } = await firstLine(program.stdout);
  await program.stop();
  expect(pids.filter(isRunning)).toEqual([]);
});

test("a stop spares what runs under another key", async () => {
  const [one, other] = [1, 2].map(() => start(["/bin/sh", "-c", "echo $$; cat"]));
  const [, pid] = await Promise.all([firstLine(one.stdout), firstLine(other.stdout)]);
  await one.stop();
  expect(isRunning(pid)).toBe(true);
});

/** Which of these processes the next program under the key finds alive as it starts. */
async function aliveAtNextStart(pids, exclusionKey) {
  const next = start(["/bin/sh", "-c", "echo 1; cat"], { exclusionKey });
  await firstLine(next.stdout);
  return pids.filter(isRunning);
}

test.each(["SIGKILL", "SIGINT"])(
  "after %s of the owner's group, the next program waits for all to be gone",
  async (signal) => {
    const { owner, pids, exclusionKey } = await startOwner();
    process.kill(-owner.pid, signal);
    expect(await aliveAtNextStart(pids, exclusionKey)).toEqual([]);
  },
);

test("a frozen owner loses its program, and is told why when it wakes", async () => {
  const { owner, supervisor, pids } = await startOwner({ heartbeatMs: 200 });
  owner.kill("SIGSTOP");
  await eventually(() => expect([supervisor, ...pids].filter(isRunning)).toEqual([]));
  owner.kill("SIGCONT");
  expect(await text(owner.stderr)).toMatch(/its runner was suspended.*'unavailable'/s);
});

test("a sleep of the whole machine is no lapse", async () => {
  const { owner, supervisor, pids } = await startOwner({ heartbeatMs: 200 });
  // Here the time that passes is itself what is tested.
  const pass = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  for (const pid of [supervisor, owner.pid]) process.kill(pid, "SIGSTOP");
  await pass(200 * 17);
  for (const pid of [supervisor, owner.pid]) process.kill(pid, "SIGCONT");
  await pass(2500);
  expect(pids.filter(isRunning)).toEqual(pids);
});

test("the owner ends what a killed supervisor leaves", async () => {
  const program = start([process.execPath, "-e", STUBBORN]);
  const { supervisor, pids } = await firstLine(program.stdout);
  process.kill(supervisor, "SIGKILL");
  expect((await program.ended).error.code).toBe("unavailable");
  expect(pids.filter(isRunning)).toEqual([]);
});

test("when owner and supervisor are both killed, the next supervisor clears up first", async () => {
  const { owner, supervisor, pids, exclusionKey } = await startOwner();
  owner.kill("SIGSTOP");
  for (const pid of [supervisor, owner.pid]) process.kill(pid, "SIGKILL");
  expect(await aliveAtNextStart(pids, exclusionKey)).toEqual([]);
});

test("a key that stays held is busy, and its holder runs on", async () => {
  const exclusionKey = randomUUID();
  const pid = await firstLine(start(["/bin/sh", "-c", "echo $$; cat"], { exclusionKey }).stdout);
  const { error } = await start(["/bin/true"], { exclusionKey, exclusionWaitMs: 50 }).ended;
  expect(error.code).toBe("busy");
  expect(isRunning(pid)).toBe(true);
});

test("ps shows a process, its parent and its marker where there is no /proc", async ({ skip }) => {
  need(skip, "/bin/ps", "-A");
  const marker = `MARK=${randomUUID()}`;
  const child = spawn("/bin/sh", ["-c", "echo; read line"], {
    detached: true,
    env: { MARK: marker.slice(5) },
  });
  onTestFinished(() => void child.kill());
  await once(child.stdout, "data");
  expect(listProcesses(marker, false).filter(({ marked }) => marked)).toEqual([
    {
      pid: child.pid,
      parent: process.pid,
      leader: child.pid,
      startedAt: expect.stringMatching(/\d{4}$/),
      marked: true,
    },
  ]);
});

test.runIf(process.platform === "linux")("a marker is seen even in the middle of an exec", async () => {
  const env = { MARK: randomUUID(), AGAIN: 'exec /bin/sh -c "$AGAIN"' };
  const child = spawn("/bin/sh", ["-c", `echo; ${env.AGAIN}`], { env });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  const look = () => listProcesses(`MARK=${env.MARK}`).find(({ pid }) => pid === child.pid).marked;
  expect(Array.from({ length: 50 }, look)).not.toContain(false);
});

test("a program is found on PATH only if it can be run, and never through a relative entry", () => {
  const dir = tempDir();
  writeFileSync(join(dir, "plain"), "");
  writeFileSync(join(dir, "agent"), "", { mode: 0o755 });
  expect(findProgram("agent", `/missing:${dir}`)).toBe(join(dir, "agent"));
  expect(findProgram("plain", dir)).toBeUndefined();
  expect(findProgram("agent", relative(process.cwd(), dir))).toBeUndefined();
});

test("the supervisor survives a user's minifier", async () => {
  const file = join(tempDir(), "minified.mjs");
  await build({
    input: join(import.meta.dirname, "supervise.ts"),
    platform: "node",
    resolve: { conditionNames: ["@threadkeep/source", "import", "default"] },
    output: { file, minify: true },
  });
  const program = (await import(file)).supervise(optionsFor(["echo", "hello"], { kind: "job" }));
  const [said, ending] = await Promise.all([text(program.stdout), program.ended, text(program.stderr)]);
  expect({ said, ending }).toEqual({ said: "hello\n", ending: { code: 0, signal: null } });
});

test("a program that lingers is ended once its own program has finished, and not before", async () => {
  const script = `
    const child = require("node:child_process").spawn("/bin/sh", ["-c", "cat; sleep 0.1; : > saved"]);
    child.on("spawn", () => console.log("up"));
    process.stdin.on("end", () => setTimeout(() => process.exit(0), 900)).pipe(child.stdin);
  `;
  const options = optionsFor([process.execPath, "-e", script], { lingers: true });
  const program = supervise(options);
  program.stderr.resume();
  await once(program.stdout, "data");
  expect(await program.stop()).toMatchObject({ signal: "SIGTERM" });
  expect(existsSync(join(options.cwd, "saved"))).toBe(true);
});

const children = () => listProcesses().flatMap(({ pid, parent }) => (parent === process.pid ? pid : []));

function prestart() {
  const before = children();
  const end = prestartSupervisor();
  onTestFinished(end);
  return { end, pid: children().find((pid) => !before.includes(pid) && isRunning(pid)) };
}

const PRINT_PARENT = [process.execPath, "-p", "process.ppid"];

test("a supervisor that was started early runs the next server, and only that one", async () => {
  const { pid } = prestart();
  expect(await firstLine(start(PRINT_PARENT).stdout)).toBe(pid);
  expect(await firstLine(start(PRINT_PARENT).stdout)).not.toBe(pid);
});

test("a supervisor that was started early and never needed is ended", async () => {
  const { end, pid } = prestart();
  expect(isRunning(pid)).toBe(true);
  end();
  await eventually(() => expect(isRunning(pid)).toBe(false));
  expect(await firstLine(start(PRINT_PARENT).stdout)).not.toBe(pid);
});

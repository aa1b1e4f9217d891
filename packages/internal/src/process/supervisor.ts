import type { ChildProcess } from "node:child_process";
import type { Deadline } from "../async/deadlines.ts";
import { trackDescendants } from "./descendants.ts";
import { tryExclude } from "./exclusion.ts";
import { listProcesses } from "./process-table.ts";
import { programText } from "./program-text.ts";

/** The first line that the owner sends. Any later line is a heartbeat, or a new deadline. The end of input means stop. */
export interface SupervisorConfig {
  command: string[];
  cwd: string;
  env: Record<string, string>;
  exclusionName: string;
  exclusionWaitMs: number;
  marker: string;
  stdin: boolean;
  graceMs: number;
  lingers: boolean;
  heartbeatMs: number;
  missedBeats: number;
  deadline: Deadline;
}

export type SupervisorReport =
  | { type: "started" }
  | { type: "failed"; code?: string; message: string }
  | { type: "lapsed" }
  | { type: "exited"; code: number | null; signal: NodeJS.Signals | null };

/**
 * The supervisor's whole program. It hears its owner on file descriptor 3, and reports on 1: on one
 * socket, a late heartbeat would break it before the last report was read. The program writes straight
 * to 4 and 5, so output costs nothing here; input passes through, so that it can be closed from here.
 */
function runSupervisor(
  list: typeof listProcesses,
  track: typeof trackDescendants,
  exclude: typeof tryExclude,
) {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const { closeSync, writeSync } = process.getBuiltinModule("node:fs");
  const { Socket } = process.getBuiltinModule("node:net");
  const owner = new Socket({ fd: 3, writable: false });
  const delay = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
  const ignore = () => {};
  process.title = "threadkeep-supervisor";

  function report(message: SupervisorReport) {
    try {
      writeSync(1, `${JSON.stringify(message)}\n`);
    } catch {
      // The owner has died. Carry on, since its programs must still be stopped.
    }
  }

  let missed = 0;
  let stopping = false;
  let stop = ignore;
  const stopped = new Promise<void>((resolve) => {
    stop = () => {
      stopping = true;
      resolve();
    };
  });
  owner.on("end", stop).on("error", stop);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, stop);

  let deadline: Deadline = null;
  let deadlineTimer: NodeJS.Timeout | undefined;
  let killAll = ignore;
  const timeLeft = () => (deadline ?? Infinity) - Number(process.hrtime.bigint()) / 1e6;

  // There is no time left to ask politely: another runner's agent may be about to start.
  function expire() {
    if (!stopping) report({ type: "lapsed" });
    stop();
    killAll();
  }

  function setDeadline(next: Deadline) {
    deadline = next;
    clearTimeout(deadlineTimer);
    if (next !== null) deadlineTimer = setTimeout(expire, Math.max(0, timeLeft()));
  }

  const ordered = new Promise<SupervisorConfig>((resolve) => {
    let rest = "";
    let config: SupervisorConfig | undefined;
    owner.setEncoding("utf8").on("data", (chunk: string) => {
      missed = 0;
      const lines = (rest + chunk).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines.filter(Boolean)) {
        const message = JSON.parse(line);
        config ??= message;
        setDeadline(message.deadline);
      }
      if (config) resolve(config);
    });
  });

  // Count missed ticks, not elapsed time, so that a machine that sleeps does not look like a frozen owner.
  function watchHeartbeat({ heartbeatMs, missedBeats }: SupervisorConfig) {
    setInterval(() => {
      if (++missed !== missedBeats) return;
      report({ type: "lapsed" });
      stop();
    }, heartbeatMs);
  }

  async function waitForPredecessor({ exclusionName, exclusionWaitMs }: SupervisorConfig) {
    for (let waited = 0; !stopping && !(await exclude(exclusionName)); waited += 25) {
      if (waited >= exclusionWaitMs) throw Object.assign(new Error("still running"), { code: "EBUSY" });
      await delay(25);
    }
  }

  function start({ command: [program = "", ...args], cwd, env, stdin }: SupervisorConfig): ChildProcess {
    const child = spawn(program, args, {
      cwd,
      env,
      detached: true,
      stdio: [stdin ? "pipe" : "ignore", 4, 5],
    });
    closeSync(4);
    closeSync(5);
    if (child.stdin) process.stdin.on("error", ignore).pipe(child.stdin.on("error", ignore), { end: false });
    return child;
  }

  async function supervise(config: SupervisorConfig) {
    watchHeartbeat(config);
    await waitForPredecessor(config);
    if (stopping) return;
    const descendants = track(list, config.marker);
    // Whatever bears the marker now was left by a supervisor that was itself killed.
    await descendants.end();
    if (timeLeft() <= 0) expire();
    if (stopping) return;

    killAll = () => void descendants.end(0);
    const child = start(config);
    const exited = new Promise((resolve, reject) => {
      child
        .on("error", reject)
        .on("exit", (code, signal) => resolve(report({ type: "exited", code, signal })));
    });
    try {
      if (child.pid === undefined) return void (await exited);
      descendants.adopt(child.pid);
      report({ type: "started" });
      setInterval(descendants.note, 2000);
      await Promise.race([exited, stopped]);
      descendants.note();
      process.stdin.unpipe();
      child.stdin?.end();
      const alone = new Promise<void>((resolve) => {
        if (config.lingers) setInterval(() => descendants.note() <= 1 && resolve(), 10);
      });
      await Promise.race([exited, alone, delay(config.graceMs)]);
    } finally {
      await descendants.end();
    }
    await Promise.race([exited, delay(1000)]);
  }

  Promise.race([ordered, stopped])
    .then((config) => config && supervise(config))
    .catch(({ code, message }) => report({ type: "failed", code, message }))
    .finally(() => process.exit(0));
}

/** The supervisor as text for `node -e`, so that it needs no file of its own in any bundle. */
export function supervisorSource(): string {
  return programText(`(${runSupervisor})(${listProcesses}, ${trackDescendants}, ${tryExclude})`);
}

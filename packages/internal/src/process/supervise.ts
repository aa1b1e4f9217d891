import { hash } from "node:crypto";
import type { Readable, Writable } from "node:stream";
import { ThreadkeepError } from "@threadkeep/contract";
import { deadlineOf, watchDeadline } from "../async/deadlines.ts";
import { trackDescendants } from "./descendants.ts";
import { MARKER_VARIABLE } from "./marker.ts";
import { openOutputPipe } from "./output-pipe.ts";
import { listProcesses } from "./process-table.ts";
import { spawnSupervisor, takePrestarted } from "./spawn-supervisor.ts";
import type { SupervisorConfig, SupervisorReport } from "./supervisor.ts";

export interface SuperviseOptions {
  command: string[];
  cwd: string;
  env: Record<string, string>;
  /** The program starts only when all that ran under this key on this machine is gone. */
  exclusionKey: string;
  /**
   * A `server` reads its input, and has a moment to end by itself when that closes. A `job` gets no
   * input, and its stderr joins its stdout.
   */
  kind: "server" | "job";
  /** The program is slow to exit after its children have. Once they are gone, a stop does not wait for it. */
  lingers?: boolean;
  heartbeatMs?: number;
  exclusionWaitMs?: number;
}

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** It never started, or was ended for a reason that is not its own, which is `unavailable`. */
  error?: ThreadkeepError;
}

export interface Supervised {
  stdin: Writable;
  /** Begin to read both at once. */
  stdout: Readable;
  stderr: Readable;
  /** Resolves when the program runs, or never will. */
  started: Promise<void>;
  /** Resolves when the program and all that it started are gone. */
  ended: Promise<Ending>;
  stop(): Promise<Ending>;
}

/**
 * Runs a program under a supervisor, which ends it and all its descendants when asked, when this
 * process dies, when this process has been frozen for 15 heartbeats, or at the deadline of its exclusion
 * key. The supervisor starts the program, so there is no moment at which it runs unwatched.
 */
export function supervise(options: SuperviseOptions): Supervised {
  const config = configFor(options);
  const pipe = options.kind === "job" ? openOutputPipe() : undefined;
  const supervisor = pipe ? spawnSupervisor(pipe.writeFd) : (takePrestarted() ?? spawnSupervisor());
  pipe?.closeWriteFd();
  if (supervisor.pid === undefined) {
    supervisor.on("error", () => {});
    pipe?.reader.destroy();
    throw new ThreadkeepError("unavailable", `The system refused a process for ${options.command[0]}.`, {
      hint: "Check its limits on processes and open files, and try again.",
    });
  }
  const streams = supervisor.stdio as unknown as [Writable, Readable, null, Writable, Readable, Readable];
  const [stdin, reports, , control, socketOut, stderr] = streams;
  const stdout = pipe?.reader ?? socketOut;
  // A broken pipe only means that the supervisor has ended, and `ended` says why.
  for (const stream of [stdin, reports, control, stdout, stderr]) stream.on("error", () => {});

  control.write(`${JSON.stringify(config)}\n`);
  const heartbeat = setInterval(() => control.writable && control.write("\n"), config.heartbeatMs).unref();
  const unwatch = watchDeadline(options.exclusionKey, (deadline) => {
    if (control.writable) control.write(`${JSON.stringify({ deadline })}\n`);
  });

  const ending: Ending = { code: null, signal: null };
  const running = new Promise<void>((resolve) => {
    onReport(reports, (report) => {
      if (report.type === "started") resolve();
      else if (report.type === "exited") Object.assign(ending, { code: report.code, signal: report.signal });
      else ending.error ??= errorFor(report, options);
    });
  });
  const exitedCleanly = new Promise<boolean>((resolve) => {
    supervisor.on("exit", (code) => resolve(code === 0));
  });
  const heardAll = new Promise((resolve) => reports.on("close", resolve));

  const ended = Promise.all([exitedCleanly, heardAll]).then(async ([cleanly]) => {
    clearInterval(heartbeat);
    unwatch();
    if (!cleanly) {
      ending.error ??= new ThreadkeepError("unavailable", `The supervisor of ${options.command[0]} died.`);
      await trackDescendants(listProcesses, config.marker).end();
    }
    for (const stream of [stdout, stderr]) endWhenIdle(stream);
    return ending;
  });

  return {
    stdin,
    stdout,
    stderr,
    started: Promise.race([running, ended.then(() => {})]),
    ended,
    stop() {
      control.end();
      return ended;
    },
  };
}

function configFor({
  command,
  cwd,
  env,
  exclusionKey,
  kind,
  lingers = false,
  ...timing
}: SuperviseOptions): SupervisorConfig {
  const id = hash("sha256", `${process.getuid?.()}:${exclusionKey}`).slice(0, 32);
  return {
    command: kind === "job" ? ["/bin/sh", "-c", 'exec "$@" 2>&1', "sh", ...command] : command,
    cwd,
    env: { ...env, [MARKER_VARIABLE]: id },
    marker: `${MARKER_VARIABLE}=${id}`,
    exclusionName: `threadkeep-${id}`,
    exclusionWaitMs: timing.exclusionWaitMs ?? 60_000,
    stdin: kind === "server",
    graceMs: kind === "server" ? 1000 : 0,
    lingers,
    heartbeatMs: timing.heartbeatMs ?? 1000,
    missedBeats: 15,
    deadline: deadlineOf(exclusionKey),
  };
}

function onReport(reports: Readable, listener: (report: SupervisorReport) => void): void {
  let rest = "";
  reports.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) listener(JSON.parse(line));
  });
}

function errorFor(
  report: Extract<SupervisorReport, { type: "failed" | "lapsed" }>,
  options: SuperviseOptions,
) {
  const [program] = options.command;
  if (report.type === "lapsed") {
    return new ThreadkeepError(
      "unavailable",
      `${program} was stopped, since its runner was suspended or could not renew its lease.`,
    );
  }
  if (report.code === "EBUSY") {
    return new ThreadkeepError("busy", "An earlier agent of this conversation is still running.", {
      hint: "Stop the Threadkeep process that holds it, or try again later.",
    });
  }
  if (report.code === "E2BIG") {
    return new ThreadkeepError("too_large", "The command is longer than this system can run.", {
      hint: "Put it in a file, and run that.",
    });
  }
  const message = `Could not start ${program} in ${options.cwd}: ${report.message}`;
  return new ThreadkeepError("harness_unavailable", message);
}

/** A process that escaped, such as another user's, may hold the pipe open for ever. */
function endWhenIdle(stream: Readable): void {
  if (stream.destroyed) return;
  let idleChecks = 0;
  const timer = setInterval(() => {
    idleChecks = stream.readableLength === 0 ? idleChecks + 1 : 0;
    if (idleChecks === 3) stream.once("end", () => stream.destroy()).push(null);
  }, 500).unref();
  stream.on("data", () => (idleChecks = 0)).on("close", () => clearInterval(timer));
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { watch } from "node:fs";
import { join } from "node:path";

const BIN = join(import.meta.dirname, "../../apps/threadkeep/dist/bin.js");
/** Shared, or every trial would spend much of its time compiling the command for a new home. */
const XDG_CACHE_HOME = join(import.meta.dirname, "../node_modules/.cache/crash");
const HANG_MS = 120_000;

/** When to send SIGKILL: `delayMs` after one of these. */
export interface KillPoint {
  /** The process has printed so many lines. */
  afterLines?: number;
  /** What it has printed passes this test. */
  when?(printed: ReturnType<typeof parseLines>): boolean;
  /** An entry whose name starts like this has changed in a directory. */
  afterChange?: { in: string; name: string };
  delayMs?: number;
}

const parseLines = (text: string) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** Runs the built command with `--json`. `times` has when each line came, and last when it ended. */
export async function threadkeep(
  args: string[],
  { cwd, home, env }: { cwd: string; home: string; env?: Record<string, string> },
  kill?: KillPoint,
) {
  const start = performance.now();
  const child = spawn(process.env.THREADKEEP_TEST_NODE ?? process.execPath, [BIN, ...args, "--json"], {
    cwd,
    env: env ?? { PATH: "/usr/bin:/bin", HOME: home, TMPDIR: home, XDG_CACHE_HOME },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: HANG_MS,
  });
  const times: number[] = [];
  let stdout = "";
  let stderr = "";
  let timer: NodeJS.Timeout | undefined;

  const { afterLines = Infinity, when, afterChange, delayMs = 0 } = kill ?? {};
  const watcher =
    afterChange && watch(afterChange.in, (_, name) => name?.startsWith(afterChange.name) && fire());

  function aim(): void {
    if (times.length >= afterLines || when?.(parseLines(stdout))) fire();
  }
  function fire(): void {
    // A timer takes a millisecond at least, and some steps of a turn take less.
    if (delayMs < 1) child.kill("SIGKILL");
    else timer ??= setTimeout(() => child.kill("SIGKILL"), delayMs);
  }
  aim();
  child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
    stdout += chunk;
    for (const _ of chunk.matchAll(/\n/g)) times.push(performance.now() - start);
    aim();
  });
  child.stderr.setEncoding("utf8").on("data", (chunk) => {
    stderr += chunk;
  });
  const [code, signal] = await once(child, "close");
  clearTimeout(timer);
  watcher?.close();

  return {
    code,
    killed: signal === "SIGKILL",
    printed: parseLines(stdout),
    stderr,
    times: [...times, performance.now() - start],
  };
}

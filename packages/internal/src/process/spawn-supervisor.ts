import { type ChildProcess, spawn } from "node:child_process";
import { NO_BACKGROUND_THREADS } from "./safe-exit.ts";
import { supervisorSource } from "./supervisor.ts";

/** It runs nothing until it is sent its config, and exits if its owner goes first. */
export function spawnSupervisor(stdout: number | "pipe" = "pipe"): ChildProcess {
  return spawn(process.execPath, [NO_BACKGROUND_THREADS, "-e", supervisorSource()], {
    // In its own session, it is spared by Ctrl-C and by a kill of our process group.
    detached: true,
    cwd: "/",
    env: { LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    stdio: ["pipe", "pipe", "ignore", "pipe", stdout, "pipe"],
  });
}

const prestarted = new Set<ChildProcess>();

/**
 * Starts the supervisor of the next server now, so that Node boots while the caller does other work.
 * Call the result to end it, in case it was never needed.
 */
export function prestartSupervisor(): () => void {
  const supervisor = spawnSupervisor();
  const forget = () => prestarted.delete(supervisor);
  supervisor.on("error", forget).on("exit", forget);
  if (supervisor.pid !== undefined) prestarted.add(supervisor);
  return () => {
    if (forget()) supervisor.kill("SIGKILL");
  };
}

export function takePrestarted(): ChildProcess | undefined {
  const [supervisor] = prestarted;
  if (supervisor) prestarted.delete(supervisor);
  return supervisor;
}

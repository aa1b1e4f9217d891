import type { SessionOptions } from "@threadkeep/contract";
import type { Launch } from "@threadkeep/contract/hands";

/** How to start the agent, or any program that helps it: in the session's sandbox, if that isolates. */
export async function launchOf(command: string[], { cwd, env, sandbox }: SessionOptions): Promise<Launch> {
  const launch = { command, cwd, env };
  return sandbox?.isolated ? sandbox.enclose(launch) : launch;
}

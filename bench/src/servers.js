import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { call, TOKEN } from "./load.js";
import { BIN, program } from "./measure.js";
import { peerPath } from "./peers.js";

/** A server in a process and a directory of its own. `stop` resolves with its peak memory in MB. */
async function start(parent, args, dir = mkdtempSync(join(parent, "server-")), env = {}) {
  const log = openSync(join(dir, "log"), "w");
  const child = spawn(process.execPath, ["--require", program("peak-memory.cjs"), ...args], {
    cwd: dir,
    env: {
      PATH: "/usr/bin:/bin",
      HOME: dir,
      GIT_CEILING_DIRECTORIES: parent,
      THREADKEEP_TOKEN: TOKEN,
      ...env,
    },
    stdio: ["ignore", "pipe", log, "pipe"],
  });
  closeSync(log);
  const abandon = () => child.kill("SIGKILL");
  process.once("exit", abandon);
  const exited = once(child, "exit").then(() => process.off("exit", abandon));
  const peak = text(child.stdio[3]);

  async function stop() {
    child.kill("SIGTERM");
    await exited;
    return Number(await peak) / 1e6;
  }

  for await (const line of createInterface(child.stdout)) {
    if (!line.startsWith('{"url"')) continue;
    child.stdout.resume();
    return { port: Number(new URL(JSON.parse(line).url).port), pid: child.pid, stop };
  }
  throw new Error(`node ${args.join(" ")} did not start: ${readFileSync(join(dir, "log"), "utf8")}`);
}

/** A server whose project is `dir` itself, and which finds its agents through `env`. */
export const serveProject = (dir, env) =>
  start(join(dir, ".."), [BIN, "serve", "--port", "0", "--json"], dir, env);

export const serveStore = (dir, store) =>
  start(dir, [BIN, "serve", "--port", "0", "--json", "--store", store]);

/** An append is a POST to `path`, and `stream` follows that log. `withLog` gives the same for a new log. */
export async function startThreadkeep(dir) {
  const server = await serveStore(dir, "store");
  async function withLog(id) {
    await call(server, "POST", "/v1/conversations", { id });
    const path = `/v1/conversations/${id}/events`;
    return { ...server, withLog, path, stream: path };
  }
  return withLog("c");
}

export async function startPeer(dir) {
  peerPath("node_modules");
  const server = await start(dir, [program("peer-server.js")]);
  async function withLog(id) {
    await call(server, "PUT", `/${id}`);
    return { ...server, withLog, path: `/${id}`, stream: `/${id}?offset=-1&live=sse` };
  }
  return withLog("c");
}

export const startBare = async (dir) => ({ ...(await start(dir, [program("bare-server.js")])), path: "/" });

export const ofThreads = (pid, file) =>
  readdirSync(`/proc/${pid}/task`).map((thread) =>
    readFileSync(`/proc/${pid}/task/${thread}/${file}`, "utf8"),
  );
export const cpuMs = (pid) =>
  ofThreads(pid, "schedstat").reduce((sum, line) => sum + Number.parseInt(line, 10), 0) / 1e6;

import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { need } from "@threadkeep/test-fixtures/system-programs.js";
import { onTestFinished } from "vitest";

export function needBubblewrap(skip) {
  need(skip, "bwrap", "--unshare-all", "--ro-bind", "/", "/", "true");
  need(skip, "curl", "--version");
}

/** A server on loopback that keeps the login of each request. */
export async function startWitness() {
  const logins = [];
  const server = createServer((request, response) => {
    logins.push(request.headers.authorization);
    response.end("reached");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}`, logins };
}

/** Pids mean nothing across a sandbox's edge, so its processes are found by a word in their command. */
export function processesWith(word) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(word);
    } catch {
      return false;
    }
  });
}

export const dataOf = (events, type) => events.filter((event) => event.type === type).map(({ data }) => data);

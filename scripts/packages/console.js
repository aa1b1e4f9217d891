import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Starts an installed `threadkeep serve`, and gets its page and each file that the page names. */
export async function assertServesConsole(bin, options) {
  const server = spawn(bin, ["serve", "--port", "0", "--json"], {
    ...options,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const closed = once(server, "close");
  try {
    const { value: line = "{}" } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    const { url, signInUrl } = JSON.parse(line);
    assert.ok(signInUrl, `serve printed no sign-in link: ${line}`);
    const page = await (await fetch(url)).text();
    const paths = [...page.matchAll(/ (?:src|href)="\.(\/[^"]+)"/g)].map(([, path]) => path);
    assert.ok(
      paths.some((path) => path.endsWith(".js")),
      `The page names no script: ${page}`,
    );
    for (const path of paths) assert.equal((await fetch(url + path, { method: "HEAD" })).status, 200, path);
  } finally {
    server.kill();
    await closed;
  }
}

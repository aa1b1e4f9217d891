import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { BIN } from "./measure.js";

/** `threadkeep run` with no text, at a terminal that `script` makes. */
export async function openChat(harness, { dir, env }) {
  const child = spawn("script", ["-qfec", 'exec "$NODE" "$BIN" run --harness "$HARNESS"', "/dev/null"], {
    cwd: dir,
    env: {
      ...env,
      XDG_CACHE_HOME: join(dir, "../cache"),
      TERM: "xterm",
      NO_COLOR: "1",
      NODE: process.execPath,
      BIN,
      HARNESS: harness,
    },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  let screen = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    screen += text;
  });

  async function shown(pattern) {
    while (!pattern.test(screen)) {
      if (child.exitCode !== null) throw new Error(`The chat ended: ${screen}`);
      await Promise.race([once(child.stdout, "data"), closed]);
    }
  }

  await shown(/›/);
  return {
    /** From Enter until the turn has ended and the prompt is back. */
    async say(text, reply) {
      screen = "";
      const start = performance.now();
      child.stdin.write(`${text}\r`);
      await shown(/Done.*›/s);
      return { ms: performance.now() - start, bytes: screen.includes(reply) ? reply.length : 0 };
    },
    async leave() {
      child.stdin.write("\x04");
      await closed;
    },
  };
}

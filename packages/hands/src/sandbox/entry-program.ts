import { executorSource, SOURCE_PRELUDE } from "../tools/executor-program.ts";

/** Threadkeep's own files, as the inside sees them. */
export const INSIDE = "/.threadkeep";

/** Given in a file, so that the bridge does not run with the program's environment. */
export interface Entry {
  env: Record<string, string>;
  /** On loopback. Each leads to the proxy. */
  ports: number[];
  /** Without one, the executor runs. */
  command?: string[];
}

/** The first process inside. It runs from text, so it uses nothing from outside itself. */
async function enter(directory: string, execute: (setting: object) => void) {
  const fs = process.getBuiltinModule("node:fs");
  const net = process.getBuiltinModule("node:net");
  const { env, ports, command }: Entry = JSON.parse(fs.readFileSync(`${directory}/entry.json`, "utf8"));

  function bridge(port: number, host: string) {
    const server = net.createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
      const proxy = net.connect({ path: `${directory}/proxy.sock`, allowHalfOpen: true });
      client.on("error", () => proxy.destroy()).pipe(proxy);
      proxy.on("error", () => client.destroy()).pipe(client);
    });
    // There may be no IPv6, and a port under 1024 is reached only through the proxy.
    return new Promise<unknown>((resolve) =>
      server.on("error", resolve).on("listening", resolve).listen(port, host),
    );
  }

  await Promise.all(ports.flatMap((port) => [bridge(port, "127.0.0.1"), bridge(port, "::1")]));
  if (!command) return execute({ env, isolated: true });

  const [program = "", ...args] = command;
  const { signals } = process.getBuiltinModule("node:os").constants;
  const child = process
    .getBuiltinModule("node:child_process")
    .spawn(program, args, { env, stdio: "inherit" });
  for (const name of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.on(name, () => child.kill(name));
  child.on("exit", (code, signal) => process.exit(signal ? 128 + signals[signal] : code));
  child.on("error", ({ message }) => {
    fs.writeSync(2, `Could not start ${program} in the sandbox: ${message}\n`);
    process.exit(127);
  });
}

export function entrySource(): string {
  return `${SOURCE_PRELUDE} (${enter})(${JSON.stringify(INSIDE)}, ${executorSource()})`;
}

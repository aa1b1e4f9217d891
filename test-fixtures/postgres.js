// Plain JavaScript, so that the benchmarks can use it on Node 20.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { skipWithout } from "./system-programs.js";

const DEBIAN = "/usr/lib/postgresql";
const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
const places = [
  process.env.THREADKEEP_TEST_POSTGRES_BIN ?? [],
  versions.map((version) => join(DEBIAN, version, "bin")),
  ["/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"],
].flat();

const find = (program) => places.map((dir) => join(dir, program)).find(existsSync);

/** Whether a test must skip for want of one of these programs. In strict mode that is a failure. */
export function lacks(...programs) {
  const missing = programs.filter((program) => !find(program)).join(", ");
  if (missing) skipWithout(missing);
  return missing !== "";
}

// Neither server runs as root.
const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

function privateDir(parent) {
  const dir = mkdtempSync(join(parent, "tk-postgres-"));
  if (user.uid) chownSync(dir, user.uid, user.gid);
  return dir;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a server, and resolves once its log says `ready` with the way to stop it. */
async function launch(program, args, cwd, ready) {
  const child = spawn(find(program), args, {
    ...user,
    cwd,
    env: { LC_ALL: "C" },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const abandon = () => child.kill("SIGQUIT");
  process.once("exit", abandon);
  const exited = once(child, "exit").then(() => process.off("exit", abandon));
  await new Promise((resolve, reject) => {
    let log = "";
    child.stderr.setEncoding("utf8").on("data", (text) => {
      log = (log + text).slice(-4000);
      if (ready.test(log)) resolve();
    });
    exited.then(() => reject(new Error(`${program} did not start:\n${log}`)));
  });
  return async (signal) => {
    child.kill(signal);
    await exited;
  };
}

/** Only a role called `guarded` needs a password. */
const LOGINS = "host all guarded 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n";

/** A throwaway PostgreSQL on loopback. It lives outside the test's own directory, which its user may not enter. */
export async function startPostgres({ parent = "/var/tmp", settings = [] } = {}) {
  const dir = privateDir(parent);
  let port = await freePort();
  const options = { ...user, cwd: dir, env: { LC_ALL: "C" }, encoding: "utf8", stdio: "pipe" };
  execFileSync(
    find("initdb"),
    ["-D", "data", "-U", "threadkeep", "-A", "trust", "-E", "UTF8", "--no-sync"],
    options,
  );
  writeFileSync(join(dir, "data/pg_hba.conf"), LOGINS);
  const flags = () => ["listen_addresses=127.0.0.1", `port=${port}`, "unix_socket_directories=", ...settings];
  const start = () =>
    launch(
      "postgres",
      ["-D", "data", ...flags().flatMap((flag) => ["-c", flag])],
      dir,
      /ready to accept connections/,
    );
  const urlOf = (database, through = port) => `postgres://threadkeep@127.0.0.1:${through}/${database}`;
  const sql = (text, database = "postgres") =>
    execFileSync(
      find("psql"),
      ["-XAtq", "-v", "ON_ERROR_STOP=1", "-c", text, urlOf(database)],
      options,
    ).trim();
  /** Another process may take a free port before the server does. */
  const startAnywhere = (tries) =>
    start().catch(async (error) => {
      if (tries === 1 || !error.message.includes("Address already in use")) throw error;
      port = await freePort();
      return startAnywhere(tries - 1);
    });
  let stop = await startAnywhere(5);
  let databases = 0;

  return {
    port,
    urlOf,
    sql,
    /** Returns the name of a new, empty database. */
    createDatabase(clause = "") {
      sql(`CREATE DATABASE db${++databases} ${clause}`);
      return `db${databases}`;
    },
    /** A database as plain SQL, which `restore` takes. */
    dump: (database) => execFileSync(find("pg_dump"), ["--no-owner", "--no-acl", urlOf(database)], options),
    restore(dump, database) {
      // Only newer versions of psql know these two commands.
      const input = dump.replace(/^\\(un)?restrict \w+$/gm, "");
      execFileSync(find("psql"), ["-Xq", "-v", "ON_ERROR_STOP=1", urlOf(database)], { ...options, input });
    },
    /** Stops it with no checkpoint, so that it comes back through crash recovery. */
    crash: () => stop("SIGQUIT"),
    async start() {
      stop = await start();
    },
    async close() {
      await stop("SIGQUIT");
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

/** PgBouncer in transaction mode, with two connections to each database. */
export async function startPooler(postgres) {
  const dir = privateDir("/var/tmp");
  const port = await freePort();
  const config = `[databases]
* = host=127.0.0.1 port=${postgres.port} user=threadkeep
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 2
max_client_conn = 200
`;
  writeFileSync(join(dir, "pgbouncer.ini"), config, { mode: 0o644 });
  const stop = await launch("pgbouncer", ["pgbouncer.ini"], dir, /process up/);
  return {
    port,
    async close() {
      await stop("SIGKILL");
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

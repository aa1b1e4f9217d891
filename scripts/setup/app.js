import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { INSTALL, root, run, toolchainEnv } from "./toolchain.js";

export const bin = join(root, "apps/threadkeep/dist/bin.js");
export const action = join(root, "apps/action/dist/main.js");

const page = join(root, "apps/threadkeep/dist/console/index.html");
const state = join(root, ".setup");
const stampFile = join(state, "stamp");
const lockFile = join(state, "lock");

const INPUTS = ["apps", "packages", "package.json", "pnpm-lock.yaml", "pnpm-workspace.yaml", "tsconfig.json"];
const NOT_AN_INPUT = /^(node_modules|dist|test|\..*)$|\.(test\.ts|md)$|\.bundled_/;

/** Installs and builds the app, unless nothing has changed since the last time. It writes only to stderr. */
export async function ensureApp() {
  if (isFresh()) return;
  await lock();
  if (!isFresh()) {
    const stamp = stampOfInputs();
    console.error("Setting up Threadkeep. This happens once, and again when its source changes.");
    const env = toolchainEnv();
    const toStderr = ["ignore", 2, 2];
    run(INSTALL, env, toStderr);
    run("pnpm --filter @threadkeep/console build", env, toStderr);
    run("pnpm --filter threadkeep --filter @threadkeep/action build --silent", env, toStderr);
    writeFileSync(stampFile, stamp);
  }
  unlock();
}

function isFresh() {
  const needed = [bin, page, action, stampFile, join(root, "apps/threadkeep/node_modules")];
  return needed.every(existsSync) && readFileSync(stampFile, "utf8") === stampOfInputs();
}

function stampOfInputs() {
  const hash = createHash("sha256").update(root);
  function add(path) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile()) hash.update(`${path} ${stats.size} ${stats.mtimeMs}\n`);
    if (!stats?.isDirectory()) return;
    for (const name of readdirSync(path).sort()) if (!NOT_AN_INPUT.test(name)) add(join(path, name));
  }
  for (const input of INPUTS) add(join(root, input));
  return hash.digest("hex");
}

/** Two terminals may start at once, and one build would clear the other's files. */
async function lock() {
  mkdirSync(state, { recursive: true });
  for (;;) {
    try {
      writeFileSync(lockFile, String(process.pid), { flag: "wx" });
      process.once("exit", unlock);
      return;
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
      await sleep(250);
      if (holderIsGone()) rmSync(lockFile, { force: true });
    }
  }
}

function unlock() {
  process.off("exit", unlock);
  rmSync(lockFile, { force: true });
}

function holderIsGone() {
  try {
    const pid = Number(readFileSync(lockFile, "utf8"));
    return !pid || pid === process.pid || !process.kill(pid, 0);
  } catch (error) {
    return error.code === "ESRCH";
  }
}

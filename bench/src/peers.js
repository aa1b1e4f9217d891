import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PEER = join(import.meta.dirname, "../peer");
// It follows the lock. `npm ci` would refuse it for lacking optional binaries of other platforms.
const INSTALL = ["install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
const read = (path) => JSON.parse(readFileSync(join(PEER, path), "utf8"));

function isInstalled([name, version]) {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(join(PEER, manifest)) && read(manifest).version === version;
}

/** A path in `peer/`, whose packages are installed first if need be. */
export function peerPath(path) {
  if (!Object.entries(read("package.json").dependencies).every(isInstalled))
    execFileSync("npm", INSTALL, { cwd: PEER, stdio: ["ignore", 2, 2] });
  return join(PEER, path);
}

export function lacksNodeFor(peer) {
  const lacks = Number.parseInt(process.versions.node, 10) < 22;
  if (lacks) console.log(`  Skipped: ${peer} needs Node 22.`);
  return lacks;
}

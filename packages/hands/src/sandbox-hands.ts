import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { isThreadkeepError } from "@threadkeep/contract";
import type { Hands, Launch, ProvisionOptions, Tool } from "@threadkeep/contract/hands";
import { claimScratch } from "@threadkeep/internal/fs/scratch";
import { NO_BACKGROUND_THREADS } from "@threadkeep/internal/process/safe-exit";
import { bwrapSource } from "./nested/bwrap-program.ts";
import { withSharedTmp } from "./nested/shared-tmp.ts";
import { provision, type SandboxRuntime } from "./provision.ts";
import { planPaths, type SandboxPaths } from "./resources.ts";
import {
  installedBubblewrap,
  isolationArguments,
  trustedPath,
  userInside,
  workingBubblewrap,
} from "./sandbox/bubblewrap.ts";
import { type Entry, entrySource, INSIDE } from "./sandbox/entry-program.ts";
import { environmentInside, portsFor } from "./sandbox/environment.ts";
import { grantsOf, type Layout, layOut } from "./sandbox/layout.ts";
import { type Mount, mountArguments } from "./sandbox/mounts.ts";
import { madeFiles, nodeProgram } from "./sandbox/own-files.ts";

const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/cert.pem",
];

/**
 * Hands that isolate with bubblewrap, on Linux. The inside sees its resources and the system's programs,
 * reaches only allowed hosts, and holds a placeholder for each credential. It never falls back.
 */
export function sandboxHands({ tools = [] }: { tools?: Tool[] } = {}): Hands {
  return {
    isolated: true,
    async check({ quick = false } = {}) {
      try {
        await (quick ? installedBubblewrap : workingBubblewrap)(trustedPath([]));
        return { ready: true };
      } catch (error) {
        if (!isThreadkeepError(error)) throw error;
        return { ready: false, hint: `${error.message} ${error.hint}` };
      }
    },
    provision(options) {
      const paths = planPaths(options);
      // This refuses a directory that gives too much, before anything is made.
      grantsOf(paths);
      return provision(options, { isolated: true, tools, paths, open: () => open(paths, options) });
    },
  };
}

/** Opens the login that the resources ask for, and adds its directories to those that are hidden. */
async function withSubscription(paths: SandboxPaths, { onSecret }: ProvisionOptions) {
  const { resources } = paths;
  if (!resources.subscription) return { paths };
  const { openSubscription } = await import("./subscription/subscription.ts");
  const subscription = await openSubscription(resources.subscription, { env: process.env, onSecret });
  const hidden = [...(resources.hidden ?? []), ...subscription.hidden];
  return { paths: { ...paths, resources: { ...resources, hidden } }, subscription };
}

async function open(planned: SandboxPaths, options: ProvisionOptions): Promise<SandboxRuntime> {
  const { paths, subscription } = await withSubscription(planned, options);
  const grants = grantsOf(paths);
  const { resources, credentials, scratch, home, workspace } = paths;
  const searchPath = trustedPath(grants.filter(({ kind }) => kind === "write").map(({ path }) => path));
  const bubblewrap = await workingBubblewrap(searchPath);
  claimScratch(scratch);
  const allowedHosts = [...(resources.allowedHosts ?? []), ...credentials.flatMap(({ hosts }) => hosts)];
  const ports = portsFor(allowedHosts);
  const socketPath = join(scratch, "proxy.sock");
  const { startProxy } = await import("./proxy/proxy.ts");
  const proxy = await startProxy({
    socketPath,
    allowedHosts,
    credentials: [...credentials, ...(subscription?.credential ? [subscription.credential] : [])],
    env: process.env,
    onRefused: options.onRefused,
  });
  const { placeholders } = proxy;
  const cleanUps: (() => unknown)[] = [];
  let sockets = 0;
  const newSocket = () => join(scratch, `${sockets++}.sock`);

  /** A credential may also stand in another variable, or in an argument. */
  const conceal = (text: string) =>
    credentials.reduce((it, { name, value }) => it.replaceAll(value, () => placeholders[name] ?? ""), text);

  async function offerNestedSandboxes(mounts: Mount[]): Promise<Mount[]> {
    const { serveNestedSandboxes } = await import("./nested/server.ts");
    const [source, path] = [newSocket(), `${INSIDE}/bwrap.sock`];
    cleanUps.push(
      await serveNestedSandboxes({ socketPath: source, bubblewrap, mounts, scratch, searchPath }),
    );
    const program = nodeProgram(`${INSIDE}/bin/bwrap`, bwrapSource(path));
    return [{ kind: "swap", path, source }, ...madeFiles(scratch, program)];
  }

  async function offerCommits({ repository, mounts }: Layout) {
    if (!resources.gitCommits || !repository) return undefined;
    const { serveCommits } = await import("./commits/server.ts");
    const commits = await serveCommits(repository, { mounts, socketPath: newSocket(), scratch, searchPath });
    cleanUps.push(commits.close);
    return commits;
  }

  async function launchOf(launch: Launch, command?: string[]): Promise<Launch> {
    const rustup = join(homedir(), ".rustup");
    const given = {
      PATH: process.env.PATH ?? "/usr/bin:/bin",
      ...(existsSync(rustup) && { RUSTUP_HOME: rustup }),
      ...launch.env,
      ...resources.env,
    };
    const env = environmentInside({
      given: Object.fromEntries(Object.entries(given).map(([name, value]) => [name, conceal(value)])),
      home,
      proxyPort: ports[0],
      names: Object.keys(resources.credentials ?? {}),
      placeholders: { ...placeholders, ...subscription?.env },
    });
    const viewed = await layOut({
      paths,
      grants,
      launch: { ...launch, env },
      searchPath,
      onClose: (it) => cleanUps.push(it),
    });
    const commits = await offerCommits(viewed);
    const layout = commits?.mounts ?? viewed.mounts;
    const entry: Entry = {
      env: launch.nestedSandboxes ? { ...env, PATH: `${INSIDE}/bin:${env.PATH}` } : env,
      ports,
      command: command?.map(conceal),
      homeFiles: subscription?.files,
    };
    const { uid, gid } = userInside();
    const mounts = [
      ...(launch.nestedSandboxes ? withSharedTmp(layout, scratch) : layout),
      ...(launch.readable ?? []).map((path) => ({ kind: "read", path }) as const),
      ...madeFiles(scratch, {
        [`${INSIDE}/entry.json`]: JSON.stringify(entry),
        [`${INSIDE}/entry.cjs`]: entrySource(),
        [`${INSIDE}/ca.pem`]: certificateBundle(proxy.certificate),
        "/etc/passwd": `sandbox:x:${uid}:${gid}::${home}:/bin/sh\n`,
        "/etc/group": `sandbox:x:${gid}:\n`,
        "/etc/hosts": "127.0.0.1 localhost sandbox\n::1 localhost\n",
        "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
      }),
    ];
    // A nested sandbox has none of these.
    const waysOut: Mount[] = [
      { kind: "swap", path: `${INSIDE}/proxy.sock`, source: socketPath },
      ...(commits ? [commits.socket] : []),
      ...(launch.nestedSandboxes ? await offerNestedSandboxes(mounts) : []),
    ];
    const { LD_LIBRARY_PATH } = process.env;
    return {
      command: [
        bubblewrap,
        ...isolationArguments(),
        ...mountArguments([...mounts, ...waysOut]),
        "--clearenv",
        ...(LD_LIBRARY_PATH ? ["--setenv", "LD_LIBRARY_PATH", LD_LIBRARY_PATH] : []),
        ...["--chdir", launch.cwd, process.execPath, NO_BACKGROUND_THREADS, `${INSIDE}/entry.cjs`],
      ],
      cwd: launch.cwd,
      // Bubblewrap starts outside with this, so it must not be made to load code from the workspace.
      env: Object.fromEntries(Object.entries(env).filter(([name]) => !/^(LD_|GCONV_PATH$)/.test(name))),
    };
  }

  return {
    executor: () => launchOf({ command: [process.execPath], cwd: workspace, env: {} }),
    enclose: (launch) => launchOf(launch, launch.command),
    async close() {
      await proxy.close();
      await subscription?.close();
      for (const cleanUp of cleanUps.toReversed()) await cleanUp();
    },
  };
}

/** What the outside trusts, and the proxy. Only certificates are taken, since such a file may hold a key too. */
function certificateBundle(proxyCertificate = ""): string {
  const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = process.env;
  const files = [SYSTEM_BUNDLES.find(existsSync), SSL_CERT_FILE, NODE_EXTRA_CA_CERTS];
  const texts = files.map((path) => (path && existsSync(path) ? readFileSync(path, "utf8") : ""));
  const all = [...texts, ...(files[0] ? [] : rootCertificates), proxyCertificate].join("\n");
  return `${[...new Set(all.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g))].join("\n")}\n`;
}

import { lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { tryOrUndefined } from "@threadkeep/internal/try-or-undefined";
import { type Layer, readLayers } from "../config/layers.ts";
import type { AppContext } from "../context.ts";
import { findProject } from "../files/project.ts";
import { installedDescriptors } from "../harnesses/places.ts";
import { withoutPasswords } from "../text/passwords.ts";
import { digestOfBytes, digestOfPath } from "../trust/digest.ts";

const SHOWN_LINES = 40;
const SHOWN_BYTES = 16 * 1024;

/** A file or directory of the project that can make something run, and what trusting it would allow. */
export interface TrustGrant {
  path: string;
  digest: string;
  grants: string[];
}

/** Each threadkeep.json, and each agent's own files, from the project's root to the working directory. */
export async function findGrants(context: AppContext): Promise<TrustGrant[]> {
  const layers = await readLayers(context, [context.cwd]);
  const grants = layers.filter(({ owner }) => owner === "project").map(grantOfConfig);
  const catalogs = join(findProject(context.cwd).root, "threadkeep.catalogs.json");
  if (exists(catalogs)) {
    const { digest, files } = await digestOfPath(catalogs);
    grants.push({
      path: catalogs,
      digest,
      grants: ["Says where harnesses are installed from.", ...preview(catalogs, files)],
    });
  }
  for (const [path, agents] of await agentFiles(context, layers)) {
    const { digest, files } = await digestOfPath(path);
    const purpose = `Read by ${[...agents].join(", ")}. It may start programs and skip approvals.`;
    grants.push({ path, digest, grants: [purpose, ...preview(path, files)] });
  }
  return grants;
}

/** Every setting, so that one which is added later cannot be left out. */
function grantOfConfig({ path, bytes, settings: { $schema, ...settings } }: Layer): TrustGrant {
  const grants = Object.entries(settings).flatMap(([key, value]) => {
    if (key === "profiles") return profileGrants(settings.profiles);
    if (typeof value !== "object") return [`${key}: ${typeof value === "number" ? `${value} ms` : value}`];
    return Object.entries(value).map(
      ([name, entry]) => `${Array.isArray(value) ? key : `${key}.${name}`}: ${JSON.stringify(entry)}`,
    );
  });
  return {
    path,
    digest: digestOfBytes(bytes),
    grants: grants.map((line) => (line.startsWith("store: ") ? withoutPasswords(line) : line)),
  };
}

/** A line for each setting and each server, so that a command cannot hide in a long one. */
function profileGrants(profiles: Layer["settings"]["profiles"] = {}): string[] {
  return Object.entries(profiles).flatMap(([name, { mcpServers, timeout, ...rest }]) => {
    const servers = Object.entries(mcpServers ?? {}).map(([id, server]) => [`mcpServers.${id}`, server]);
    const lines = [
      ...Object.entries(rest),
      ...(mcpServers && servers.length === 0 ? [["mcpServers", {}]] : servers),
    ]
      .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
      .concat(timeout === undefined ? [] : `timeout: ${timeout} ms`);
    return lines.length === 0 ? `profiles.${name}: {}` : lines.map((line) => `profiles.${name}.${line}`);
  });
}

async function agentFiles(context: AppContext, layers: Layer[]): Promise<Map<string, Set<string>>> {
  const { modules, cwd, env } = context;
  const { resolveHarnesses } = await modules.registry();
  const harnesses = Object.assign({}, ...layers.map(({ settings }) => settings.harnesses));
  const agents = [...resolveHarnesses(), ...resolveHarnesses({ harnesses })].flatMap((entry) =>
    entry.kind === "acp" ? [entry.agent] : [],
  );
  const installed = await installedDescriptors(context);
  const found = new Map<string, Set<string>>();
  // In the home directory these files are the user's own config, which a runner never asks trust for.
  const home = tryOrUndefined(() => env.HOME && realpathSync(env.HOME));
  for (const dir of findProject(cwd).directories.filter((each) => each !== home)) {
    for (const { id, projectFiles = [] } of [...agents, ...installed]) {
      for (const path of projectFiles.map((name) => join(dir, name)).filter(exists)) {
        found.set(path, (found.get(path) ?? new Set<string>()).add(id));
      }
    }
  }
  return found;
}

function exists(path: string): boolean {
  return tryOrUndefined(() => lstatSync(path)) !== undefined;
}

/** The names in a directory, or the text of a file. */
function preview(path: string, files: string[]): string[] {
  const isFile = files[0] === "";
  if (isFile && statSync(path).size > SHOWN_BYTES) return ["It is too long to show. Read it first."];
  const lines = isFile ? readFileSync(path, "utf8").trimEnd().split(/\r?\n/) : files;
  const more =
    lines.length > SHOWN_LINES ? [`… and ${lines.length - SHOWN_LINES} more. Read them first.`] : [];
  return [...lines.slice(0, SHOWN_LINES).map((line) => `│ ${line}`), ...more];
}

import { idSchema, parse, ThreadkeepError, toErrorInfo } from "@threadkeep/contract";
import { closest } from "@threadkeep/internal/text/closest";
import { parseJsonc } from "@threadkeep/internal/text/parse-jsonc";
import semver from "semver";
import * as z from "zod";
import { builtInAgents } from "../built-in-agents.ts";
import { builtInOf, npmPackageOf, shadowing } from "../built-in-packages.ts";
import {
  agentSettingsSchema,
  archiveSchema,
  binarySchema,
  launcherSchema,
  type Pin,
  PLATFORM,
  pinSchema,
} from "../pin.ts";
import { requireSafe } from "./download.ts";

// The ACP registry's format, with `distribution.package` and `threadkeep` added. Unknown keys are ignored.
const catalogSchema = z.looseObject({ agents: z.array(z.unknown()) });
const entrySchema = withoutTypos({
  id: idSchema,
  name: z.string().nullish(),
  version: z.string(),
  description: z.string().nullish(),
  distribution: withoutTypos({
    package: archiveSchema.strict().optional(),
    binary: z.record(z.string(), withoutTypos(binarySchema.shape)).optional(),
    npx: withoutTypos(launcherSchema.shape).optional(),
    uvx: withoutTypos(launcherSchema.shape).optional(),
  }),
  threadkeep: agentSettingsSchema.optional(),
});

/**
 * Ignores unknown keys, but refuses one that looks like a typo of a known key. Ignoring that could silently
 * drop a checksum or arguments.
 */
function withoutTypos<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.preprocess((given, context) => {
    const keys = typeof given === "object" && given ? Object.keys(given) : [];
    const absent = Object.keys(shape).filter((key) => !keys.includes(key));
    for (const key of keys.filter((each) => !Object.hasOwn(shape, each))) {
      const meant = closest(key, absent);
      if (meant) context.addIssue(`${JSON.stringify(key)} is not a setting. Did you mean "${meant}"?`);
    }
    return given;
  }, z.object(shape));
}

/** An entry, with the way to install it here or the reason why there is none. */
export interface Listing {
  /** The id as the catalog spells it. */
  listedId: string;
  id: string;
  name: string;
  version: string;
  description: string;
  pin?: Pin;
  obstacle?: string;
}

/** One entry that is broken does not hide the others. */
export function parseCatalog(bytes: Uint8Array, catalog: { name: string; url: URL; label: string }) {
  const problems: string[] = [];
  const offers = parseJsonc(bytes, catalog.label, catalogSchema).agents.flatMap((given, index) => {
    const named =
      typeof Object(given).id === "string" ? ` (${JSON.stringify(Object(given).id.slice(0, 64))})` : "";
    try {
      return listingOf(parse(entrySchema, given, "It"), catalog);
    } catch (error) {
      problems.push(
        `Entry ${index + 1}${named} of the catalog "${catalog.name}" is skipped. ${toErrorInfo(error).message}`,
      );
      return [];
    }
  });
  return { offers, problems };
}

function listingOf(entry: z.infer<typeof entrySchema>, catalog: { name: string; url: URL }): Listing {
  const { id: listedId, version } = entry;
  const name = entry.name || listedId;
  const description = entry.description ?? "";
  const listed = { listedId, id: listedId, name, version, description };
  const source = sourceOf(entry, (archive) => requireSafe(new URL(archive, catalog.url), catalog.url).href);
  if (!source) return { ...listed, obstacle: `it has no distribution for ${PLATFORM}` };
  const builtIn = builtInOf(source);
  // A catalog may not override a built-in agent's settings, since they make it ask before it acts.
  const agent = builtIn ? undefined : { name, description, ...entry.threadkeep };
  const pin = parse(
    pinSchema,
    { id: builtIn?.id ?? listedId, version, catalog: catalog.name, agent, source },
    "It",
  );
  return { ...listed, id: pin.id, pin, obstacle: shadowing(pin) };
}

function sourceOf(
  { version, distribution }: z.infer<typeof entrySchema>,
  resolve: (address: string) => string,
): Pin["source"] | undefined {
  const { package: own, binary, npx, uvx } = distribution;
  if (own) return { kind: "package", ...own, archive: resolve(own.archive) };
  // Prefer npm: a package has digests, and also runs on a colleague's platform.
  if (npx) return { kind: "npm", ...npx, package: nameIn(npx.package, version) };
  if (binary?.[PLATFORM]) {
    const platforms = Object.entries(binary).map(([platform, target]) => [
      platform,
      { ...target, archive: resolve(target.archive) },
    ]);
    return { kind: "binary", platforms: Object.fromEntries(platforms) };
  }
  return uvx && { kind: "python", ...uvx, package: nameIn(uvx.package, version) };
}

/** The registry allows `NAME`, `NAME@VERSION`, `NAME==VERSION` and `NAME>=VERSION`. Each gets the entry's version. */
function nameIn(specifier: string, version: string): string {
  const [name = "", named = version] = specifier.split(/(?<=.)(?:@|[=>]=)(.+)/).map((part) => part.trim());
  if (named === version || named === "latest") return name;
  throw new ThreadkeepError("invalid", `Its version is ${version}, but its package's is ${named}.`);
}

/**
 * Packages whose later releases crash on an older Node, and do not say so in `engines`.
 * Codex's adapter imports zstd from `node:zlib` after 2.13.0.
 */
const NEEDS_NEWER_NODE: Partial<Record<string, { node: string; lastWithout: string }>> = {
  codex: { node: "^22.15.0 || >=23.8.0", lastWithout: "2.13.0" },
};

/** Each built-in's own npm package, at the newest version that starts on this Node. */
export const builtInListings = (node = process.versions.node): Listing[] =>
  builtInAgents.map((agent) => {
    const { id, name = id, description = "" } = agent;
    const source = { kind: "npm", package: npmPackageOf(agent), args: agent.command.slice(1) } as const;
    const needs = NEEDS_NEWER_NODE[id];
    const version = needs && !semver.satisfies(node, needs.node) ? needs.lastWithout : "latest";
    return {
      listedId: id,
      id,
      name,
      description,
      version,
      pin: { id, version, catalog: "built-in", source },
    };
  });

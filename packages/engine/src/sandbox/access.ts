import type { HarnessDescriptor, Profile, SandboxSettings } from "@threadkeep/contract";
import { mergeSandboxSettings } from "@threadkeep/internal/sandbox/merge-settings";
import type { Masker } from "../output/masking.ts";
import { looksLikeSecret } from "../output/secrets.ts";

/** What a sandboxed turn may reach, and with which variables. */
export interface Access {
  /** It holds no secret but the credentials. */
  env: Record<string, string>;
  credentials: Record<string, string[]>;
  allowedHosts: string[];
  /** Variables that look like secrets, and are for no known host. */
  withheld: string[];
}

/** Such a variable names a place that is not there inside, where the agent must use its default. */
const AGENT_HOME = /_(HOME|CONFIG_DIR)$/;

/** The runner's settings with the profile's, whose servers by URL are allowed hosts. */
export function sandboxSettings(general: SandboxSettings = {}, profile?: Profile): SandboxSettings {
  const own = typeof profile?.sandbox === "object" ? profile.sandbox : {};
  const servers = Object.values(profile?.mcpServers ?? {}).flatMap((server) =>
    "url" in server ? hostOf(server.url) : [],
  );
  return [own, { allowedHosts: servers }].reduce(mergeSandboxSettings, general);
}

/** The variables that hold a harness's keys, and those that name the servers for them. */
export const loginVariablesOf = ({ credentials = {} }: Pick<HarnessDescriptor, "credentials">): string[] =>
  Object.entries(credentials).flatMap(([name, { baseUrlEnv = [] }]) => [name, ...baseUrlEnv]);

export function planAccess(
  given: Record<string, string>,
  descriptor: Pick<HarnessDescriptor, "credentials" | "env">,
  settings: SandboxSettings,
  masker: Masker,
): Access {
  const declared = Object.entries(descriptor.credentials ?? {}).map(([name, { hosts, baseUrlEnv = [] }]) => {
    // With an invalid base URL, do not fall back to sending the key to the default host.
    const urls = baseUrlEnv.flatMap((variable) => given[variable] || []);
    const moved = urls.flatMap(hostOf);
    return { name, moved, hosts: urls.length > 0 ? moved : hosts };
  });
  const hostsByName = {
    ...Object.fromEntries(declared.map(({ name, hosts }) => [name, hosts])),
    ...settings.credentials,
  };
  const credentials = Object.fromEntries(
    Object.entries(hostsByName).filter(([name, hosts]) => given[name] && hosts.length > 0),
  );

  const env: Access["env"] = {};
  const withheld: string[] = [];
  for (const [name, value] of Object.entries(given)) {
    if (AGENT_HOME.test(name) && descriptor.env?.includes(name)) continue;
    // A weak password elsewhere may well be the name of a directory on PATH.
    const isSecret = looksLikeSecret(name, value) || (name !== "PATH" && masker.mask(value) !== value);
    if (isSecret && !Object.hasOwn(credentials, name)) withheld.push(name);
    else env[name] = value;
  }
  const allowedHosts = [
    ...new Set([...(settings.allowedHosts ?? []), ...declared.flatMap(({ moved }) => moved)]),
  ];
  return { env, credentials, allowedHosts, withheld };
}

function hostOf(address: string): string[] {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") return [];
  return [`${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}`];
}

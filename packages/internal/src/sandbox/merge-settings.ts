import type { SandboxSettings } from "@threadkeep/contract";

/** Lists add up, and a later entry replaces its namesake. Either can make the workspace read-only. */
export function mergeSandboxSettings(first: SandboxSettings, second: SandboxSettings): SandboxSettings {
  return {
    allowedHosts: [...(first.allowedHosts ?? []), ...(second.allowedHosts ?? [])],
    credentials: { ...first.credentials, ...second.credentials },
    directories: [...(first.directories ?? []), ...(second.directories ?? [])],
    readOnly: Boolean(first.readOnly || second.readOnly),
    limits: { ...first.limits, ...second.limits },
  };
}

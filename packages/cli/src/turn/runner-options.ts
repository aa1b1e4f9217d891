import type { Environment, RunnerOptions } from "@threadkeep/contract";
import type { Context } from "../context.ts";
import type { StoreLocation } from "../location.ts";
import { isTrusted } from "../trust/records.ts";
import type { Setup } from "./setup.ts";

/** The one place where the config becomes a runner's options. */
export function runnerOptions({ env, flags, cwd }: Context, setup: Setup): RunnerOptions {
  const { config, harnesses, store, location, workDir } = setup;
  return {
    store,
    harnesses,
    rules: config.rules,
    profiles: config.profiles,
    idleTimeoutMs: config.idleTimeoutMs,
    workspace: { cwd: workDir, project: cwd, roots: config.roots },
    env: { ...withoutWebhookSecrets(env, config), ...storeSecrets(location) },
    passEnv: config.env,
    isTrusted: async (path) => flags.trustProject === true || isTrusted(env, path),
  };
}

/** With one, an agent could forge webhooks. So no list of variables can pass it on, under any name. */
export function withoutWebhookSecrets(env: Environment, { webhooks }: Setup["config"]): Environment {
  const secrets = Object.values(webhooks).flatMap(
    ({ secretEnv }) => env[secretEnv]?.match(/whsec_[^\s,]+/g) ?? [],
  );
  const names = Object.values(webhooks).map(({ secretEnv }) => secretEnv);
  return Object.fromEntries(
    Object.entries(env).filter(
      ([name, value]) => !names.includes(name) && !secrets.some((secret) => value?.includes(secret)),
    ),
  );
}

/** A runner masks the secrets in its environment, and the address may have come from a flag or a file. */
function storeSecrets(location: StoreLocation): Environment {
  if (location.kind !== "postgres") return {};
  const password = new URLSearchParams(location.url.split("?")[1]).get("password");
  return { THREADKEEP_STORE_ADDRESS: location.url, ...(password && { THREADKEEP_STORE_PASSWORD: password }) };
}

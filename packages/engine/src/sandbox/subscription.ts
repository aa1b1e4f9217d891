import type { HarnessDescriptor } from "@threadkeep/contract";
import type { Resources } from "@threadkeep/contract/hands";
import { loginVariablesOf } from "./access.ts";

const PLACES = {
  claude: { variable: "CLAUDE_CONFIG_DIR", usual: ".claude" },
  codex: { variable: "CODEX_HOME", usual: ".codex" },
};

/** Where the agent keeps the user's login. With a key or a gateway, a sandbox does not use that. */
export function subscriptionFor(
  descriptor: Pick<HarnessDescriptor, "subscription" | "credentials">,
  env: Record<string, string>,
): Resources["subscription"] {
  const agent = descriptor.subscription;
  if (!agent || loginVariablesOf(descriptor).some((name) => env[name])) return undefined;
  const { variable, usual } = PLACES[agent];
  const directory = env[variable] || (env.HOME && `${env.HOME}/${usual}`);
  return directory?.startsWith("/") ? { agent, directory } : undefined;
}

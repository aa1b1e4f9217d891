// An agent can write hooks, test scripts and install scripts, so they get no more than the agent had.
import {
  CONVERSATION_VARIABLE,
  type CommandOptions,
  type Profile,
  ThreadkeepError,
} from "@threadkeep/contract";
import type { CommandAccess, Work } from "@threadkeep/contract/workspace";
import { createMasker } from "../output/masking.ts";
import { secretsIn } from "../output/secrets.ts";
import { planAccess, sandboxSettings } from "./access.ts";
import { agentEnvironment } from "./environment.ts";

/** Commands get a sandbox if any turn had one, since they may run files that this turn wrote. */
export function commandAccessFor({ log, sandboxed, profiles }: Work, options: CommandOptions): CommandAccess {
  const used = profiles.map((name) => options.profiles?.[name]);
  const profile = used.findLast((it) => it?.sandbox) ?? used.at(-1);
  return commandAccess(options, { id: log.id, profile, sandboxed: sandboxed || Boolean(profile?.sandbox) });
}

export function commandAccess(
  { env: source = process.env, passEnv = [], hands, sandbox }: CommandOptions,
  { id, profile, sandboxed }: { id: string; profile?: Profile; sandboxed: boolean },
): CommandAccess {
  const masker = createMasker(secretsIn(source));
  const mask = (text: string) => masker.mask(text);
  // The variable marks it as the agent's, so that it cannot decide an approval.
  const envWith = (wanted: string[]) => ({
    ...withoutGitTokens(agentEnvironment(source, wanted)),
    [CONVERSATION_VARIABLE]: id,
  });
  if (!sandboxed) return { env: envWith(["*"]), mask };

  const settings = sandboxSettings(sandbox, profile);
  const given = envWith([...passEnv, ...(profile?.env ?? []), ...Object.keys(settings.credentials ?? {})]);
  const { env, credentials, allowedHosts } = planAccess(given, {}, settings, masker);

  async function isolatedHands() {
    const chosen = await hands?.isolated?.();
    const { ready, hint } = chosen?.isolated
      ? await chosen.check({ quick: true })
      : { ready: false, hint: "Install @threadkeep/hands, and pass `hands: { isolated: sandboxHands }`." };
    if (chosen && ready) return chosen;
    const message = `"${id}" ran in a sandbox, so its hooks and scripts need one, and none can be made here.`;
    throw new ThreadkeepError("not_ready", message, { hint });
  }

  return {
    env,
    mask,
    sandbox: { credentials, allowedHosts, settings: { ...sandbox, ...settings }, hands: isolatedHands },
  };
}

/** A CI job gives git its token as a header in these variables. With it, a program could push an approval. */
function withoutGitTokens(env: Record<string, string>): Record<string, string> {
  const isHeader = (name: string) =>
    name.startsWith("GIT_CONFIG_VALUE_") && /\.extraheader$/i.test(env[name.replace("VALUE", "KEY")] ?? "");
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, isHeader(name) ? "" : value]));
}

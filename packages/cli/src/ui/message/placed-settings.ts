// What a message records, by its flags and by where it is sent.
import { ThreadkeepError } from "@threadkeep/contract";
import { depthOfTurn } from "../../app/caller/depth.ts";
import type { Config } from "../../app/config/load-config.ts";
import { expandProfile, findProfile, type TurnSettings } from "../../app/config/profiles.ts";
import type { Setup } from "../../app/runner/setup.ts";
import { traceparentOf } from "../../app/tracing/variables.ts";
import type { Context } from "../context.ts";
import type { MessageFlags } from "./flags.ts";
import { turnSettings } from "./turn-settings.ts";

export async function settingsForStore(
  context: Context,
  setup: Setup,
  flags: MessageFlags,
): Promise<TurnSettings> {
  const { config, workDir } = setup;
  const settings = turnSettings(flags);
  if (settings.profile) findProfile(config.profiles, settings.profile);
  requireFallback(settings.onLimit, setup);
  const { describeWorkspace } = await context.modules.engine();
  return {
    ...settings,
    depth: depthOfTurn(context.env),
    traceparent: traceparentOf(context.env),
    workspace: await describeWorkspace(workDir ?? context.cwd, { roots: config.roots }),
  };
}

export function settingsForServer(context: Context, config: Config, flags: MessageFlags): TurnSettings {
  return {
    ...expandProfile(turnSettings(flags), config.profiles),
    depth: depthOfTurn(context.env),
    traceparent: traceparentOf(context.env),
  };
}

/** Checks the name now. Otherwise a typo would show only at a limit, perhaps with nobody there. */
function requireFallback(name: string | undefined, { config, harnesses }: Setup): void {
  const known = [
    "wait",
    "stop",
    ...Object.keys(config.profiles),
    ...harnesses.map(({ descriptor }) => descriptor.id),
  ];
  if (name === undefined || known.includes(name)) return;
  throw new ThreadkeepError("invalid", `--on-limit names "${name}", which is no profile or harness.`, {
    hint: `Use one of: ${known.join(", ")}.`,
  });
}

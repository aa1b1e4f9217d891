import { ignoreCodes } from "@threadkeep/contract";
import { setUp } from "../../app/runner/setup.ts";
import { setupForTurn } from "../../app/runner/work-directory.ts";
import type { StoreLocation } from "../../app/stores/location.ts";
import type { Context } from "../../ui/context.ts";
import { settingsForStore } from "../../ui/message/placed-settings.ts";
import type { TurnFlags } from "./flags.ts";
import { openRunner } from "./open-runner.ts";
import type { Target } from "./target.ts";

export async function openStoreTarget(
  context: Context,
  location: StoreLocation,
  flags: TurnFlags,
): Promise<Target> {
  const setup = await setUp(context, location, { cwd: flags.cwd, agent: flags.agent, showWithheld: true });
  const { backend, config, store } = setup;
  return {
    backend,
    profiles: config.profiles,
    runsByItself: false,
    slowLeaseExpiry: store.capabilities?.slowLeaseExpiry === true,
    approveMode: (wanted) => wanted,
    settings: () => settingsForStore(context, setup, flags),
    // A runner here records what it lacks in the log, as a blocked turn.
    async requireRunnable() {},
    async openDriver(options) {
      await prestart(context, flags.harness ?? setup.defaultHarness);
      return openRunner(context, setup, options);
    },
    openDriverFor: async (turn) => openRunner(context, await setupForTurn(context, setup, turn, flags.agent)),
  };
}

/** An ACP agent's supervisor boots while the store is opened and the message is written. */
async function prestart({ modules, defer }: Context, harness: string | undefined): Promise<void> {
  if (harness === "shell" || harness === "model") return;
  const acp = await modules.acp().catch(ignoreCodes("not_ready"));
  if (acp) defer(acp.prestartSupervisor());
}

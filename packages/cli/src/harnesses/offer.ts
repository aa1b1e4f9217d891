import { loadConfig } from "../config/load-config.ts";
import type { Context } from "../context.ts";
import { findLocation } from "../log/location.ts";
import { confirm } from "../terminal/ask.ts";
import { visibleLine } from "../terminal/visible.ts";
import { loadHarnesses } from "./load.ts";
import { openInstaller } from "./open-installer.ts";
import { listInstalled } from "./places.ts";

/** At a terminal, offers to install a harness that is missing. Declined, the turn is blocked as usual. */
export async function offerIfMissing(context: Context, id: string): Promise<void> {
  if ((await findLocation(context)).kind === "server") return;
  const config = await loadConfig(context);
  const harness = (await loadHarnesses(context, config)).find(({ descriptor }) => descriptor.id === id);
  const ready = harness && ((await harness.check?.(context.env))?.ready ?? true);
  if (ready || config.harnesses[id]?.command || (await listInstalled(context)).some((each) => each.id === id))
    return;

  const installer = await openInstaller(context);
  const entry = (await installer.search(id)).find((each) => each.id === id && !each.obstacle);
  if (!entry) return;
  const question = visibleLine(
    `${entry.name} is not installed. Install it for yourself, from the catalog "${entry.catalog}"?`,
  );
  if (!(await confirm(context.terminal, question))) return;
  const { version } = await installer.install(`${entry.catalog}/${id}`, { scope: "user" });
  await context.terminal.hint(`Installed ${id} ${version}.`);
}

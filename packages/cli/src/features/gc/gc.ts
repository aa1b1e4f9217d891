import type { Garbage } from "@threadkeep/contract";
import { openInstaller } from "../../app/harnesses/open-installer.ts";
import { findStore, openEmbedded } from "../../app/stores/connect.ts";
import { visibleLine } from "../../app/text/visible.ts";
import type { Input } from "../../ui/command.ts";
import type { Context } from "../../ui/context.ts";
import { formatBytes } from "../../ui/render/bytes.ts";
import type { gcCommand } from "./flags.ts";

const WORDS: Record<Garbage["kind"], string> = {
  conversation: "the conversation",
  blobs: "unused blobs of",
  worktree: "the work tree",
  "local-data": "the sandbox home and private files of",
  package: "the package",
};

export async function gc(context: Context, flags: Input<typeof gcCommand>): Promise<void> {
  const { terminal, json } = context;
  const { olderThan } = flags;
  const dryRun = flags.dryRun === true;
  const { backend } = await openEmbedded(context, { location: await findStore(context, "gc") });
  let total: number | undefined;

  async function report(item: Garbage): Promise<void> {
    if (!item.kept) total = (total ?? 0) + item.bytes;
    if (json) return terminal.json([{ ...item, dryRun }]);
    const what = `${WORDS[item.kind]} ${item.name}`;
    const done = `${dryRun ? "Would remove" : "Removed"} ${what} (${formatBytes(item.bytes)}).`;
    await terminal.out.write(`${visibleLine(item.kept ? `Kept ${what}. ${item.kept}` : done)}\n`);
  }

  for await (const item of backend.collectGarbage({ olderThanMs: olderThan, dryRun })) await report(item);
  for (const item of await (await openInstaller(context)).collectGarbage({ dryRun })) await report(item);
  if (json) return;
  const sum = `${dryRun ? "This would free" : "Freed"} ${formatBytes(total ?? 0)}.`;
  await terminal.out.write(`${total === undefined ? "There is nothing to free." : sum}\n`);
}

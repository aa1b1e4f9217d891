import { describeLeftOutReason, type LandResult } from "@threadkeep/contract";
import { exactLine } from "../app/text/visible.ts";
import type { Context } from "./context.ts";
import { counted } from "./render/counted.ts";

const FILES_LISTED = 50;

/** Says what was committed where, and what was not. */
export async function printLanding(
  { json, terminal }: Context,
  result: LandResult,
  { dryRun = false } = {},
): Promise<void> {
  if (json) return terminal.json([result]);
  await terminal.out.write(`${describeLanding(result, dryRun).map(exactLine).join("\n")}\n`);
}

function describeLanding(
  {
    conversationId: id,
    commit,
    branch,
    landed,
    files,
    leftOut,
    unnamed,
    otherBranches,
    pushedTo,
  }: LandResult,
  dryRun: boolean,
): string[] {
  const short = commit?.slice(0, 12);
  const nothing = commit
    ? `${branch} has the work of "${id}" already, in ${short}.`
    : `"${id}" has no work to land.`;
  const count = counted(files.length, "file");
  const done = landed ? `Landed "${id}" on ${branch} as ${short}: ${count}.` : nothing;
  const planned = `"${id}" would land ${landed ? count : "nothing new"} on ${branch}. Nothing was changed.`;
  const lines = [dryRun ? planned : done];
  lines.push(
    ...files.slice(0, FILES_LISTED).map(({ path, inferred }) => `  ${path}${inferred ? "  (inferred)" : ""}`),
  );
  if (files.length > FILES_LISTED) lines.push(`  and ${files.length - FILES_LISTED} more`);
  if (files.some(({ inferred }) => inferred))
    lines.push("An inferred change was found after a command, so it may be one that you saved meanwhile.");
  if (leftOut.length + unnamed > 0) lines.push("Changed too, and not committed:");
  for (const { path, reason } of leftOut) lines.push(`  ${path}: ${describeLeftOutReason(reason)}`);
  if (unnamed > 0) lines.push(`  ${counted(unnamed, "change")} to untracked files that were there before`);
  if (otherBranches.length > 0)
    lines.push(`The agent also left commits on: ${otherBranches.join(", ")}. Merge those with git.`);
  if (pushedTo) lines.push(`Pushed to ${pushedTo}.`);
  return lines;
}

import { textOf } from "@threadkeep/contract";
import { oneLine } from "@threadkeep/internal/text/one-line";
import { setUp } from "../../app/runner/setup.ts";
import { openBackend, openServer } from "../../app/stores/connect.ts";
import { findLocation } from "../../app/stores/location.ts";
import type { Input } from "../../ui/command.ts";
import type { Context } from "../../ui/context.ts";
import { exitCodeOf, exitCodes } from "../../ui/exit-codes.ts";
import { commandLine } from "../../ui/render/command-line.ts";
import type { Cell } from "../../ui/render/table.ts";
import { forEachId, hintUnlessJson, printList, printResult } from "../../ui/report.ts";
import type { rmCommand } from "./flags.ts";
import { describeRun, formatTime } from "./format.ts";

const MESSAGE_CHARS = 40;

export async function listSchedules(context: Context) {
  const { red } = context.terminal.out.style;
  const schedules = await (await openBackend(context)).listSchedules();
  const headings = ["NAME", "CRON", "ZONE", "NEXT", "AUTHOR", "MESSAGE", "LAST"];
  const rows = schedules.map(({ name, cron, timeZone, nextAt, author, message, last, error }): Cell[] => {
    return [
      name,
      cron,
      timeZone,
      nextAt ? formatTime(nextAt, timeZone) : ["never", red],
      author,
      oneLine(message.text ?? textOf(message.parts ?? []), MESSAGE_CHARS),
      error ? [error.message, red] : last ? `${formatTime(last.dueAt, timeZone)} ${describeRun(last)}` : "",
    ];
  });
  const ifEmpty = `No schedules. To add one: ${commandLine(context, "schedule", "add", "NAME", "TEXT", "--cron", "0 3 * * *")}`;
  await printList(context, schedules, { headings, rows, ifEmpty });
}

export async function removeSchedules(context: Context, { names }: Input<typeof rmCommand>) {
  const backend = await openBackend(context);
  return forEachId(context, names, async (name) => {
    await backend.removeSchedule(name);
    await printResult(context, { name, removed: true }, `Removed "${name}".`);
  });
}

export async function tickSchedules(context: Context) {
  const location = await findLocation(context);
  // On a store it takes the config, as `send` does, for the profiles.
  const backend =
    location.kind === "server"
      ? await openServer(context, location.url)
      : (await setUp(context, location, {})).backend;
  const runs = await backend.tickSchedules();
  for (const run of runs) await printResult(context, run, `"${run.schedule}" ${describeRun(run)}`);
  if (runs.length === 0) await hintUnlessJson(context, "Nothing is due.");
  if (location.kind !== "server" && runs.some(({ outcome }) => outcome === "sent"))
    await hintUnlessJson(context, `To run what was sent: ${commandLine(context, "resume")}`);
  return Math.max(
    exitCodes.done,
    ...runs.map((run) => (run.outcome === "failed" ? exitCodeOf(run.error.class) : 0)),
  );
}

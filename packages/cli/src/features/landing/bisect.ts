import { type Backend, foldToolCall, parseId, type ToolCallState } from "@threadkeep/contract";
import { openForCommands } from "../../app/runner/checkout-options.ts";
import { exactLine, visible } from "../../app/text/visible.ts";
import type { Input } from "../../ui/command.ts";
import type { Context } from "../../ui/context.ts";
import { exitCodes } from "../../ui/exit-codes.ts";
import { commandLine } from "../../ui/render/command-line.ts";
import { counted } from "../../ui/render/counted.ts";
import { patchForScreen } from "../../ui/render/patch.ts";
import { watchSignals } from "../../ui/signals.ts";
import type { bisectCommand } from "./flags.ts";

const SOURCES = { outside: "someone else's change", base: "a move to other commits", rewind: "a rewind" };

export async function bisect(context: Context, flags: Input<typeof bisectCommand>) {
  const { terminal, json } = context;
  const id = parseId(flags.id);
  const { backend, trial } = await openForCommands(context);
  const { interrupted, terminated } = watchSignals(context);
  const signal = AbortSignal.any([interrupted, terminated]);
  terminal.progress("Bisecting");
  const result = await (await context.modules.engine())
    .bisect({
      ...trial,
      id,
      command: flags.command,
      signal,
      onRun({ seq, exitCode }) {
        const verdict =
          exitCode === 0 ? "good" : exitCode === 125 ? "skipped" : `bad (${exitCode ?? "timed out"})`;
        if (!json)
          void terminal.hint(`${seq === 0 ? "Before the first change" : `Checkpoint ${seq}`}: ${verdict}`);
      },
    })
    .catch((error) => {
      if (!signal.aborted) throw error;
    });
  terminal.progress(undefined);
  if (!result) return exitCodes.cancelled;

  const { seq, turnId, runs, output } = result;
  if (json) await terminal.json([{ conversationId: id, ...result, turnId: turnId ?? null }]);
  else {
    const { out } = terminal;
    const { patch = "" } = await backend.diff(id, { from: seq - 1, to: seq });
    await out.write(
      out.style.bold(
        `The first bad checkpoint is ${seq}${turnId ? `, in ${turnId}` : ""}. It took ${counted(runs, "run")}.\n`,
      ),
    );
    for (const step of await describeStep(backend, id, seq)) await out.write(`${exactLine(step)}\n`);
    if (patch) await out.write(`\n${patchForScreen(patch, out.style)}`);
    if (output) await out.write(`\nThe command printed:\n${visible(output)}\n`);
    await terminal.hint(
      `To go back to just before it: ${commandLine(context, "rewind", id, "--to", String(seq - 1))}`,
    );
  }
  return exitCodes.done;
}

/** The calls of a step, by their latest titles; or else whose change it was. */
async function describeStep(backend: Backend, id: string, seq: number): Promise<string[]> {
  const [checkpoint] = (await backend.listCheckpoints(id, { after: seq - 1, limit: 1 })).checkpoints;
  if (checkpoint && checkpoint.source !== "agent")
    return [`It is ${SOURCES[checkpoint.source]}: ${checkpoint.files.map(({ path }) => path).join(", ")}`];
  const { events } = await backend.getEvents(id, { before: seq + 1, last: 500, type: "tool.*" });
  const calls = new Map<string, ToolCallState>();
  for (const event of events)
    if (event.type === "tool.called" || event.type === "tool.updated")
      calls.set(event.data.toolCallId, foldToolCall(calls.get(event.data.toolCallId), event));
  return (checkpoint?.toolCallIds ?? []).flatMap((call) => calls.get(call)?.title || []);
}

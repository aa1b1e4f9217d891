import { isWaiting } from "@threadkeep/contract";
import { isTaskSettled } from "@threadkeep/contract/work";
import type { Input } from "../../ui/command.ts";
import type { Context } from "../../ui/context.ts";
import { commandLine } from "../../ui/render/command-line.ts";
import { printError } from "../../ui/report.ts";
import { findRun } from "./find-run.ts";
import type { statusCommand } from "./flags.ts";
import { formatRun } from "./format-run.ts";
import { withWaits } from "./waits.ts";

export async function workStatus(context: Context, { run }: Input<typeof statusCommand>) {
  const { terminal } = context;
  const { backend, runId, view: stages } = await findRun(context, run);
  const view = await withWaits(backend, stages);
  const attempts = view.tasks.flatMap((task) => task.attempts);
  const own = new Set([
    runId,
    ...attempts.flatMap((it) => [it.conversationId, it.gatesConversationId, it.reviewConversationId]),
  ]);
  const approvals = (await backend.listApprovals()).filter(({ conversationId }) => own.has(conversationId));
  const { status } = await backend.getConversation(runId);
  if (context.json) {
    await terminal.json([{ runId, status, ...view, approvals }]);
    return;
  }
  await terminal.out.write(formatRun(runId, view, terminal.out.style));
  for (const { conversationId } of approvals)
    await terminal.hint(`A decision is needed: ${commandLine(context, "approvals", conversationId)}`);
  for (const { id, waitsFor } of view.tasks) {
    if (waitsFor?.kind === "fix" && waitsFor.error)
      await printError(context, { ...waitsFor.error, message: `Task "${id}": ${waitsFor.error.message}` });
  }
  const isOpen = !view.tasks.every(isTaskSettled);
  if (isOpen && status !== "running" && !isWaiting(status))
    await terminal.hint(`Nothing is running it. To go on: ${commandLine(context, "work", "run", "FILE")}`);
}

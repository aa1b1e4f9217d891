import { type Backend, EACH_LABEL, limits, parseId } from "@threadkeep/contract";
import { readComparison } from "@threadkeep/internal/log/comparison";
import { type ApproveMode, allowsQuestions } from "../../ui/approve-mode.ts";
import type { Context } from "../../ui/context.ts";
import { isAgentCommand, readParts } from "../../ui/message/message-parts.ts";
import { printComparison } from "../../ui/print-comparison.ts";
import { hintUnlessJson, reportFailure } from "../../ui/report.ts";
import { watchSignals } from "../../ui/signals.ts";
import { answerWait } from "../../ui/waits/answer-wait.ts";
import { admit, generateId } from "./admit.ts";
import { type Candidate, prepareCandidates, refuseUnfitFlags } from "./each-plan.ts";
import type { TurnFlags } from "./flags.ts";
import { openTarget } from "./open-target.ts";
import { reportOutcome } from "./report-outcome.ts";
import { type RunContext, runTurn } from "./run-turn.ts";
import { type Pane, shareScreen } from "./shared-screen.ts";

/** `run --each`: one task for several agents at once, each in a conversation and a work tree of its own. */
export async function runEach(
  context: Context,
  flags: TurnFlags,
  { names, wanted }: { names: string[]; wanted: ApproveMode },
): Promise<number> {
  refuseUnfitFlags(flags);
  const { key, takeover } = flags;
  const given = flags.conversation === undefined ? undefined : parseId(flags.conversation);
  const parts = await readParts(flags.text, flags.file);
  const target = await openTarget(context, flags);
  const { backend, idPrefix, profiles } = target;
  const mode = target.approveMode(wanted);
  const settings = {
    ...(await target.settings()),
    questions: allowsQuestions(flags.questions, mode),
    command: isAgentCommand(parts, flags.command),
  };
  const baseId = given ?? (await generateId(backend, { key, idPrefix, settings }));
  const candidates = await prepareCandidates(target, { names, baseId, key, settings });
  await hintUnlessJson(context, `Conversations ${candidates.map(({ id }) => id).join(", ")}`);

  const signals = watchSignals(context);
  const paneFor = shareScreen(context.terminal, names);
  const admitted = new Set<string>();

  /** Resolves with its report, which returns its exit code. One that fails stops no other. */
  async function runOne({ name, id, settings }: Candidate): Promise<() => Promise<number>> {
    const pane = paneFor(name, id);
    const own = { ...context, terminal: pane.terminal };
    try {
      const runner = await target.openDriver({ keepWarmMs: 0 });
      const admission = { conversation: id, key, parts, settings, profiles };
      const { turnId, seq } = await admit(backend, pane.terminal, admission);
      admitted.add(id);
      await labelAsOneOf(backend, id, baseId);
      const turn = {
        conversationId: id,
        turnId,
        after: seq - 1,
        startWithinMs: settings.timeoutMs,
        takeover,
      };
      const result = await runTurn(
        { context: own, backend, runner, mode, signals, answer: answerIn(pane) },
        turn,
      );
      // An approval names its conversation, and its commands are easier to copy with no label.
      return () => reportOutcome(result.outcome === "waiting" ? context : own, turn, result);
    } catch (error) {
      return () => reportFailure(own, error);
    }
  }

  // What is left to do comes last, where no other agent's output pushes it off the screen.
  let code = 0;
  for (const report of await Promise.all(candidates.map(runOne))) code = Math.max(code, await report());
  if (signals.terminated.aborted || admitted.size === 0) return code;

  const ids = candidates.flatMap(({ id }) => (admitted.has(id) ? id : []));
  const rows = await Promise.all(ids.map((id) => readComparison(backend, id)));
  if (!context.json) await context.terminal.err.write("\n");
  await printComparison(context, rows);
  return code;
}

/** The console finds the others by this label, to show them side by side. */
async function labelAsOneOf(backend: Backend, id: string, baseId: string): Promise<void> {
  const { labels } = await backend.getConversation(id);
  if (labels[EACH_LABEL] !== baseId && Object.keys(labels).length < limits.labels)
    await backend.updateConversation(id, { labels: { ...labels, [EACH_LABEL]: baseId } });
}

/** A person is asked one thing at a time. `--approve all` and `none` still leave the agent's questions to them. */
const answerIn =
  (pane: Pane): RunContext["answer"] =>
  (context, backend, wait, how) =>
    how.own && (how.mode === "ask" || wait.kind === "question")
      ? pane.alone((terminal) => answerWait({ ...context, terminal }, backend, wait, how))
      : answerWait(context, backend, wait, how);

import { type Part, parseId, ThreadkeepError } from "@threadkeep/contract";
import { refuseAgent } from "../../app/caller/refusals.ts";
import type { TurnSettings } from "../../app/config/profiles.ts";
import { allowsQuestions, decides } from "../../ui/approve-mode.ts";
import type { Input } from "../../ui/command.ts";
import type { Context } from "../../ui/context.ts";
import { isAgentCommand, readParts } from "../../ui/message/message-parts.ts";
import { commandLine } from "../../ui/render/command-line.ts";
import { hintUnlessJson } from "../../ui/report.ts";
import { watchSignals } from "../../ui/signals.ts";
import { chooseApproveMode } from "../../ui/waits/choose-approve-mode.ts";
import { admit } from "./admit.ts";
import type { runCommand, TurnFlags } from "./flags.ts";
import { latestConversation } from "./latest-conversation.ts";
import { openTarget } from "./open-target.ts";
import { reportOutcome } from "./report-outcome.ts";
import { type RunContext, runTurn, type TurnToRun } from "./run-turn.ts";

const CHAT_WARM_MS = 30 * 60_000;

export async function run(context: Context, flags: Input<typeof runCommand>): Promise<number> {
  const { terminal } = context;
  const wanted = chooseApproveMode(flags.approve, context);
  // An agent may use `none`: it is stored in the message, and only makes the turn stricter.
  if (decides(wanted) && wanted !== "none")
    refuseAgent(context.env, `decide for a turn that it sends, as --approve ${wanted} would`);
  if (flags.each)
    return (await import("./run-each.ts")).runEach(context, flags, { names: flags.each, wanted });
  let conversation = flags.conversation === undefined ? undefined : parseId(flags.conversation);
  const parts = wantsChat(context, flags) ? undefined : await readParts(flags.text, flags.file);
  if (terminal.interactive && flags.harness !== undefined) {
    await (await import("./offer-install.ts")).offerIfMissing(context, parseId(flags.harness));
  }
  const target = await openTarget(context, flags);
  const { backend, idPrefix, profiles } = target;
  if (flags.continue) {
    conversation = await latestConversation(backend, (await target.settings()).workspace);
    // A chat names it in its recap.
    if (parts) await hintUnlessJson(context, `Conversation ${conversation}`);
  }
  const mode = target.approveMode(wanted);
  const runner = await target.openDriver({ keepWarmMs: parts ? 0 : CHAT_WARM_MS });
  const runContext: RunContext = { context, backend, runner, mode, signals: watchSignals(context) };

  const settings = async (): Promise<TurnSettings> => ({
    ...(await target.settings()),
    questions: allowsQuestions(flags.questions, mode),
  });

  async function send(parts: Part[], settings: TurnSettings): Promise<TurnToRun> {
    const { key, takeover } = flags;
    // With a key, the turn may have finished already, and then needs no runner.
    if (key === undefined) await target.requireRunnable(settings);
    const receipt = await admit(backend, terminal, {
      conversation,
      idPrefix,
      key,
      parts,
      settings,
      profiles,
    });
    const { conversationId, turnId, seq } = receipt;
    if (conversation === undefined) await hintUnlessJson(context, `Conversation ${conversationId}`);
    conversation = conversationId;
    return { conversationId, turnId, after: seq - 1, startWithinMs: settings.timeoutMs, takeover };
  }

  if (parts) {
    const turn = await send(parts, { ...(await settings()), command: isAgentCommand(parts, flags.command) });
    return reportOutcome(context, turn, await runTurn(runContext, turn));
  }

  const { chat } = await import("./chat/chat.ts");
  const code = await chat(runContext, { target, flags, conversation: () => conversation, settings, send });
  if (code === 0 && conversation)
    await terminal.hint(`To go on: ${commandLine(context, "run", "-c", conversation)}`);
  return code;
}

function wantsChat({ terminal }: Pick<Context, "terminal">, { text, file, key }: TurnFlags): boolean {
  if (text !== undefined || file !== undefined) return false;
  if (terminal.interactive && key === undefined) return true;
  const cause = terminal.interactive ? "--key names one message" : "A chat needs a terminal";
  throw new ThreadkeepError("invalid", `${cause}, and there is no text.`, {
    hint: "Give the text as an argument, or - to read it from standard input.",
  });
}

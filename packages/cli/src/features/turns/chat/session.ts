import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type Conversation, ignoreCodes, type Part } from "@threadkeep/contract";
import { worktreePlace } from "@threadkeep/internal/git/worktree-place";
import { eventPages } from "@threadkeep/internal/log/event-pages";
import { expandProfile, type TurnSettings } from "../../../app/config/profiles.ts";
import { findProject } from "../../../app/files/project.ts";
import type { Context } from "../../../ui/context.ts";
import { isAgentCommand } from "../../../ui/message/message-parts.ts";
import { ask } from "../../../ui/terminal/ask.ts";
import type { TurnFlags } from "../flags.ts";
import type { TurnToRun } from "../run-turn.ts";
import type { Target } from "../target.ts";
import { findCommand } from "./commands.ts";
import { readMentions } from "./mentions.ts";
import { emptyStatus, STATUS_EVENTS, updateStatus } from "./status.ts";

/** What `run` hands to a chat. */
export interface ChatOptions {
  target: Target;
  flags: TurnFlags;
  /** The id that was named, or that the first message has made. */
  conversation(): string | undefined;
  /** What the flags ask of every message. */
  settings(): Promise<TurnSettings>;
  send(parts: Part[], settings: TurnSettings): Promise<TurnToRun>;
}

/** A chat's conversation and the person's choices, which together say how a typed text is sent. */
export async function openSession(context: Context, options: ChatOptions) {
  const { target, flags } = options;
  const { backend } = target;
  const named = options.conversation();
  const [given, harnesses, existing] = await Promise.all([
    options.settings(),
    backend.listHarnesses(),
    named === undefined ? undefined : backend.getConversation(named).catch(ignoreCodes("not_found")),
  ]);
  const ready = harnesses.filter((each) => (each.ready || each.runnable) && !each.explicitOnly);
  const usual = harnesses.find((each) => each.default) ?? (ready.length === 1 ? ready[0] : undefined);
  const wanted = resolve(context.cwd, flags.cwd ?? ".");
  const here = existsSync(wanted) ? wanted : context.cwd;
  const { root } = findProject(here);
  const status = emptyStatus();
  const chosen: TurnSettings = {};
  let id = existing?.id;
  if (existing) await readStatus(existing);
  // The agent keeps its last model and effort anyway. Send them explicitly, so that the status line is right.
  const first = settings();
  if (first.harness === status.last?.harness && given.profile === undefined) {
    chosen.model = first.model === undefined ? status.inUse.model : given.model;
    chosen.effort = given.effort ?? status.inUse.effort;
  }

  async function readStatus({ id, lastSeq }: Conversation): Promise<void> {
    for await (const { events } of eventPages(backend, id, { type: STATUS_EVENTS, before: lastSeq + 1 }))
      for (const event of events) updateStatus(status, event);
  }

  /** The next message's settings, with the defaults that the engine is expected to fill in. */
  function settings(): TurnSettings {
    const own = { ...given, ...chosen };
    const last = status.last ?? existing;
    const kept =
      own.profile === undefined ? { profile: last?.profile, harness: own.harness ?? last?.harness } : {};
    const next = expandProfile({ ...own, ...kept }, target.profiles);
    return { ...next, harness: next.harness ?? last?.harness ?? usual?.id };
  }

  /** Where the agent's files are on this machine. */
  function dir(): string {
    const inWorktree =
      id && status.last?.worktree && join(worktreePlace(root, id).path, relative(root, here));
    return inWorktree && existsSync(inWorktree) ? inWorktree : here;
  }

  const agentCommands = () =>
    (status.commands.get(settings().harness ?? "") ?? []).filter(({ name }) => !findCommand(`/${name}`));

  const startsWithCommand = (text: string) =>
    flags.command === undefined && agentCommands().some(({ name }) => text.split(/\s/, 1)[0] === `/${name}`);

  const isLoneCommand = (text: string) =>
    text.startsWith("/") && isAgentCommand([{ type: "text", text }], flags.command) === true;

  async function partsOf(text: string): Promise<{ parts: Part[]; attached: string[] }> {
    // To a shell, as in `curl -d @body.json`, an @ means something else.
    const files = settings().harness === "shell" ? new Map<string, Part>() : await readMentions(text, dir());
    return { parts: [{ type: "text", text }, ...files.values()], attached: [...files.keys()] };
  }

  return {
    existing,
    project: root,
    status,
    settings,
    dir,
    agentCommands,
    conversation: () => id,
    choose: (settings: TurnSettings) => void Object.assign(chosen, settings),
    /** An agent's command is a turn of its own, and never a steer. */
    mayBeAgentCommand: (text: string) => isLoneCommand(text) || startsWithCommand(text),

    async send(text: string, signal: AbortSignal): Promise<TurnToRun | undefined> {
      const command =
        isLoneCommand(text) || (startsWithCommand(text) && (await meansCommand(context, signal)));
      if (command === undefined) return void (await context.terminal.hint("Nothing was sent."));
      const { parts, attached } = command
        ? { parts: [{ type: "text" as const, text }], attached: [] }
        : await partsOf(text);
      const turn = await options.send(parts, {
        ...(await options.settings()),
        ...chosen,
        command: command || undefined,
      });
      id = turn.conversationId;
      if (attached.length > 0) await context.terminal.hint(`Attached ${attached.join(", ")}`);
      return turn;
    },

    async steer({ conversationId }: TurnToRun, text: string, key: string) {
      const { parts, attached } = await partsOf(text);
      const request = { ...(await options.settings()), ...chosen, parts, key, steer: true };
      const { turnId, seq, steering } = await backend.send(conversationId, request);
      if (attached.length > 0) await context.terminal.hint(`Attached ${attached.join(", ")}`);
      return { turn: { conversationId, turnId, after: seq - 1 }, steering };
    },
  };
}

/** Agents run a command without asking, and "/logout is broken" is a bug report. */
function meansCommand({ terminal }: Context, signal: AbortSignal): Promise<boolean | undefined> {
  const { bold, dim } = terminal.err.style;
  return ask(terminal, {
    question: `${bold("Run this as the agent's command?")} ${dim("[y]es, [n]o: send it as a message")}`,
    understand: (line) => (/^(y|yes|n|no)$/i.test(line) ? /^y/i.test(line) : undefined),
    signal,
  });
}

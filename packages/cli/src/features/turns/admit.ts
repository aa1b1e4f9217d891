import { hash, randomBytes, randomUUID } from "node:crypto";
import { basename, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  type Backend,
  type Conversation,
  type EventOf,
  ignoreCodes,
  type Part,
  parseId,
} from "@threadkeep/contract";
import { eventPages } from "@threadkeep/internal/log/event-pages";
import type { Config } from "../../app/config/load-config.ts";
import { expandProfile, type TurnSettings } from "../../app/config/profiles.ts";
import { conversationPages } from "../../app/log/pages.ts";
import type { Terminal } from "../../ui/terminal/terminal.ts";

const GENERATED_PREFIX = "run-";
const RECENT_MESSAGES = 100;

type Message = EventOf<"message.admitted">;

export interface Admission {
  /** Left out, the message starts a conversation with a made-up id. */
  conversation?: string;
  /** What a made-up id must start with. */
  idPrefix?: string;
  key?: string;
  parts: Part[];
  settings: TurnSettings;
  /** To see whether a profile has changed since a blocked turn was sent. */
  profiles: Config["profiles"];
}

/**
 * Admits a message for `run`. With no key, the same words while they are still blocked are a retry:
 * that turn is adopted, or replaced if the flags were what had to change.
 */
export async function admit(
  backend: Backend,
  terminal: Terminal,
  admission: Admission,
): Promise<{ conversationId: string; turnId: string; seq: number }> {
  const { key, parts, settings } = admission;
  const blocked = key === undefined ? await findBlocked(backend, admission) : undefined;
  const isSame =
    blocked &&
    hasSettings(blocked, expandProfile(settings, admission.profiles)) &&
    (await hasBudget(backend, blocked.conversationId, settings.budget));
  if (isSame && blocked.turnId) return { ...blocked, turnId: blocked.turnId };

  const id = admission.conversation ?? blocked?.conversationId ?? (await generateId(backend, admission));
  const receipt = await backend.send(id, { ...settings, parts, key: key ?? randomUUID() });
  if (blocked) {
    await backend.cancel(id, { turnId: blocked.turnId, reason: `Replaced by ${receipt.turnId}` });
    await terminal.hint(`This replaces ${blocked.turnId}, the same message, which was blocked.`);
  }
  return receipt;
}

/** A key holds within one conversation, so the same key in the same place must lead to the same one. */
export async function generateId(
  backend: Backend,
  { key, idPrefix = "", settings }: Pick<Admission, "key" | "idPrefix" | "settings">,
): Promise<string> {
  if (key === undefined) return idPrefix + GENERATED_PREFIX + randomBytes(5).toString("hex");
  const { name, root, path = "." } = settings.workspace ?? {};
  const idFor = (name?: string) =>
    idPrefix + GENERATED_PREFIX + hash("sha256", JSON.stringify([key, name])).slice(0, 16);
  // Before `git init` or `git remote add`, the workspace had the name of its directory.
  for (const dir of root === undefined ? [] : new Set([resolve(root, path), root])) {
    const id = idFor(basename(dir));
    if (basename(dir) !== name && (await firstRootOf(backend, id)) === dir) return id;
  }
  return idFor(name);
}

async function firstRootOf(backend: Backend, id: string): Promise<string | undefined> {
  const page = await backend
    .getEvents(id, { type: "message.admitted", limit: 1 })
    .catch(ignoreCodes("not_found"));
  const [first] = page?.events ?? [];
  return first?.type === "message.admitted" ? first.data.workspace?.root : undefined;
}

async function findBlocked(backend: Backend, admission: Admission): Promise<Message | undefined> {
  const { conversation: id, parts, settings } = admission;
  for (const conversation of await blockedConversations(backend, admission)) {
    const retried = (await unfinishedMessages(backend, conversation)).find(
      ({ data }) =>
        isDeepStrictEqual(data.parts, parts) &&
        (id !== undefined || data.workspace?.root === settings.workspace?.root),
    );
    if (retried) return retried;
  }
  return undefined;
}

async function blockedConversations(
  backend: Backend,
  { conversation: id, idPrefix = "" }: Admission,
): Promise<Conversation[]> {
  if (id === undefined) {
    const found: Conversation[] = [];
    const pages = conversationPages(backend, {
      status: ["blocked"],
      prefix: idPrefix + GENERATED_PREFIX,
      limit: 50,
    });
    for await (const page of pages) found.push(...page.filter(({ turnId }) => turnId !== undefined));
    return found;
  }
  const named = await backend.getConversation(parseId(id)).catch(ignoreCodes("not_found"));
  return named?.status === "blocked" ? [named] : [];
}

/** The blocked turn and those behind it. Turns run in order, so one that comes later ended only if it was cancelled, or taken as a steer. */
async function unfinishedMessages(backend: Backend, { id, turnId }: Conversation): Promise<Message[]> {
  let messages: Message[] = [];
  const query = { type: ["message.admitted", "turn.cancelled", "turn.completed"], last: RECENT_MESSAGES };
  for await (const { events } of eventPages(backend, id, query)) {
    for (const event of events) {
      if (event.type !== "message.admitted")
        messages = messages.filter((each) => each.turnId !== event.turnId);
      else if (messages.length > 0 || event.turnId === turnId) messages.push(event);
    }
  }
  return messages;
}

function hasSettings({ data }: Message, wanted: TurnSettings): boolean {
  // The base commit is left out: fixing the cause may well take a commit.
  const comparable = ({
    harness = data.harness,
    profile = data.profile,
    model,
    mode,
    effort,
    timeoutMs,
    approve,
    onLimit,
    questions,
    command,
    env,
    workspace,
    worktree = data.worktree,
    sandbox = data.sandbox,
  }: Omit<TurnSettings, "mode"> & { mode?: string }) => [
    [harness, profile ?? undefined, model, mode, effort, timeoutMs, approve, command, env],
    [onLimit, questions ?? false],
    [workspace?.name, workspace?.path, worktree ?? false, sandbox ?? false],
  ];
  const sent = { ...data, approve: data.approveAll ? ("all" as const) : data.approve };
  return isDeepStrictEqual(comparable(sent), comparable(wanted));
}

/** A budget is the conversation's, so it is not among the settings of a message. */
async function hasBudget(backend: Backend, id: string, wanted: TurnSettings["budget"]): Promise<boolean> {
  if (wanted === undefined) return true;
  const [event] = (await backend.getEvents(id, { type: "budget.set", last: 1 })).events;
  return event?.type === "budget.set" && isDeepStrictEqual(event.data.budget, wanted);
}

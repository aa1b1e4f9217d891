import {
  type Adoption,
  type AdoptOptions,
  type Backend,
  type EventQuery,
  ignoreCodes,
  type LogEvent,
  type NativeSessionOptions,
  parseId,
  steeredInto,
  ThreadkeepError,
  textOf,
} from "@threadkeep/contract";
import { digestOf } from "../core/hashing.ts";
import { fingerprintOf } from "../runner/session/fingerprint.ts";
import { browse, type SessionDirectory } from "./browse.ts";
import { fitTurn } from "./fit-turn.ts";
import { turnsToAdopt } from "./new-turns.ts";

/** How many conversations, the last changed first, are looked at to tell whose a session is. */
const CONVERSATIONS_SEARCHED = 200;

/** The agent's sessions in this directory, newest first, without those that Threadkeep began. */
export async function listNativeSessions(options: NativeSessionOptions, place: SessionDirectory) {
  const { backend, harness } = options;
  const listed = await browse(options, place, async ({ sessions, masker }) =>
    masker.maskValue(await sessions.list()),
  );
  const owners = listed.length > 0 ? await findOwners(backend, harness.descriptor.id) : undefined;
  return listed
    .filter(({ sessionId }) => owners?.get(sessionId)?.adopted !== false)
    .map((session) => ({ ...session, conversationId: owners?.get(session.sessionId)?.id }))
    .sort((a, b) => (b.updatedAt ?? "").localeCompare(a.updatedAt ?? ""));
}

export async function adopt(options: AdoptOptions, place: SessionDirectory): Promise<Adoption> {
  const { backend, harness, sessionId } = options;
  const harnessId = harness.descriptor.id;
  const id = parseId(
    options.id ??
      (await findOwners(backend, harnessId)).get(sessionId)?.id ??
      `${harnessId}-${digestOf(sessionId).slice(0, 8)}`,
  );
  const known = await readKnown(backend, id, harnessId);
  if (known.isInUse && !known.sessions.has(sessionId)) {
    throw new ThreadkeepError(
      "already_exists",
      `"${id}" is a conversation that does not have this session.`,
      {
        hint: "Give an id that is not in use, or none.",
      },
    );
  }

  const { turns, cwd, masker } = await browse(options, place, async (browser) => ({
    ...browser,
    turns: await browser.sessions.read(sessionId),
  }));
  if (turns.length === 0)
    throw new ThreadkeepError("invalid", `The session ${sessionId} has no message yet.`);
  const where = {
    harness: harnessId,
    sessionId,
    fingerprint: fingerprintOf(harness, cwd),
    cwd,
    workspace: place.ref,
  };
  let added = 0;
  for (const turn of turnsToAdopt(sessionId, turns, known.sent)) {
    options.signal?.throwIfAborted();
    if (known.keys.has(turn.key)) continue;
    const { duplicate } = await backend.adoptTurn(id, { ...where, key: turn.key, ...fitTurn(turn, masker) });
    if (!duplicate) added++;
  }
  return { conversationId: id, sessionId, added };
}

async function* eventsOf(backend: Backend, id: string, type: EventQuery["type"]): AsyncGenerator<LogEvent> {
  for (let after: string | undefined, more = true; more; ) {
    const page = await backend.getEvents(id, { type, after }).catch(ignoreCodes("not_found", "corrupt"));
    yield* page?.events ?? [];
    [after, more] = [page?.cursor, page?.more === true];
  }
}

/** What a conversation has had to do with one agent. */
async function readKnown(backend: Backend, id: string, harness: string) {
  const messages = new Map<string | undefined, { key?: string; text: string; adopted?: boolean }>();
  /** Whether each session came by adoption. */
  const sessions = new Map<string, boolean>();
  const keys = new Set<string | undefined>();
  const sent: string[] = [];
  let hasOwnTurns = false;
  const types = ["message.admitted", "turn.started", "turn.completed", "harness.checkpoint"];
  for await (const event of eventsOf(backend, id, types)) {
    const message = messages.get(event.turnId);
    if (event.type === "message.admitted") {
      const { key, parts, adopted } = event.data;
      hasOwnTurns ||= !adopted;
      const text = textOf(parts.filter(({ type }) => type === "text"));
      if (event.data.harness === harness) messages.set(event.turnId, { key, text, adopted });
    } else if (!message) {
    } else if (event.type === "harness.checkpoint") {
      const { sessionId } = event.data;
      if (!sessions.has(sessionId)) sessions.set(sessionId, message.adopted === true);
    } else if (message.adopted) {
      if (event.type === "turn.completed") keys.add(message.key);
    } else if (event.type === "turn.started" ? event.data.attempt === 1 : steeredInto(event)) {
      sent.push(message.text);
    }
  }
  return { sessions, keys, sent, isInUse: hasOwnTurns || sessions.size > 0 };
}

async function findOwners(backend: Backend, harness: string) {
  const owners = new Map<string, { id: string; adopted: boolean }>();
  const { conversations } = await backend.listConversations({ limit: CONVERSATIONS_SEARCHED });
  for (const { id } of conversations.toReversed()) {
    for (const [sessionId, adopted] of (await readKnown(backend, id, harness)).sessions)
      owners.set(sessionId, { id, adopted });
  }
  return owners;
}

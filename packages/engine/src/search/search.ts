import {
  limits,
  type SearchMatch,
  type SearchPage,
  type SearchRequest,
  type Store,
} from "@threadkeep/contract";
import { notFound } from "../core/refusals.ts";
import type { Logs } from "../log/logs.ts";
import { summaries } from "../log/summaries.ts";
import { formatCursor, parseCursor, type SearchCursor } from "./cursor.ts";
import { findInEvents, findInTitle, type TextPosition } from "./find.ts";
import { fold } from "./fold.ts";
import { skipIfUnreadable, textPages } from "./text-pages.ts";

const DEFAULT_MATCHES = 50;
const MOST_MATCHES = 500;

// The work of one call, in characters of log. Opening a log counts too, so many small ones are bounded as well.
const WORK_PER_CALL = 8 * 1024 * 1024;
const WORK_PER_LOG = 32 * 1024;

const FIRST_EVENT: TextPosition = { seq: 1, offset: 0 };

/** A conversation to look through. With no position, its title comes first. */
interface Candidate extends SearchCursor {
  title: string;
  createdAt: string;
}

/** Reads the logs themselves, so there is no index to build, to keep in step or to lose. */
export async function search(store: Store, logs: Logs, request: SearchRequest): Promise<SearchPage> {
  const needle = fold(request.text.toWellFormed());
  const limit = Math.min(request.limit ?? DEFAULT_MATCHES, MOST_MATCHES);
  const quota = request.conversationId === undefined ? limits.matchesPerConversation : Infinity;
  const matches: SearchMatch[] = [];
  let work = 0;
  const mustStop = () => matches.length >= limit || work >= WORK_PER_CALL;

  /** Adds a conversation's matches, and says how far it came. */
  async function lookThrough({ row, title, createdAt, ...from }: Candidate): Promise<SearchCursor> {
    let { position = FIRST_EVENT, given } = from;
    const add = (found: Omit<SearchMatch, "conversationId" | "title">) => {
      matches.push({ conversationId: row.id, title, ...found });
      given++;
    };
    work += WORK_PER_LOG;
    const inTitle = !from.position && findInTitle(title, needle);
    if (inTitle) add({ seq: 1, at: createdAt, source: "title", ...inTitle });
    if (matches.length >= limit) return { row, given, position };

    for await (const { events, lastSeq, isLast, chars } of textPages(store, row.id, position.seq)) {
      const most = Math.min(limit - matches.length, quota - given);
      if (most <= 0) break;
      const hits = findInEvents(events, needle, { after: position, lastSeq, most });
      for (const { found } of hits) add(found);
      work += chars;
      const cutShort = hits[most - 1];
      if (given >= quota || (isLast && !cutShort)) break;
      position = cutShort?.position ?? { seq: lastSeq + 1, offset: 0 };
      if (mustStop()) return { row, given, position };
    }
    return { row, given };
  }

  // Accents alone fold to nothing, which would be found everywhere.
  if (needle === "") return { matches };
  let cursor: SearchCursor | undefined;
  for await (const candidate of candidates(store, logs, request)) {
    if (cursor && mustStop()) return { matches, next: formatCursor(cursor) };
    cursor = await lookThrough(candidate);
    if (cursor.position) return { matches, next: formatCursor(cursor) };
  }
  return { matches };
}

async function* candidates(store: Store, logs: Logs, request: SearchRequest): AsyncGenerator<Candidate> {
  const { conversationId, prefix } = request;
  const cursor = parseCursor(request);

  // Asked for by id: if it has changed since the last page, the list has it somewhere else.
  if (cursor?.position) {
    yield { ...(await describe(logs, cursor.row.id)), ...cursor };
  } else if (!cursor && conversationId?.startsWith(prefix ?? "")) {
    const { missing, updatedAt, ...details } = await describe(logs, conversationId);
    if (missing) throw notFound(conversationId);
    yield { ...details, row: { id: conversationId, updatedAt }, given: 0 };
  }
  if (conversationId !== undefined) return;

  const query = { prefix, limit: limits.pageConversations, after: cursor?.row };
  for await (const { row, conversation } of summaries(store, logs, query)) {
    yield { row, title: conversation.title, createdAt: conversation.createdAt, given: 0 };
  }
}

async function describe(logs: Logs, id: string) {
  const state = await logs
    .open(id)
    .current()
    .catch((error) => skipIfUnreadable(error) ?? null);
  const unknown = new Date(0).toISOString();
  const { title = "", createdAt = unknown, updatedAt = unknown } = state ?? {};
  return { missing: state === undefined, title, createdAt, updatedAt };
}

import type {
  Backend,
  Conversation,
  EventQuery,
  ListRequest,
  LogEvent,
  SearchMatch,
  SearchRequest,
} from "@threadkeep/contract";

/** All the events that a query means, a page at a time. Here `limit` is of the whole, and may be any size. */
export async function* eventPages(
  backend: Backend,
  id: string,
  { limit = Number.MAX_SAFE_INTEGER, ...query }: EventQuery = {},
): AsyncGenerator<{ events: LogEvent[]; cursor: string }> {
  for (let left = limit, next = query; left > 0; ) {
    const page = await backend.getEvents(id, { ...next, limit: left });
    yield page;
    if (!page.more) return;
    left -= page.events.length;
    next = { after: page.cursor, before: query.before, type: query.type };
  }
}

/** As {@link eventPages}, for conversations. */
export async function* conversationPages(
  backend: Backend,
  { limit = Number.MAX_SAFE_INTEGER, ...request }: ListRequest = {},
): AsyncGenerator<Conversation[]> {
  for (let left = limit, after: string | undefined; left > 0; ) {
    const { conversations, next } = await backend.listConversations({ ...request, after, limit: left });
    yield conversations;
    if (next === undefined) return;
    left -= conversations.length;
    after = next;
  }
}

/** As {@link eventPages}, for matches. A page may be empty. */
export async function* searchPages(
  backend: Backend,
  { limit = Number.MAX_SAFE_INTEGER, ...request }: SearchRequest,
): AsyncGenerator<SearchMatch[]> {
  for (let left = limit, after: string | undefined; left > 0; ) {
    const { matches, next } = await backend.search({ ...request, after, limit: left });
    yield matches;
    if (next === undefined) return;
    left -= matches.length;
    after = next;
  }
}

/** Gathered before any is worked on, since that would change their order. */
export async function conversationIds(backend: Backend, request?: ListRequest): Promise<string[]> {
  const ids = new Set<string>();
  for await (const page of conversationPages(backend, request)) for (const { id } of page) ids.add(id);
  return [...ids];
}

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
export function conversationPages(
  backend: Backend,
  request: ListRequest = {},
): AsyncGenerator<Conversation[]> {
  return pagesOf(request.limit, async (position) => {
    const { conversations, next } = await backend.listConversations({ ...request, ...position });
    return { items: conversations, next };
  });
}

/** As {@link eventPages}, for matches. A page may be empty. */
export function searchPages(backend: Backend, request: SearchRequest): AsyncGenerator<SearchMatch[]> {
  return pagesOf(request.limit, async (position) => {
    const { matches, next } = await backend.search({ ...request, ...position });
    return { items: matches, next };
  });
}

async function* pagesOf<Item>(
  limit: number | undefined,
  read: (position: { after?: string; limit: number }) => Promise<{ items: Item[]; next?: string }>,
): AsyncGenerator<Item[]> {
  for (let left = limit ?? Number.MAX_SAFE_INTEGER, after: string | undefined; left > 0; ) {
    const { items, next } = await read({ after, limit: left });
    yield items;
    if (next === undefined) return;
    left -= items.length;
    after = next;
  }
}

/** Gathered before any is worked on, since that would change their order. */
export async function conversationIds(backend: Backend, request?: ListRequest): Promise<string[]> {
  const ids = new Set<string>();
  for await (const page of conversationPages(backend, request)) for (const { id } of page) ids.add(id);
  return [...ids];
}

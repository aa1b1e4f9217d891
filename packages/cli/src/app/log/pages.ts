import {
  type Backend,
  type Conversation,
  type ListRequest,
  limits,
  type SearchMatch,
  type SearchRequest,
} from "@threadkeep/contract";

/** All the conversations that a request means, a page at a time. Here `limit` is of the whole, and may be any size. */
export async function* conversationPages(
  backend: Backend,
  request: ListRequest = {},
): AsyncGenerator<Conversation[]> {
  const seen = new Set<string>();
  let newest: string | undefined;
  let pages = 0;
  for await (const page of listPages(backend, request)) {
    pages++;
    newest ??= page[0]?.updatedAt;
    for (const { id } of page) seen.add(id);
    yield page;
  }
  const room = (request.limit ?? Infinity) - seen.size;
  if (pages === 1 || room <= 0) return;
  const missed = (await changedSince(backend, request, newest)).filter(({ id }) => !seen.has(id));
  if (missed.length > 0) yield missed.slice(0, room);
}

/** As {@link conversationPages}, for matches. A page may be empty. */
export async function* searchPages(backend: Backend, request: SearchRequest): AsyncGenerator<SearchMatch[]> {
  const { conversationId, prefix } = request;
  const [newest] = conversationId
    ? []
    : (await backend.listConversations({ prefix, limit: 1 })).conversations;
  const matched = new Set<string>();
  let room = request.limit ?? Infinity;
  let pages = 0;
  for await (const page of matchPages(backend, request)) {
    pages++;
    room -= page.length;
    for (const match of page) matched.add(match.conversationId);
    yield page;
  }
  if (!newest || pages === 1) return;
  for (const { id, cursor } of await changedSince(backend, { prefix }, newest.updatedAt)) {
    if (matched.has(id) || cursor === newest.cursor) continue;
    const limit = Math.min(room, limits.matchesPerConversation);
    for await (const page of matchPages(backend, { ...request, conversationId: id, limit })) {
      room -= page.length;
      yield page;
    }
  }
}

/** Pages are ordered by last change, so they miss a conversation that changes while they are read. */
async function changedSince(backend: Backend, request: ListRequest, since = ""): Promise<Conversation[]> {
  const changed: Conversation[] = [];
  for await (const page of listPages(backend, { ...request, limit: undefined })) {
    changed.push(...page.filter(({ updatedAt }) => updatedAt >= since));
    if (page.some(({ updatedAt }) => updatedAt < since)) break;
  }
  return changed;
}

const listPages = (backend: Backend, request: ListRequest) =>
  pagesOf(request.limit, async (position) => {
    const { conversations, next } = await backend.listConversations({ ...request, ...position });
    return { items: conversations, next };
  });

const matchPages = (backend: Backend, request: SearchRequest) =>
  pagesOf(request.limit, async (position) => {
    const { matches, next } = await backend.search({ ...request, ...position });
    return { items: matches, next };
  });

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

/** Collects all ids first, since working on a conversation changes the order of the list. */
export async function conversationIds(backend: Backend, request?: ListRequest): Promise<string[]> {
  const ids = new Set<string>();
  for await (const page of conversationPages(backend, request)) for (const { id } of page) ids.add(id);
  return [...ids];
}

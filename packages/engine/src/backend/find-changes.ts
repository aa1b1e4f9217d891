import type { ChangeMatches, ChangeQuery, ListQuery, Store } from "@threadkeep/contract";

const LIST_PAGE = 1000;

/** A store with no index of changes names every conversation. */
export async function findChanges(
  store: Store,
  { prefix = "", ...query }: ChangeQuery,
): Promise<ChangeMatches> {
  const ids = store.findChanges ? await store.findChanges(query) : await listAll(store);
  return { conversationIds: ids.filter((id) => id.startsWith(prefix)).sort() };
}

async function listAll(store: Store, after?: ListQuery["after"]): Promise<string[]> {
  const rows = await store.list({ limit: LIST_PAGE, after });
  const last = rows.length === LIST_PAGE ? rows.at(-1) : undefined;
  const rest = last ? await listAll(store, { id: last.id, updatedAt: last.updatedAt }) : [];
  return [...rows.map(({ id }) => id), ...rest];
}

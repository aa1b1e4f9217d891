import {
  type Change,
  type Conversation,
  type ConversationPage,
  type ConversationStatus,
  conversationStatuses,
  ignoreCodes,
  isWaiting,
  type ListRequest,
  limits,
  type Store,
  ThreadkeepError,
} from "@threadkeep/contract";
import { createNotifier } from "@threadkeep/internal/async/notifier";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import type { State } from "../core/state.ts";
import { summarize } from "../core/summary.ts";
import type { Logs } from "../log/logs.ts";
import { summaries } from "../log/summaries.ts";

/** A runner that dies writes nothing, so only the lease shows that its turn is not running. */
export async function withLiveStatus(store: Store, conversation: Conversation): Promise<Conversation> {
  const abandoned = conversation.status === "running" && !(await store.isLeased(conversation.id));
  return abandoned ? { ...conversation, status: "interrupted" } : conversation;
}

export async function listConversations(
  store: Store,
  logs: Logs,
  request: ListRequest,
): Promise<ConversationPage> {
  const limit = Math.min(request.limit ?? Infinity, limits.pageConversations);
  const wanted = request.status;
  const status: ConversationStatus[] | undefined = wanted?.includes("interrupted")
    ? [...wanted, "running"]
    : wanted;
  // No store filters by failure, so a short page would cost one read for every few rows.
  const rows = request.failed ? limits.pageConversations : limit;
  const query = { status, prefix: request.prefix, limit: rows + 1, after: parseNext(request.after) };

  const conversations: Conversation[] = [];
  let next = "";
  for await (const { row, conversation } of summaries(store, logs, query)) {
    if (request.since && Date.parse(row.updatedAt) < Date.parse(request.since)) break;
    if (request.failed && !conversation.failure) continue;
    const live = await withLiveStatus(store, conversation);
    if (wanted && !wanted.includes(live.status)) continue;
    if (conversations.length === limit) return { conversations, next };
    conversations.push(live);
    next = `${row.updatedAt}_${row.id}`;
  }
  return { conversations };
}

function parseNext(next: string | undefined) {
  if (next === undefined) return undefined;
  const [, updatedAt, id] = /^([\d:.TZ-]+)_([a-z0-9._-]+)$/.exec(next) ?? [];
  if (updatedAt && id && !Number.isNaN(Date.parse(updatedAt))) return { updatedAt, id };
  throw new ThreadkeepError(
    "invalid_cursor",
    `${JSON.stringify(next)} does not name a page of conversations.`,
    {
      hint: "Pass the `next` of the page before.",
    },
  );
}

/** What `of` finds in each conversation that waits for a person. */
export async function listFromWaiting<Open>(
  store: Store,
  logs: Logs,
  of: (state: State) => Open[],
): Promise<Open[]> {
  const open: Open[] = [];
  const waiting = { status: conversationStatuses.filter(isWaiting), limit: limits.pageConversations };
  for await (const { row } of summaries(store, logs, waiting)) {
    const state = await logs.open(row.id).current().catch(ignoreCodes("corrupt"));
    if (state) open.push(...of(state));
  }
  return open;
}

/** Watches from this call on, not from the first `next()`, so that a caller can list and miss nothing. */
export function changes(
  store: Store,
  logs: Logs,
  signals: (AbortSignal | undefined)[],
): AsyncIterable<Change> {
  const changed = new Set<string>();
  const notifier = createNotifier();
  let stopped = false;
  const unwatch = store.watch(undefined, (id) => {
    changed.add(id);
    notifier.notify();
  });
  const stop = () => {
    if (!stopped) unwatch();
    stopped = true;
    notifier.notify();
  };
  const unlisten = onAbort(signals, stop);

  return (async function* () {
    try {
      while (!stopped) {
        for (const id of changed) {
          changed.delete(id);
          const change = await describe(id).catch(ignoreCodes("corrupt"));
          if (stopped) return;
          if (change) yield change;
        }
        await notifier.wait();
      }
    } finally {
      stop();
      unlisten();
    }
  })();

  async function describe(id: string): Promise<Change> {
    const state = await logs.open(id).current();
    return state ? { id, conversation: await withLiveStatus(store, summarize(state)) } : { id };
  }
}

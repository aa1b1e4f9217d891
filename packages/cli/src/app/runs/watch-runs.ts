import {
  type Conversation,
  eventDataSchemas,
  ignoreCodes,
  statusesWith,
  statusTraits,
  traitsOf,
} from "@threadkeep/contract";
import { workLabels } from "@threadkeep/contract/work";
import { pause } from "@threadkeep/internal/async/pause";
import { conversationPages } from "../log/pages.ts";
import type { Setup } from "../runner/setup.ts";

/** A controller that dies writes nothing, so its lease is checked on a timer. */
const CHECK_MS = 1000;
const ANSWERS = Object.keys(eventDataSchemas).filter((type) => traitsOf({ type }).endsWait);

interface Options extends Pick<Setup, "backend" | "store"> {
  /** A run has no controller, and this conversation of it has a turn that one could go on with. */
  onAbandoned(runId: string, conversation: Conversation): Promise<void>;
  onError(error: unknown, id?: string): void;
  signal: AbortSignal;
}

/** Looks after runs of tasks until the signal aborts. It resolves once every `onAbandoned` has ended. */
export async function watchRuns({ backend, store, onAbandoned, onError, signal }: Options): Promise<void> {
  /** The conversations of runs that may soon need a controller, each with its run. */
  const watched = new Map<string, { runId: string }>();
  /** The cursor of each after the last try. Until it moves, another try would end the same way. */
  const tried = new Map<string, string>();
  const active = new Map<string, Promise<void>>();
  const checkMs = Math.max(CHECK_MS, store.paceMs ?? 0);
  const find = (id: string) => backend.getConversation(id).catch(ignoreCodes("not_found", "corrupt"));

  function note(id: string, conversation: Conversation | undefined): void {
    const runId = conversation?.labels[workLabels.run];
    const traits = conversation && statusTraits[conversation.status];
    const isOpen = traits?.claimable && !traits.needsPerson;
    if (!isOpen) tried.delete(id);
    if (runId && isOpen && tried.get(id) !== conversation?.cursor) watched.set(id, { runId });
    else watched.delete(id);
  }

  /** A try does not count if a person has answered meanwhile, or if another controller was quicker. */
  async function markTried(runId: string, { id, lastSeq }: Conversation): Promise<void> {
    const now = await find(id);
    if (!now || (await store.isLeased(runId))) return;
    const answers = await backend.getEvents(id, { type: ANSWERS, after: lastSeq, limit: 1 });
    if (answers.events.length === 0) tried.set(id, now.cursor);
  }

  async function check(id: string, runId: string): Promise<void> {
    if (active.has(runId) || (await store.isLeased(runId))) return;
    const noted = watched.get(id);
    const conversation = await find(id);
    // A change that was noted during the read may be newer than what was read.
    if (watched.get(id) !== noted) return;
    note(id, conversation);
    if (!conversation || !watched.has(id) || conversation.status === "running" || signal.aborted) return;
    const handling = onAbandoned(runId, conversation)
      .catch((error) => onError(error, runId))
      .then(() => markTried(runId, conversation))
      .catch((error) => onError(error, id));
    active.set(
      runId,
      handling.finally(() => active.delete(runId)),
    );
  }

  async function follow(): Promise<void> {
    const changes = backend.changes({ signal });
    for await (const page of conversationPages(backend, { status: statusesWith("claimable") }))
      for (const conversation of page) note(conversation.id, conversation);
    for await (const { id, conversation } of changes) note(id, conversation);
  }

  async function repeat(work: () => Promise<void>): Promise<void> {
    while (!signal.aborted) {
      await work().catch(onError);
      await pause(checkMs, signal);
    }
  }

  await Promise.all([
    repeat(follow),
    repeat(async () => {
      for (const [id, { runId }] of watched) await check(id, runId);
    }),
  ]);
  await Promise.all(active.values());
}

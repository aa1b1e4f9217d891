import {
  type Conversation,
  type Garbage,
  hasCode,
  isLandable,
  statusTraits,
  toErrorInfo,
} from "@threadkeep/contract";
import { workLabels } from "@threadkeep/contract/work";
import { isTransient } from "../../log/retry.ts";
import { scan } from "../../log/scan.ts";
import { readWork } from "../read-work.ts";
import { type RemovalContext, removeUnderLease } from "../removal.ts";
import { withLease } from "../with-lease.ts";
import { WORKTREE_IN_USE } from "./worktrees.ts";

const ACTOR = "gc";
const NOT_LANDED = "It has work that is not landed on the current branch.";
const IN_USE = "It has come into use again.";

interface Candidate extends Garbage {
  conversation: Conversation;
}

export async function* collectOldConversations(
  context: RemovalContext,
  conversations: Conversation[],
  { before, dryRun }: { before: number; dryRun: boolean },
): AsyncGenerator<Garbage> {
  const scheduled = new Set(
    (await context.backend.listSchedules()).map(({ conversationId }) => conversationId),
  );
  // The conversations of a run of tasks refer to each other, so all of them are removed or none.
  const groups = new Map<string, Conversation[]>();
  for (const conversation of conversations) {
    const key = conversation.labels[workLabels.run] ?? conversation.id;
    groups.set(key, [...(groups.get(key) ?? []), conversation]);
  }

  for (const group of groups.values()) {
    const areOld = await Promise.all(group.map((conversation) => isOld(context, conversation, before)));
    if (areOld.includes(false)) continue;
    const candidates: Candidate[] = [];
    for (const conversation of group) {
      const found = scheduled.has(conversation.id)
        ? { bytes: 0, kept: "A schedule sends to it." }
        : await inspect(context, conversation.id).catch(keptFor);
      if (found) candidates.push({ kind: "conversation", name: conversation.id, conversation, ...found });
    }
    const ofGroup = candidates.some(({ kept }) => kept)
      ? "Another conversation of its run is kept."
      : undefined;
    for (const { conversation, ...item } of candidates) {
      const kept = item.kept ?? ofGroup ?? (dryRun ? undefined : await remove(context, conversation));
      yield kept ? { ...item, kept } : item;
    }
  }
}

async function isOld(
  { store }: RemovalContext,
  conversation: Conversation,
  before: number,
): Promise<boolean> {
  const { id, status, unfinishedTurns, updatedAt } = conversation;
  if (unfinishedTurns > 0 || statusTraits[status].unfinished) return false;
  if (Date.parse(updatedAt) < before) return true;
  // A run that was killed may have closed it, and not yet removed it.
  const last = status === "closed" ? await store.read(id, { from: "end", limit: 1, maxBytes: 1 }) : undefined;
  const event = last?.entries.at(-1)?.event;
  return event?.type === "conversation.closed" && event.actor === ACTOR;
}

async function inspect(
  { store, backend, files }: RemovalContext,
  id: string,
): Promise<Pick<Garbage, "bytes" | "kept">> {
  if (await store.isLeased(id)) return { bytes: 0, kept: IN_USE };
  const work = await readWork(backend, id);
  const history = await files.history();
  const worktree = work.ref && (await history.findWorktree(work));
  let bytes = work.log.storedBytes + (worktree?.bytes ?? 0) + ((await files.sizeOf(work.log.nonce)) ?? 0);
  for await (const entries of scan(store, id))
    for (const { line } of entries) bytes += Buffer.byteLength(line);

  if (work.saved && work.checkpoints.length === 0) return { bytes, kept: NOT_LANDED };
  if (work.checkpoints.some(isLandable)) {
    const { landed, otherBranches } = await backend.land(id, { dryRun: true });
    if (landed || otherBranches.length > 0) return { bytes, kept: NOT_LANDED };
  }
  const isRemovable = !worktree || (await history.removeWorktree(work, { dryRun: true }));
  return isRemovable ? { bytes } : { bytes, kept: WORKTREE_IN_USE };
}

/** Undefined if someone else has removed it meanwhile. */
function keptFor(error: unknown) {
  if (isTransient(error)) throw error;
  if (hasCode(error, "not_found")) return undefined;
  return { bytes: 0, kept: `It may have work that is not landed. ${toErrorInfo(error).message}` };
}

/** Resolves with the reason if it stays. */
async function remove(context: RemovalContext, { id, lastSeq }: Conversation): Promise<string | undefined> {
  try {
    // A close cannot be undone, so the lease that the removal needs is taken before it.
    return await withLease(context.store, id, async () => {
      // A sender takes no lease. Closing first refuses its message, which would otherwise be accepted and lost.
      const { state } = await context.logs.open(id).submit({ type: "close", ifSeq: lastSeq }, ACTOR);
      if (!state.closed || state.head.seq > lastSeq + 1) return IN_USE;
      return void (await removeUnderLease(context, id));
    });
  } catch (error) {
    if (hasCode(error, "busy")) return IN_USE;
    if (hasCode(error, "unsupported", "corrupt")) return toErrorInfo(error).message;
    if (!hasCode(error, "not_found")) throw error;
    return undefined;
  }
}

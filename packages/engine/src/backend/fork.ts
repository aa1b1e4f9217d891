import {
  type Clock,
  cursorOf,
  type EventData,
  hasCode,
  isTurnEnd,
  type LogEntry,
  type LogEvent,
  parsePosition,
  type Store,
  steeredInto,
  ThreadkeepError,
  traitsOf,
} from "@threadkeep/contract";
import { attachmentNamesOf } from "@threadkeep/internal/store/attachment-names";
import { type EventDraft, seal } from "../core/chain.ts";
import { unsupportedLog } from "../core/refusals.ts";
import type { State } from "../core/state.ts";
import { PAGE } from "../log/scan.ts";
import { importAttachments } from "./attachments.ts";
import { verifiedEntries } from "./transfer.ts";
import { withLease } from "./with-lease.ts";
import { writeLog } from "./write-log.ts";

interface ForkOptions {
  store: Store;
  clock: Clock;
  actor: string;
  id: string;
  at?: number;
  harness?: string;
  worktree?: boolean;
}

/** The parent as it was at the cut, and how many of its events the fork takes. */
interface Cut {
  state: State;
  length: number;
  harness?: string;
  /** How many of `attachments` it needs. */
  attachmentCount: number;
}

export async function fork(
  parentId: string,
  { store, clock, actor, id, ...request }: ForkOptions,
): Promise<void> {
  const taken = () =>
    new ThreadkeepError("already_exists", `There is a conversation "${id}" already.`, {
      hint: "Give the fork an id that is not in use.",
    });
  const existing = await store.read(id, { ...PAGE, limit: 1 });
  const first = existing?.entries[0];
  const begun = first?.event.type === "conversation.created" ? first.event.data : undefined;
  if (existing && begun?.parent?.conversationId !== parentId) throw taken();

  // An interrupted fork is finished at its own cut, however the parent has grown since.
  const unfinished =
    existing && begun?.parent && existing.head.seq < (begun.historyEnd ?? 0) ? begun.parent : undefined;
  const worktree = request.worktree ?? (unfinished && begun?.worktree);
  const at = request.at ?? (unfinished && parsePosition(unfinished.cursor).seq);
  const { attachments, ...cut } = await findCut(store, parentId, { at, midTurn: worktree });
  const data: EventData<"conversation.created"> = {
    nonce: clock.randomId(),
    title: cut.state.title,
    labels: cut.state.labels,
    parent: { conversationId: parentId, cursor: cursorOf(cut.state.head) },
    historyEnd: 1 + cut.length,
    harness: request.harness ?? (unfinished && begun?.harness) ?? cut.harness,
    ...(worktree && { worktree, workspace: cut.state.lastWorkspace }),
  };
  if (
    begun &&
    (begun.parent?.cursor !== data.parent?.cursor ||
      begun.harness !== data.harness ||
      begun.worktree !== data.worktree)
  )
    throw taken();
  if (begun && !unfinished) return;

  const stamp = { conversationId: id, at: new Date(clock.now()).toISOString(), actor };
  const created = first ?? seal({ type: "conversation.created", data }, undefined, stamp);
  await withLease(store, id, async () => {
    // The attachments go in after the first event and before the last, so a fork that is whole has them all.
    if (attachments.length > 0 && !existing) await writeLog(store, id, [created], taken);
    const mark = { id, nonce: begun?.nonce ?? data.nonce, through: 1 + cut.length };
    const read = async (name: string) => store.attachments?.get(parentId, name);
    await importAttachments(store, mark, attachments, { read, isNew: !existing });
    await writeLog(store, id, copyHistory(store, created, cut.state), taken);
  });
}

/**
 * The last point up to `at` that lies between turns; with `midTurn`, the last checkpoint if that is later.
 * Damage only ends the search, so a fork salvages what is intact.
 */
async function findCut(
  store: Store,
  id: string,
  { at = Infinity, midTurn }: { at?: number; midTurn?: boolean },
) {
  const unfinished = new Map<string, { length: number; harness: string }>();
  const attachments: string[] = [];
  let length = 0;
  let cut: Cut | undefined;
  try {
    for await (const { entry, state } of verifiedEntries(store, id)) {
      const { event } = entry;
      if (event.seq > at) break;
      if (state.unsupported) throw unsupportedLog(state);
      if (!traitsOf(event).inFork) continue;
      const { turnId = "" } = event;
      if (event.type === "message.admitted")
        unfinished.set(turnId, { length: 0, harness: event.data.harness });
      const turn = unfinished.get(turnId);
      const isCheckpoint = event.type === "workspace.checkpoint";
      // Files are taken even from a turn whose talk is not.
      if (turn && !isCheckpoint) turn.length++;
      else length++;
      attachments.push(...attachmentNamesOf(event));
      if (turn && isTurnEnd(event)) {
        unfinished.delete(turnId);
        // A steer is taken along with the turn that took it, or not at all.
        const host = unfinished.get(steeredInto(event) ?? "");
        if (host) host.length += turn.length;
        else length += turn.length;
      }
      const followsTurn =
        cut !== undefined && !turn && (isCheckpoint || event.type === "conversation.rewound");
      if (
        (turn && isTurnEnd(event) && !steeredInto(event)) ||
        followsTurn ||
        (midTurn && (isCheckpoint || event.type === "turn.started"))
      )
        cut = { state, length, harness: turn?.harness ?? cut?.harness, attachmentCount: attachments.length };
    }
  } catch (error) {
    if (!cut || !hasCode(error, "corrupt")) throw error;
  }
  if (cut) return { ...cut, attachments: attachments.slice(0, cut.attachmentCount) };
  throw new ThreadkeepError(
    "invalid",
    `"${id}" has no finished turn${at < Infinity ? ` up to seq ${at}` : ""}.`,
    {
      hint: "A fork cuts at the end of a turn. Let one finish, or cancel it, first. With --worktree, it takes the files of any moment.",
    },
  );
}

async function* copyHistory(store: Store, created: LogEntry, cut: State): AsyncGenerator<LogEntry> {
  const unfinished = new Set<string | undefined>(
    cut.turns.flatMap((turn) => [turn, ...(turn.taken ?? [])]).map(({ id }) => id),
  );
  const { conversationId } = created.event;
  const waits: Waits = new Map();
  let last = created;
  yield last;
  for await (const { entry } of verifiedEntries(store, cut.id)) {
    const { event } = entry;
    noteWait(waits, event);
    const isOfUnfinished = unfinished.has(event.turnId);
    if (traitsOf(event).inFork && (!isOfUnfinished || event.type === "workspace.checkpoint")) {
      const draft = isOfUnfinished ? { ...event, turnId: undefined } : asHistory(event, waits);
      last = seal(draft, last.event, { conversationId, at: event.at, actor: event.actor });
      yield last;
    }
    if (event.seq === cut.head.seq) return;
  }
}

/** For each unfinished turn, when it waited for a decision. */
type Waits = Map<string | undefined, { title: string; from: string; to?: string }[]>;

function noteWait(waits: Waits, { type, data, turnId, at }: LogEvent): void {
  const own = waits.get(turnId) ?? [];
  if (type === "approval.requested")
    waits.set(turnId, own).get(turnId)?.push({ title: data.title, from: at });
  const open = own.at(-1);
  if (!open || !traitsOf({ type }).endsWait) return;
  open.to ??= at;
  // A rule's decision is written with its request, and is no wait.
  if (open.to === open.from) own.pop();
}

function asHistory(event: LogEvent, waits: Waits): EventDraft {
  if (event.type === "message.admitted")
    return { ...event, data: { ...event.data, key: undefined, contentHash: undefined } };
  const own = isTurnEnd(event) ? waits.get(event.turnId) : undefined;
  if (!own) return event;
  waits.delete(event.turnId);
  return own.length > 0
    ? ({ ...event, data: { ...(event.data as object), waits: own } } as EventDraft)
    : event;
}

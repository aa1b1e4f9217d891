// Works out from the log what a rewind takes back. The workspace port changes the files.

import {
  type Checkpoint,
  checkpointOf,
  foldToolCall,
  isOwnWork,
  type RewindRequest,
  type RewindResult,
  type Store,
  ThreadkeepError,
  type ToolCallState,
} from "@threadkeep/contract";
import type { CheckpointWriter } from "@threadkeep/contract/workspace";
import {
  beforeLastTurn,
  endsWithRewind,
  hiddenTurnsOf,
  requireRewindable,
  requireSameTurns,
} from "../core/rewinds.ts";
import type { State } from "../core/state.ts";
import { checkpointLogOf } from "../log/checkpoints.ts";
import { scan } from "../log/scan.ts";
import { type CheckpointContext, checkpointsAreOff } from "./checkpoints.ts";
import { withLease } from "./with-lease.ts";

const COMMANDS_NAMED = 50;
/**
 * A runner lets go of its lease a moment after the turn's end is in the log. On PostgreSQL, the lease of a
 * rewind that was killed runs out within this time.
 */
const LEASE_WAIT_MS = 15_000;

export async function rewind(
  context: CheckpointContext,
  id: string,
  request: RewindRequest,
  actor: string,
): Promise<RewindResult> {
  const { store, logs, sleep } = context;
  const seen = await logs.require(id);
  requireRewindable(seen);
  if (!store.attachments && request.only !== "talk") throw checkpointsAreOff(store);
  if (request.dryRun) return planAndRewind(context, seen, request, actor);
  for (let waited = 0; waited < LEASE_WAIT_MS && (await store.isLeased(id)); waited += 100) await sleep(100);
  return withLease(store, id, () => planAndRewind(context, seen, request, actor));
}

async function planAndRewind(
  { store, logs, history }: CheckpointContext,
  seen: State,
  { to: given, only, dryRun = false }: RewindRequest,
  actor: string,
) {
  const { id } = seen;
  const state = await logs.require(id);
  requireRewindable(state);
  requireSameTurns(seen, state);
  const log = checkpointLogOf(store, state);
  const place = { log, ref: state.lastWorkspace, worktree: state.usesWorktree };
  // If the last rewind was cut short, the same command finishes it, and does not take back one more turn.
  const finished = !dryRun && endsWithRewind(state) && (await (await history()).finishRewind(place));
  if (finished && (given ?? finished.to) === finished.to) return finished;

  const to = given ?? beforeLastTurn(state);
  if (to > state.head.seq) {
    throw new ThreadkeepError("invalid", `"${id}" has no event ${to}: its last is ${state.head.seq}.`, {
      hint: `See its checkpoints: threadkeep checkpoints ${id}`,
    });
  }
  const since = await readSince(store, state, to);
  const hiddenNow = new Set(hiddenTurnsOf(state));
  const hiddenThen = only === "files" ? hiddenNow : new Set([...hiddenTurnsOf(state, to), ...since.turns]);
  // An earlier turn's bundle may have become a checkpoint in the middle of the last turn.
  const isEarlierWork = ({ source, turnId }: Checkpoint) =>
    given === undefined && source === "agent" && turnId !== undefined && !since.turns.includes(turnId);
  const checkpoints = only === "talk" ? [] : since.checkpoints.filter((it) => !isEarlierWork(it));
  const result: RewindResult = {
    conversationId: id,
    to,
    undo: state.head.seq,
    dryRun,
    applied: true,
    files: [],
    turnsRemoved: [...hiddenThen].filter((turnId) => !hiddenNow.has(turnId)),
    turnsRestored: [...hiddenNow].filter((turnId) => !hiddenThen.has(turnId)),
    withheld: [],
    unnamed: 0,
    commands: since.commands
      .flatMap(({ turnId, title }) => (hiddenNow.has(turnId) ? [] : title))
      .slice(-COMMANDS_NAMED),
    commits: [...new Set(checkpoints.flatMap((it) => (isOwnWork(it) && it.git?.bundle ? it.git.head : [])))],
  };
  const changesTalk = result.turnsRemoved.length + result.turnsRestored.length > 0;

  const writer: CheckpointWriter = {
    put: async (name, bytes) => store.attachments?.put(id, name, bytes),
    async append(written, attachments) {
      const talk = changesTalk ? { to, hiddenTurns: [...hiddenThen] } : undefined;
      const plannedAt = { turnCount: state.turnCount, lastCheckpoint: state.files.lastSeq };
      const command = { type: "rewind", checkpoints: written.flat(), talk, plannedAt } as const;
      return (await logs.open(id).submit(command, actor, attachments)).state.files.lastSeq;
    },
  };
  return (await history()).rewind({
    ...place,
    checkpoints,
    result,
    writer,
  });
}

/** What has happened after a seq: the checkpoints, the turns that began, and the commands that ran. */
async function readSince(store: Store, { id }: State, after: number) {
  const checkpoints: Checkpoint[] = [];
  const turns: string[] = [];
  const calls = new Map<string, { turnId: string; call?: ToolCallState; ran: boolean }>();
  for await (const entries of scan(store, id, after)) {
    for (const { event } of entries) {
      const { turnId = "" } = event;
      if (event.type === "workspace.checkpoint") checkpoints.push(checkpointOf(event));
      if (event.type === "turn.started" && event.data.attempt === 1) turns.push(turnId);
      const isOfCall = event.type === "tool.called" || event.type === "tool.updated";
      if (!isOfCall && event.type !== "approval.requested" && event.type !== "approval.used") continue;
      const key = `${turnId} ${event.data.toolCallId}`;
      const known = calls.get(key) ?? { turnId, ran: true };
      calls.set(key, known);
      if (isOfCall)
        known.call = {
          ...foldToolCall(known.call, event),
          output: undefined,
          input: undefined,
          diffs: undefined,
          images: undefined,
        };
      else known.ran = event.type === "approval.used";
    }
  }
  const commands = [...calls.values()].flatMap(({ turnId, call, ran }) =>
    ran && call?.kind === "execute" ? { turnId, title: call.title } : [],
  );
  return { checkpoints, turns, commands };
}

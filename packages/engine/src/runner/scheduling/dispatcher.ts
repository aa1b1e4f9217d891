import { idOfWait, type ListQuery, limits, statusesWith } from "@threadkeep/contract";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import { runnableTurn, type State, type Turn, wakeTimeOf } from "../../core/state.ts";
import type { ConversationLog } from "../../log/conversation-log.ts";
import { summaries } from "../../log/summaries.ts";
import { storableError } from "../attempt/endings.ts";
import type { RunnerContext } from "../attempt/runner-context.ts";
import { resolveConfig } from "../session/turn-config.ts";
import { type ConversationWorker, startWorker } from "./conversation-worker.ts";
import type { RefusedTurns } from "./refused-turns.ts";
import { createWakeTimers } from "./wake-timers.ts";

/** A conversation that changes all the time is looked at this often. */
const LOOK_AGAIN_MS = 50;
/** A runner that dies announces nothing, so others' leases are checked, and the store searched, on a timer. */
const SWEEP_MS = 1000;
/** Searching takes at most about one part in this many of the time. */
const SWEEP_SHARE = 50;
const LONGEST_PAUSE_MS = 10_000;
const WAKE_TIMES_AGAIN_MS = 10 * 60_000;

/** Finds turns in the whole store, and runs those it can. The returned function waits for them to stop. */
export function dispatch(runner: RunnerContext, refusals: RefusedTurns): () => Promise<void> {
  const { options, clock, logs, draining } = runner;
  const { store, maxTurns = 4, parkAfterMs = 10 * 60_000, onError } = options;
  const harnesses = options.harnesses.map(({ descriptor }) => descriptor.id);
  /** Conversations to look at, in the order in which they came up. */
  const queued = new Set<string>();
  /** Those that another runner held when last seen. They need no search, and are looked at first. */
  const heldElsewhere = new Set<string>();
  const overdue = new Set<string>();
  const active = new Map<string, Promise<void>>();
  const backingOff = new Map<string, () => void>();
  /** A blocked turn is tried once, and again after a wake or a new message. */
  const blockedTried = new Map<string, string>();
  const intervalMs = Math.max(SWEEP_MS, store.paceMs ?? 0);
  let cancelSweep = () => {};
  let cancelLeaseCheck = () => {};

  const wakeTimers = createWakeTimers(runner, (error, id) => onError?.(error, id));
  let wakeTimesReadAt = Number.NEGATIVE_INFINITY;

  const blockedMark = (turn: Turn, state: State) => `${state.nonce}/${turn.id}/${state.turnCount}`;

  async function claimable(turn: Turn, state: State) {
    if (turn.phase === "blocked" && blockedTried.get(state.id) === blockedMark(turn, state)) return false;
    // What this runner lacks, another may have.
    return resolveConfig(turn.settings, runner, state.id).then(
      (config) => refusals.forget(state.id) ?? config,
      (error) => refusals.note(state.id, turn.id, storableError(error, runner.masker)) ?? false,
    );
  }

  async function tryToRun(id: string): Promise<boolean> {
    heldElsewhere.add(id);
    if (await store.isLeased(id)) return false;
    heldElsewhere.delete(id);
    const log = logs.open(id);
    const state = await log.current();
    const turn = runnableTurn(state);
    wakeTimers.set(id, wakeTimeOf(state?.turns[0]));
    if (!turn) {
      blockedTried.delete(id);
      refusals.forget(id);
    }
    if (!state || !turn || !(await claimable(turn, state))) return false;
    const lease = await store.lease(id);
    if (!lease) {
      heldElsewhere.add(id);
      return false;
    }

    const worker = startWorker(runner, id, lease, async (next, current) => {
      const config = await claimable(next, current);
      if (config) blockedTried.set(id, blockedMark(next, current));
      return config;
    });
    const stopParking = parkLongWaits(worker, log);
    await worker.done.finally(stopParking);
    return true;
  }

  function parkLongWaits(worker: ConversationWorker, log: ConversationLog) {
    let waitingFor: string | undefined;
    let cancel = () => {};
    function plan(): void {
      cancel();
      const waitId = waitingFor;
      // A runner that is draining has no time to wait for a person.
      if (waitId) cancel = clock.after(draining.aborted ? 0 : parkAfterMs, () => void worker.park(waitId));
    }
    function onChange(): void {
      const wait = log.known?.turns[0]?.waitingOn;
      const waitId = wait && idOfWait(wait);
      if (waitId === waitingFor) return;
      waitingFor = waitId;
      plan();
    }
    const stops = [log.onChange(onChange), onAbort([draining], plan), () => cancel()];
    return () => {
      for (const stop of stops) stop();
    };
  }

  function backOff(id: string, ms: number): void {
    if (draining.aborted) return;
    const wake = () => {
      backingOff.delete(id);
      startQueued();
    };
    backingOff.set(id, clock.after(ms, wake));
  }

  function startQueued(): void {
    startFrom(overdue);
    startFrom(queued);
  }

  function startFrom(ids: Set<string>): void {
    for (const id of ids) {
      if (draining.aborted || active.size >= maxTurns) return;
      if (active.has(id) || backingOff.has(id)) continue;
      overdue.delete(id);
      queued.delete(id);
      const finished = tryToRun(id).then(
        // A message may have come just before the lease was let go, and nobody else could take it.
        (held) => (held ? void queued.add(id) : backOff(id, LOOK_AGAIN_MS)),
        (error) => {
          onError?.(error, id);
          backOff(id, 5 * SWEEP_MS);
        },
      );
      active.set(
        id,
        finished.finally(() => {
          active.delete(id);
          startQueued();
        }),
      );
    }
  }

  function enqueue(id: string): void {
    queued.add(id);
    startQueued();
  }

  function checkLeases(): void {
    for (const id of heldElsewhere) overdue.add(id);
    // What it lacked may have been installed since.
    for (const { id } of refusals.list()) queued.add(id);
    startQueued();
    cancelLeaseCheck = clock.after(intervalMs, checkLeases);
  }

  /**
   * The watch reports a turn that falls asleep. This finds those from before our start, and any that it
   * missed.
   */
  async function readWakeTimes(): Promise<void> {
    if (clock.now() - wakeTimesReadAt < WAKE_TIMES_AGAIN_MS) return;
    const query: ListQuery = { status: statusesWith("mayWake"), limit: limits.pageConversations };
    for await (const { conversation } of summaries(store, logs, query)) {
      if (draining.aborted) return;
      if (conversation.wakeAt) wakeTimers.set(conversation.id, conversation.wakeAt);
    }
    wakeTimesReadAt = clock.now();
  }

  async function sweep(): Promise<void> {
    const began = clock.now();
    let searchMs = 0;
    try {
      const found: string[] = [];
      const query = { status: statusesWith("claimable"), harnesses, limit: limits.pageConversations };
      for await (const { conversation } of summaries(store, logs, query)) {
        const { id, harness, unfinishedTurns } = conversation;
        if (draining.aborted) return;
        if (unfinishedTurns > 0 && harnesses.includes(harness ?? "")) found.push(id);
      }
      searchMs = clock.now() - began;
      // The list is newest first, and what has waited longest goes first.
      for (const id of found.reverse()) queued.add(id);
      startQueued();
      await readWakeTimes();
    } catch (error) {
      onError?.(error);
    }
    if (draining.aborted) return;
    const pause = Math.max(intervalMs, Math.min(searchMs * SWEEP_SHARE, LONGEST_PAUSE_MS));
    cancelSweep = clock.after(pause, () => {
      sweeping = sweep();
    });
  }

  const unwatch = store.watch(undefined, enqueue);
  let sweeping = sweep();
  checkLeases();
  draining.addEventListener("abort", () => {
    unwatch();
    wakeTimers.close();
    cancelSweep();
    cancelLeaseCheck();
    for (const cancel of backingOff.values()) cancel();
  });
  return async () => void (await Promise.all([sweeping, ...active.values()]));
}

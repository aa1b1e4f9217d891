import { type DriveOptions, type DriveResult, idOfWait, type Lease } from "@threadkeep/contract";
import { createWaitHandler } from "@threadkeep/internal/approval/wait-handler";
import { createNotifier } from "@threadkeep/internal/async/notifier";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import { createSleepAllowance } from "@threadkeep/internal/async/sleep-allowance";
import { releaseIfRoom } from "../../budgets/accounts.ts";
import { incompleteFork, notFound, unsupportedLog } from "../../core/refusals.ts";
import { isIncompleteFork, runnableTurn, type State, wakeTimeOf } from "../../core/state.ts";
import { watchLog } from "../../log/watching.ts";
import type { RunnerContext } from "../attempt/runner-context.ts";
import { type ConversationWorker, startWorker } from "./conversation-worker.ts";
import { createWakeTimers } from "./wake-timers.ts";

/** A holder that dies writes nothing, so the lease is tried on a timer. */
const LEASE_RETRY_MS = 200;

/** The caller's lease, which stays held when the turns end. */
const borrowed = (lease: Lease): Lease => ({
  lost: lease.lost,
  watchExpiry: (listener) => lease.watchExpiry?.(listener),
  release: async () => {},
});

/** Sees one conversation through, running its turns here whenever no other runner holds it. */
export async function drive(runner: RunnerContext, id: string, options: DriveOptions): Promise<DriveResult> {
  const { store } = runner.options;
  const { through, lease: given, maxSleepMs } = options;
  const { clock } = runner;
  const log = runner.logs.open(id);
  const notifier = createNotifier();
  const tried = new Set<string>();
  let { takeover, onHeldElsewhere } = options;
  let worker: ConversationWorker | undefined;
  let cancelRetry: (() => void) | undefined;
  let fault: { error: unknown } | undefined;

  const isDone = ({ turns }: State) => !turns.some((turn) => through === undefined || turn.id === through);

  function fail(error: unknown): void {
    fault ??= { error };
    notifier.notify();
  }

  const wakeTimers = createWakeTimers(runner, fail);

  const ridesOut = createSleepAllowance(clock.now, maxSleepMs);
  const waits = createWaitHandler(options, {
    async onAnswer(wait, answer) {
      if (answer === "park") await worker?.park(idOfWait(wait));
      await log.current();
      notifier.notify();
    },
    async onError(error, wait) {
      // Nobody is left to answer, so the agent must not stay up.
      await worker?.park(idOfWait(wait));
      fail(error);
    },
  });

  async function tryToHold(): Promise<void> {
    const lease = given ? borrowed(given) : await store.lease(id, { takeover });
    if (!lease) {
      onHeldElsewhere?.();
      onHeldElsewhere = undefined;
      cancelRetry = runner.clock.after(Math.max(LEASE_RETRY_MS, (store.paceMs ?? 0) / 4), () => {
        cancelRetry = undefined;
        notifier.notify();
      });
      return;
    }
    takeover = false;
    worker = startWorker(runner, id, lease, (turn, state) => !isDone(state) && Boolean(tried.add(turn.id)));
    void worker.done
      .then(() => log.current())
      .catch(fail)
      .finally(() => {
        worker = undefined;
        notifier.notify();
      });
  }

  function resultOf(state: State): DriveResult | undefined {
    const lastSeq = state.head.seq;
    const [turn] = state.turns;
    if (!turn || isDone(state)) return { outcome: "done", lastSeq };
    if (runner.draining.aborted) return { outcome: "stopped", lastSeq };
    const waitingOn = waits.parkedAt();
    if (waitingOn) return { outcome: "waiting", waitingOn, lastSeq };
    if (turn.phase === "sleeping" && turn.wakeAt && !ridesOut(turn.wakeAt))
      return { outcome: "sleeping", turnId: turn.id, wakeAt: turn.wakeAt, lastSeq };
    if (turn.error && tried.has(turn.id))
      return { outcome: "blocked", turnId: turn.id, error: turn.error, lastSeq };
    return undefined;
  }

  const first = await log.current();
  // A budget may have been raised, or a day begun, with nobody there to let the turn go on.
  if (first) await releaseIfRoom({ store, logs: runner.logs }, first, { now: clock.now(), actor: "runner" });
  const stops = [
    watchLog(store, log, { onChange: notifier.notify, onError: fail }),
    onAbort([runner.draining], notifier.notify),
    () => cancelRetry?.(),
    () => waits.update(),
    wakeTimers.close,
  ];
  try {
    for (; ; await notifier.wait()) {
      const state = log.known;
      const wait = state && !isDone(state) ? state.turns[0]?.waitingOn : undefined;
      waits.update(wait);
      if (worker) continue;
      if (fault) throw fault.error;
      if (!state) throw notFound(id);
      if (state.unsupported) throw unsupportedLog(state);
      if (isIncompleteFork(state)) throw incompleteFork(state);
      const result = resultOf(state);
      if (result) return result;
      wakeTimers.set(id, wakeTimeOf(state.turns[0]));
      if (runnableTurn(state) && !cancelRetry) await tryToHold();
    }
  } finally {
    for (const stop of stops) stop();
  }
}

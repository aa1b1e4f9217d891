import {
  cursorOf,
  type LogEvent,
  parsePosition,
  type Records,
  type Store,
  toErrorInfo,
  type WebhookTrouble,
} from "@threadkeep/contract";
import { pause } from "@threadkeep/internal/async/pause";
import { createChangeScanner } from "./change-scanner.ts";
import {
  advance,
  claim,
  type Delivery,
  type DeliveryAttempt,
  emptyOutbox,
  enqueue,
  nextDueAt,
  type Outbox,
  outboxSchema,
  parseRecord,
  scheduleRetry,
  settle,
} from "./outbox.ts";
import type { PostResult } from "./post.ts";

/** The least time between two rounds, where the store sets no pace of its own. */
const PACE_MS = 100;
const STORE_RETRY_MS = 5000;
/** How long a request that is under way may go on after `close`. */
const GRACE_MS = 2000;

/** Where events are delivered: a webhook's receiver, or a browser. */
export interface Target {
  /** Names it at the start of a log message. It never includes the address, which may be secret. */
  label: string;
  /** Where its cursors and its queue are stored. */
  outbox: { records: Records; kind: string; key: string };
  /** Changes with its address. */
  fingerprint: string;
  timeoutMs: number;
  wants(event: LogEvent): boolean;
  send(event: LogEvent, stop: AbortSignal): Promise<PostResult>;
  /** Its address has answered that it is gone for good, and the worker has stopped. */
  onGone(): void;
}

interface DeliveryWorkerOptions {
  store: Store;
  target: Target;
  delaysMs: number[];
  report(kind: WebhookTrouble["kind"], message: string): void;
}

/**
 * Delivers one target's events, in rounds. Each round makes at most one compare-and-set, which records
 * the last round's results, queues new events and claims the deliveries that are due. Only the server that
 * wins it sends.
 */
export async function startDeliveryWorker({ store, target, delaysMs, report }: DeliveryWorkerOptions) {
  const { label, fingerprint } = target;
  const { records, kind, key } = target.outbox;
  const paceMs = store.paceMs ?? PACE_MS;
  const claimMs = 2 * (target.timeoutMs + paceMs);
  const [closing, cutOff] = [new AbortController(), new AbortController()];
  const onError = (error: unknown) => report("error", `${label}: ${toErrorInfo(error).message}`);
  let idle = new AbortController();
  let unsettled: DeliveryAttempt[] = [];
  let stored: { outbox: Outbox; version: string } | undefined = await load();
  const scanner = createChangeScanner({
    store,
    wants: target.wants,
    onChange: () => idle.abort(),
    onError,
  });

  /** Loads the outbox. It starts from now for a new target, or a new address after a 410. */
  async function load(): Promise<{ outbox: Outbox; version: string }> {
    for (;;) {
      const record = await records.get(kind, key);
      const outbox = parseRecord(outboxSchema, record);
      if (record && outbox && (outbox.gone ?? fingerprint) === fingerprint) {
        return { outbox, version: record.version };
      }
      if (record && !outbox) report("error", `${label}: its record is damaged. It starts again from now.`);
      await save(emptyOutbox(Date.now()), record?.version ?? null);
    }
  }

  function save(outbox: Outbox, ifVersion: string | null): Promise<boolean> {
    return records.put(kind, key, JSON.stringify(outbox), { ifVersion });
  }

  function settled(outbox: Outbox): Outbox {
    const isGone = unsettled.some(({ outcome }) => outcome.kind === "gone");
    return isGone ? { ...emptyOutbox(outbox.horizon), gone: fingerprint } : unsettled.reduce(settle, outbox);
  }

  /** Resolves with the time of the next round, or undefined if there is to be none. */
  async function round(): Promise<number | undefined> {
    const scanning = scanner.isScanDue();
    if (scanning || !stored) stored = await load();
    const { outbox: before, version } = stored;
    if (before.gone) return undefined;
    if (scanning) await scanner.scan(before.horizon, Date.now());

    const current = settled(before);
    const { pending, horizon, commit } = await scanner.collect(current, closing.signal);
    const queued = current.gone ? current : advance(enqueue(current, pending), horizon);
    const { outbox, batch } = claim(queued, Date.now(), claimMs);
    if (unsettled.length + pending.size + batch.length === 0) {
      commit();
      return Math.min(nextDueAt(outbox), scanner.nextAt(outbox));
    }
    stored = undefined;
    if (!(await save(outbox, version))) return 0;
    commit();
    unsettled = await Promise.all(batch.map(attempt));
    return 0;
  }

  async function attempt(delivery: Delivery): Promise<DeliveryAttempt> {
    const outcome = await send(delivery).catch(
      (error): PostResult => ({ kind: "failed", cause: toErrorInfo(error).message }),
    );
    const now = Date.now();
    const result = scheduleRetry(delivery, outcome, { now, random: Math.random(), delaysMs });
    if (outcome.kind !== "failed") return result;
    const { seq } = parsePosition(delivery.cursor);
    const what = `${label} failed for event ${seq} of "${delivery.id}" (${outcome.cause}).`;
    if (result.retryAt === undefined) report("abandoned", `${what} That was the last attempt.`);
    else report("failed", `${what} Next attempt in ${Math.ceil((result.retryAt - now) / 1000)} s.`);
    return result;
  }

  async function send({ id, cursor }: Delivery): Promise<PostResult> {
    const page = await store.read(id, { after: parsePosition(cursor).seq - 1, limit: 1, maxBytes: 1 });
    const event = page?.entries.find(({ event }) => cursorOf(event) === cursor)?.event;
    // Without the event, its conversation was removed, and there is nothing to tell.
    return event ? target.send(event, cutOff.signal) : { kind: "done" };
  }

  async function run(): Promise<void> {
    while (!closing.signal.aborted) {
      idle = new AbortController();
      const nextAt = await round().catch(async (error) => {
        onError(error);
        await pause(STORE_RETRY_MS, closing.signal);
        return 0;
      });
      if (nextAt === undefined) return target.onGone();
      await pause(paceMs, closing.signal);
      await pause(Math.max(0, nextAt - Date.now()), idle.signal);
    }
    while (unsettled.length > 0) {
      const { outbox, version } = await load();
      if (await save(settled(outbox), version)) unsettled = [];
    }
  }

  const running = run().catch(onError).finally(scanner.close);
  return {
    async close(): Promise<void> {
      closing.abort();
      idle.abort();
      const grace = setTimeout(() => cutOff.abort(), GRACE_MS);
      await running;
      clearTimeout(grace);
    },
  };
}

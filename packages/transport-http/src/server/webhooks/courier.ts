import { setTimeout as sleep } from "node:timers/promises";
import {
  cursorOf,
  isTurnEnd,
  parsePosition,
  type Store,
  toErrorInfo,
  type WebhookTrouble,
} from "@threadkeep/contract";
import { WEBHOOK_RECORDS } from "@threadkeep/internal/webhooks/records";
import type { Endpoint } from "./endpoint.ts";
import { createLookout } from "./lookout.ts";
import {
  type Attempt,
  advance,
  claim,
  type Delivery,
  emptyOutbox,
  enqueue,
  judge,
  nextDueAt,
  type Outbox,
  outboxSchema,
  parseRecord,
  settle,
} from "./outbox.ts";
import { payloadOf, webhookIdOf } from "./payload.ts";
import { type Outcome, post } from "./post.ts";

/** The least time between two rounds, where the store sets no pace of its own. */
const PACE_MS = 100;
const STORE_RETRY_MS = 5000;
/** How long a request that is under way may go on after `close`. */
const GRACE_MS = 2000;

interface CourierOptions {
  store: Store;
  endpoint: Endpoint;
  delaysMs: number[];
  report(kind: WebhookTrouble["kind"], message: string): void;
}

/**
 * Serves one target, in rounds. A round makes one compare-and-set at most, which settles the last
 * round's attempts, queues news and claims what is due. Only the server that wins it sends.
 */
export async function startCourier({ store, endpoint, delaysMs, report }: CourierOptions) {
  const { name, fingerprint } = endpoint;
  const paceMs = store.paceMs ?? PACE_MS;
  const claimMs = 2 * (endpoint.timeoutMs + paceMs);
  const [closing, cutOff] = [new AbortController(), new AbortController()];
  const onError = (error: unknown) => report("error", `Webhook "${name}": ${toErrorInfo(error).message}`);
  let idle = new AbortController();
  let unsettled: Attempt[] = [];
  let stored: { outbox: Outbox; version: string } | undefined = await load();
  const lookout = createLookout({ store, types: endpoint.events, onChange: () => idle.abort(), onError });

  /** The target's record. A new target starts now, and so does one that has left a gone address. */
  async function load(): Promise<{ outbox: Outbox; version: string }> {
    for (;;) {
      const record = await store.records.get(WEBHOOK_RECORDS, name);
      const outbox = parseRecord(outboxSchema, record);
      if (record && outbox && (outbox.gone ?? fingerprint) === fingerprint) {
        return { outbox, version: record.version };
      }
      if (record && !outbox)
        report("error", `The record of webhook "${name}" is damaged. It starts again from now.`);
      await save(emptyOutbox(Date.now()), record?.version ?? null);
    }
  }

  function save(outbox: Outbox, ifVersion: string | null): Promise<boolean> {
    return store.records.put(WEBHOOK_RECORDS, name, JSON.stringify(outbox), { ifVersion });
  }

  function settled(outbox: Outbox): Outbox {
    const isGone = unsettled.some(({ outcome }) => outcome.kind === "gone");
    return isGone ? { ...emptyOutbox(outbox.horizon), gone: fingerprint } : unsettled.reduce(settle, outbox);
  }

  /** Resolves with the time of the next round, or undefined if there is to be none. */
  async function round(): Promise<number | undefined> {
    const sweeping = lookout.isSweepDue();
    if (sweeping || !stored) stored = await load();
    const { outbox: before, version } = stored;
    if (before.gone) return undefined;
    if (sweeping) await lookout.sweep(before.horizon, Date.now());

    const current = settled(before);
    const { news, horizon, commit } = await lookout.look(current, closing.signal);
    const queued = current.gone ? current : advance(enqueue(current, news), horizon);
    const { outbox, batch } = claim(queued, Date.now(), claimMs);
    if (unsettled.length + news.size + batch.length === 0) {
      commit();
      return Math.min(nextDueAt(outbox), lookout.nextAt(outbox));
    }
    stored = undefined;
    if (!(await save(outbox, version))) return 0;
    commit();
    unsettled = await Promise.all(batch.map(attempt));
    return 0;
  }

  async function attempt(delivery: Delivery): Promise<Attempt> {
    const outcome = await send(delivery).catch(
      (error): Outcome => ({ kind: "failed", cause: toErrorInfo(error).message }),
    );
    const now = Date.now();
    const result = judge(delivery, outcome, { now, random: Math.random(), delaysMs });
    if (outcome.kind !== "failed") return result;
    const { seq } = parsePosition(delivery.cursor);
    const what = `Webhook "${name}" failed for event ${seq} of "${delivery.id}" (${outcome.cause}).`;
    if (result.retryAt === undefined) report("abandoned", `${what} That was the last attempt.`);
    else report("failed", `${what} Next attempt in ${Math.ceil((result.retryAt - now) / 1000)} s.`);
    return result;
  }

  async function send({ id, cursor }: Delivery): Promise<Outcome> {
    const page = await store.read(id, { after: parsePosition(cursor).seq - 1, limit: 1, maxBytes: 1 });
    const event = page?.entries.find(({ event }) => cursorOf(event) === cursor)?.event;
    // The conversation was removed, and its webhooks go with it.
    if (!event || !(event.type === "approval.requested" || isTurnEnd(event))) return { kind: "done" };
    const body = JSON.stringify(payloadOf(event, endpoint.consoleUrl));
    return post(endpoint, webhookIdOf(event), body, cutOff.signal);
  }

  async function run(): Promise<void> {
    const wait = (ms: number, signal: AbortSignal) => sleep(Math.max(0, ms), 0, { signal }).catch(() => {});
    while (!closing.signal.aborted) {
      idle = new AbortController();
      const nextAt = await round().catch(async (error) => {
        onError(error);
        await wait(STORE_RETRY_MS, closing.signal);
        return 0;
      });
      if (nextAt === undefined) {
        const wayOut = "To send again, change its url or its name.";
        return report("disabled", `Webhook "${name}" answered 410 Gone, and is sent nothing more. ${wayOut}`);
      }
      await wait(paceMs, closing.signal);
      await wait(nextAt - Date.now(), idle.signal);
    }
    while (unsettled.length > 0) {
      const { outbox, version } = await load();
      if (await save(settled(outbox), version)) unsettled = [];
    }
  }

  const running = run().catch(onError).finally(lookout.close);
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

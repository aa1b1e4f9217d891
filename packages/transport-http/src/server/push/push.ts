import { createECDH } from "node:crypto";
import {
  limits,
  type Push,
  type PushOptions,
  ThreadkeepError,
  toErrorInfo,
  type WebhookTrouble,
} from "@threadkeep/contract";
import { oneAtATime } from "@threadkeep/internal/async/one-at-a-time";
import { tryOrUndefined } from "@threadkeep/internal/try-or-undefined";
import { startDeliveryWorker } from "../delivery/delivery-worker.ts";
import { createServiceCheck } from "./services.ts";
import {
  grantOf,
  keyOf,
  listSubscriptions,
  loadKeys,
  OUTBOXES,
  readSubscription,
  SUBSCRIPTIONS,
} from "./subscriptions.ts";
import { pushTarget } from "./target.ts";

const RETRY_DELAYS_MS = [5, 60, 300, 1800, 7200].map((seconds) => seconds * 1000);
/** How often a server looks for subscriptions that other servers have added or removed. */
const SYNC_MS = 60_000;
/** So that one token cannot take every place. */
const PER_TOKEN = 10;

/**
 * Tells subscribed browsers of each new item in their inbox, at least once.
 * @example createHttpApi({ backend, tokens, push: await startPush({ store, backend, tokens }) })
 */
export async function startPush(options: PushOptions): Promise<Push> {
  const {
    store,
    tokens,
    records = store.records,
    retryDelaysMs: delaysMs = RETRY_DELAYS_MS,
    onTrouble,
  } = options;
  const services = createServiceCheck(options.allowedOrigins);
  const workers = new Map<string, { close(): Promise<void> }>();
  const inOrder = oneAtATime();
  let closed = false;

  const reportFor = (target: string) => (kind: WebhookTrouble["kind"], message: string) =>
    onTrouble?.({ kind, target, message });
  const onError = (error: unknown) => reportFor("push")("error", `Push: ${toErrorInfo(error).message}`);

  async function stopWorker(key: string): Promise<void> {
    await workers.get(key)?.close();
    workers.delete(key);
  }

  async function remove(key: string): Promise<void> {
    await records.delete(SUBSCRIPTIONS, key);
    await stopWorker(key);
    await records.delete(OUTBOXES, key);
  }

  /** Runs a worker for each subscription, and removes those whose token has ended. */
  async function sync(): Promise<void> {
    if (closed) return;
    const subscriptions = await listSubscriptions(records);
    const grants = subscriptions.length > 0 ? await tokens.list() : [];
    const unlisted = new Set(workers.keys());
    for (const subscription of subscriptions) {
      const key = keyOf(subscription.endpoint);
      unlisted.delete(key);
      if (!grantOf(subscription, grants)) await remove(key);
      else if (!workers.has(key) && services.isAllowed(subscription.endpoint)) {
        const onGone = () => void inOrder(() => remove(key)).catch(onError);
        const target = pushTarget(subscription, { ...options, records }, onGone);
        const report = reportFor(subscription.token.name);
        workers.set(key, await startDeliveryWorker({ store, target, delaysMs, report }));
      }
    }
    for (const key of unlisted) await stopWorker(key);
    await removeOrphanOutboxes();
  }

  /** Until its next sync, another server's worker makes the outbox of a removed subscription again. */
  async function removeOrphanOutboxes(): Promise<void> {
    for (const { key } of await records.list(OUTBOXES))
      if (!workers.has(key) && !(await records.get(SUBSCRIPTIONS, key))) await records.delete(OUTBOXES, key);
  }

  async function close(): Promise<void> {
    closed = true;
    clearInterval(timer);
    await inOrder(() => Promise.all([...workers.keys()].map(stopWorker)));
  }

  await sync();
  const timer = setInterval(() => inOrder(sync).catch(onError), SYNC_MS).unref();

  return {
    publicKey: async () => (await loadKeys(records)).publicKey,
    subscribe: ({ name }, subscription, host) =>
      inOrder(async () => {
        services.require(subscription.endpoint);
        requireKey(subscription.keys.p256dh);
        const { createdAt } = (await tokens.list()).find((token) => token.name === name) ?? {};
        if (!createdAt) throw notStored();
        await sync();
        const others = (await listSubscriptions(records)).filter(
          (it) => it.endpoint !== subscription.endpoint,
        );
        if (others.length >= limits.pushSubscriptions) throw tooMany("The server", limits.pushSubscriptions);
        if (others.filter(({ token }) => token.name === name).length >= PER_TOKEN)
          throw tooMany("This token", PER_TOKEN);
        // The library warns of `localhost` at every push.
        const subject = `https://${host.replace(/^localhost\b(?![.-])/, "127.0.0.1")}`;
        const value = JSON.stringify({ ...subscription, token: { name, createdAt }, subject });
        await records.put(SUBSCRIPTIONS, keyOf(subscription.endpoint), value);
        await sync();
      }),
    unsubscribe: ({ name }, endpoint) =>
      inOrder(async () => {
        const key = keyOf(endpoint);
        if ((await readSubscription(records, key))?.token.name === name) await remove(key);
      }),
    close,
    [Symbol.asyncDispose]: close,
  };
}

function requireKey(p256dh: string): void {
  const curve = createECDH("prime256v1");
  curve.generateKeys();
  if (tryOrUndefined(() => curve.computeSecret(p256dh, "base64url"))) return;
  throw new ThreadkeepError("invalid", "The subscription's p256dh is not a P-256 public key.", {
    hint: "Send what the browser's PushSubscription.toJSON() gives.",
  });
}

const notStored = () =>
  new ThreadkeepError(
    "unsupported",
    "The server's own admin token cannot be revoked, so it gets no pushes.",
    {
      hint: "Sign in with a link: threadkeep token link NAME",
    },
  );

const tooMany = (who: string, limit: number) =>
  new ThreadkeepError("too_large", `${who} pushes to ${limit} browsers, which is the limit.`, {
    hint: "Sign out of one, or revoke its token.",
  });

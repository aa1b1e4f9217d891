import { createECDH } from "node:crypto";
import { createRunner } from "@threadkeep/engine";
import { nameOfItem } from "@threadkeep/internal/inbox/item";
import { decrypt, startPushService } from "@threadkeep/test-fixtures/push-service.ts";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { scriptedHarness } from "@threadkeep/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { serving, until } from "./serving.ts";

/** A message `ask COMMAND` waits for an approval, and any other fails. */
async function setUp() {
  const service = await startPushService();
  const pushOptions = { allowedOrigins: [service.origin], retryDelaysMs: [10] };
  const server = await serving({ pushOptions });
  const harness = scriptedHarness({
    async script(turn) {
      const [, command] = /^ask (.*)/.exec(turn.parts[0].text) ?? [];
      if (!command) throw new Error(turn.parts[0].text);
      await turn.requestApproval({ toolCallId: "a", action: { kind: "execute", input: { command } } });
    },
  });
  const runner = createRunner({
    store: server.store,
    harnesses: [harness],
    claim: "none",
    workspace: { project: tempDir() },
  });
  onTestFinished(() => runner.close());
  return {
    ...server,
    service,
    restart: () => serving({ store: server.store, pushOptions }),
    async run(id, text, more = {}) {
      await server.backend.send(id, { text, harness: "scripted", ...more });
      return (await runner.drive(id)).waitingOn;
    },
    async subscribe(name, scopes = ["read"], more = {}) {
      const client = server.client({ token: await server.token(name, scopes, more) });
      const browser = service.subscribe(await client.getPushKey());
      await client.subscribeToPush(browser.subscription);
      return { ...browser, client };
    },
    subscribed: async () => (await server.store.records.list("push-subscriptions")).length,
  };
}

test("the stand-in decrypts the example of RFC 8291, section 5", () => {
  const browser = createECDH("prime256v1");
  browser.setPrivateKey("q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94", "base64url");
  const body =
    "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN";
  const auth = Buffer.from("BTBZMqHH6r4Tts7J_aSIgg", "base64url");
  expect(decrypt(Buffer.from(body, "base64url"), browser, auth)).toBe(
    "When I grow up, I want to be a watermelon",
  );
});

test("each item of the inbox is pushed, with nothing that an agent or a user wrote", async () => {
  const { run, subscribe } = await setUp();
  const phone = await subscribe("phone");
  const wait = await run("named-by-an-agent", "ask deploy --key hunter2");
  expect(await phone.until(1)).toEqual([{ title: "Approval needed", item: nameOfItem(wait) }]);
  await run("b", "a secret error");
  await phone.until(2);
  await run("d", "go", { harness: "missing" });
  const item = expect.stringMatching(/^[a-z0-9]+-\d+$/);
  expect((await phone.until(3)).slice(1)).toEqual([
    { title: "A turn failed", item },
    { title: "A turn is blocked", item },
  ]);
});

test("a token hears only of what it may see", async () => {
  const { run, subscribe } = await setUp();
  const all = await subscribe("all");
  const narrow = await subscribe("ci", ["approve"], { prefix: "ci-" });
  await run("other", "ask a");
  await run("ci-1", "fail");
  await all.until(2);
  const wait = await run("ci-2", "ask b");
  expect(await narrow.until(1)).toEqual([{ title: "Approval needed", item: nameOfItem(wait) }]);
});

test("pushes end with their token, even if another takes its name, and with an unsubscribe", async () => {
  const { run, subscribe, tokens, token, subscribed } = await setUp();
  const [revoked, left, staying] = [await subscribe("a"), await subscribe("b"), await subscribe("c")];
  await tokens.revoke("a");
  await token("a", ["read"]);
  await left.client.unsubscribeFromPush(staying.subscription.endpoint);
  await left.client.unsubscribeFromPush(left.subscription.endpoint);
  await run("x", "ask a");
  await staying.until(1);
  await until(async () => expect(await subscribed()).toBe(1));
  expect([revoked.pushes, left.pushes]).toEqual([[], []]);
});

test("an unsubscribe leaves no outbox, even if another server was still pushing", async () => {
  const { run, subscribe, restart, store } = await setUp();
  const phone = await subscribe("phone");
  const other = await restart();
  await phone.client.unsubscribeFromPush(phone.subscription.endpoint);
  const outboxes = () => store.records.list("push-outboxes");
  const written = new Promise((resolve) => {
    const { put } = store.records;
    vi.spyOn(store.records, "put").mockImplementation(async (kind, key, value, options) => {
      const isWritten = await put(kind, key, value, options);
      // The other server dies before it has found out that the subscription is gone.
      if (isWritten && kind === "push-outboxes") resolve(void other.push.close());
      return isWritten;
    });
  });
  await run("x", "ask a");
  await written;
  await other.push.close();
  await restart();
  expect(await outboxes()).toEqual([]);
});

test("a refused push is tried again, and a subscription that is gone is removed", async () => {
  const { run, subscribe, subscribed } = await setUp();
  const [busy, gone, expired] = [await subscribe("a"), await subscribe("b"), await subscribe("c")];
  busy.refusals.push(500);
  gone.refusals.push(410);
  expired.refusals.push(404);
  await run("x", "ask a");
  await busy.until(1);
  await until(async () => expect(await subscribed()).toBe(1));
});

test("a server that starts again pushes what came meanwhile, but not what was dealt with", async () => {
  const { run, subscribe, push, backend, restart } = await setUp();
  const phone = await subscribe("phone");
  await push.close();
  await run("x", "ask settled");
  await backend.cancel("x");
  const wait = await run("x", "ask open");
  const again = await restart();
  await phone.until(1);
  await again.push.close();
  expect(phone.pushes.map((text) => JSON.parse(text).item)).toEqual([nameOfItem(wait)]);
});

test("a subscription is refused for an address that is no push service, a bad key, or the server's own token", async () => {
  const { subscribe, client: admin, subscribed } = await setUp();
  const { client, subscription } = await subscribe("phone");
  const refusal = (changes, by = client) =>
    by.subscribeToPush({ ...subscription, ...changes }).catch(({ code }) => code);
  for (const endpoint of [
    "http://127.0.0.1:1/x",
    "https://fcm.googleapis.com.example.com/x",
    "https://web.push.apple.com@example.com/x",
    "http://fcm.googleapis.com/x",
  ])
    expect(await refusal({ endpoint })).toBe("forbidden");
  expect(await refusal({ keys: { ...subscription.keys, p256dh: "B".repeat(87) } })).toBe("invalid");
  expect(await refusal({}, admin())).toBe("unsupported");
  expect(await subscribed()).toBe(1);
});

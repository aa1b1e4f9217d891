import { once } from "node:events";
import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "@threadkeep/test-fixtures/postgres.js";
import { startTcpProxy } from "@threadkeep/test-fixtures/tcp-proxy.ts";
import { expect, onTestFinished, test } from "vitest";
import { client, gather, serving, standIn, until } from "./serving.ts";

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

async function forward(target, { method, url, headers }, body, reply) {
  const outgoing = request(target + url, { method, headers })
    .on("error", () => {})
    .end(body);
  reply?.once("close", () => outgoing.destroy());
  return once(outgoing, "response").then(
    ([response]) => response.on("error", () => {}),
    () => undefined,
  );
}

/** Spoils 30% of requests and 30% of replies, and of the chunks of a stream. */
function hostileProxy(target, faults) {
  let seed = 1;
  function fate(...kinds) {
    seed = (seed * 48271) % 2147483647;
    const kind = kinds[Math.floor((seed / 2147483647 / 0.3) * kinds.length)];
    if (kind) faults[kind] = (faults[kind] ?? 0) + 1;
    return kind;
  }
  return standIn(async (incoming, reply) => {
    const body = await buffer(incoming).catch(() => "");
    const onTheWay = fate("drop request", "delay request", "repeat request");
    if (onTheWay === "drop request") return reply.destroy();
    if (onTheWay === "delay request") await sleep(30);
    if (onTheWay === "repeat request")
      void forward(target, incoming, body, reply).then((answer) => answer?.resume());
    const answer = await forward(target, incoming, body, reply);
    if (!answer) return reply.destroy();
    reply.writeHead(answer.statusCode, answer.headers);
    try {
      for await (const chunk of answer) {
        const back = fate("drop reply", "delay reply", "cut reply");
        if (back === "drop reply") return reply.destroy();
        if (back === "cut reply")
          return reply.write(chunk.subarray(0, chunk.length / 2), () => reply.destroy());
        if (back === "delay reply") await sleep(30);
        reply.write(chunk);
      }
      reply.end();
    } catch {
      reply.destroy();
    }
  });
}

test("through a hostile proxy 1,000 sends are each admitted once, and a follower sees every event once, in order", async () => {
  const { url, backend } = await serving();
  const faults = {};
  const remote = client({ url: await hostileProxy(url, faults) });
  const followed = gather(remote.follow("c"));
  const receipts = [];
  await Promise.all(
    upTo(40).map(async (lane) => {
      for (const index of upTo(25))
        receipts.push({
          text: `${lane}.${index}`,
          ...(await remote.send("c", { text: `${lane}.${index}` })),
        });
    }),
  );
  await until(() => expect(followed.items.length).toBeGreaterThanOrEqual(1001));

  expect(followed.seqs()).toEqual(upTo(1001));
  expect((await backend.verify("c")).events).toBe(1001);
  expect(receipts.map(({ seq }) => followed.items[seq - 1].data.parts[0].text)).toEqual(
    receipts.map(({ text }) => text),
  );
  expect(Object.values(faults).filter((count) => count > 50)).toHaveLength(6);
});

test("a stream that goes silent is opened again, and an idle healthy one is not", async () => {
  const { port, tick } = await serving({ heartbeatMs: 100 });
  const [spoilt, control] = [await startTcpProxy(port), await startTcpProxy(port)];
  const [first, second] = [spoilt, control].map((proxy) => {
    onTestFinished(proxy.close);
    return gather(client({ url: `http://127.0.0.1:${proxy.port}`, silenceMs: 2000 }).follow("c"));
  });
  await until(() => expect([first.seqs(), second.seqs()]).toEqual([[1], [1]]));
  spoilt.links[0].silence();
  for (const _ of upTo(3)) await tick();
  await until(() => expect(first.seqs()).toEqual(upTo(4)));
  // By now the control has been idle for longer than the limit on silence.
  spoilt.links.findLast(({ sent }) => sent).silence();
  const before = spoilt.links.length;
  await until(() => expect(spoilt.links.length).toBeGreaterThan(before));
  expect([second.seqs(), control.links.length]).toEqual([upTo(4), 1]);
});

function bufferingProxy(target, honoursHeader, seen) {
  return standIn(async (incoming, reply) => {
    seen.push(incoming.headers.accept);
    const answer = await forward(target, incoming, await buffer(incoming), reply);
    if (!answer) return;
    if (honoursHeader && answer.headers["x-accel-buffering"] === "no")
      return answer.pipe(reply.writeHead(answer.statusCode, answer.headers));
    const body = await buffer(answer).catch(() => "");
    reply.writeHead(answer.statusCode, answer.headers).end(body);
  });
}

test.each([
  [true, false],
  [false, true],
])(
  "behind a buffering proxy that honours the header (%s), events and changes still come; by polling: %s",
  async (honours, polls) => {
    const { url, tick } = await serving();
    const seen = [];
    const remote = client({
      url: await bufferingProxy(url, honours, seen),
      firstByteMs: honours ? 30_000 : 200,
      pollMs: 20,
    });
    const followed = gather(remote.follow("c"));
    await until(() => expect(followed.seqs()).toEqual([1]));
    await tick();
    await until(() => expect(followed.seqs()).toEqual([1, 2]));
    expect(seen.includes("application/json")).toBe(polls);

    const changes = gather(remote.changes());
    for (const lastSeq of [3, 4]) {
      await tick();
      await until(() => expect(changes.items.at(-1)?.conversation.lastSeq).toBe(lastSeq));
    }
  },
);

test.each([
  "http://example.com",
  "http://127.0.0.1.example.com",
  "ftp://localhost",
  "localhost:7420",
  "https://me:pw@example.com",
])("%s is refused as a server's address", (url) =>
  expect(() => client({ url })).toThrow(expect.objectContaining({ code: "invalid" })),
);

test("a redirect is not followed", async () => {
  const { url, logged } = await serving();
  const redirecting = await standIn((incoming, reply) =>
    reply.writeHead(307, { location: url + incoming.url }).end(),
  );
  const remote = client({ url: redirecting });
  await expect(remote.getConversation("c")).rejects.toMatchObject({
    code: "not_ready",
    message: expect.stringContaining("redirect"),
  });
  expect(await gather(remote.follow("c")).ended).toMatchObject({ code: "not_ready" });
  expect(logged).toEqual([]);
});

test.each([
  [502, "unavailable"],
  [200, "not_ready"],
  [413, "too_large"],
])("a proxy's HTML page with status %i is %s, and is not quoted", async (status, code) => {
  const url = await standIn((_, reply) =>
    reply.writeHead(status, { "content-type": "text/html; charset=utf-8" }).end("<h1>Oops</h1>"),
  );
  const message = `${url} answered ${status} with text/html that is not from Threadkeep's API.`;
  await expect(client({ url, retryForMs: 100 }).getConversation("c")).rejects.toMatchObject({
    code,
    message,
  });
});

test("an attempt's time limit covers the body", async () => {
  const url = await standIn((_, reply) =>
    reply.writeHead(200, { "content-type": "application/json" }).write("{"),
  );
  await expect(client({ url, attemptMs: 100, retryForMs: 0 }).getConversation("c")).rejects.toMatchObject({
    code: "timeout",
  });
});

test("a retry waits as long as Retry-After says, and keeps its key", async () => {
  const server = await serving();
  const attempts = [];
  const url = await standIn(async (incoming, reply) => {
    if (attempts.push([performance.now(), incoming.headers["idempotency-key"]]) === 1)
      return reply.writeHead(429, { "retry-after": "1" }).end();
    (await forward(server.url, incoming, await buffer(incoming))).pipe(reply);
  });
  const troubles = [];
  await client({ url, onTrouble: (error) => troubles.push(error?.code) }).send("c", { text: "hi" });
  const [[first, key], [second, sameKey]] = attempts;
  expect([second - first > 990, sameKey, troubles]).toEqual([true, key, ["rate_limited", undefined]]);
});

test("when a reply is lost, a cancel ends one turn, a removal succeeds, and an event is not sent again", async () => {
  const { url: target, backend } = await serving();
  const lost = new Set();
  const url = await standIn(async (incoming, reply) => {
    const answer = await forward(target, incoming, await buffer(incoming));
    if (lost.has(incoming.method + incoming.url)) return answer.pipe(reply.writeHead(answer.statusCode));
    lost.add(incoming.method + incoming.url);
    answer.resume();
    reply.destroy();
  });
  const remote = client({ url });
  for (const text of ["a", "b"]) await backend.send("c", { text });
  await remote.cancel("c");
  await expect(remote.emitEvent("c", { type: "x.once" })).rejects.toMatchObject({ class: "unknown" });
  expect(await backend.getConversation("c")).toMatchObject({ turnId: "t2", lastSeq: 5 });
  await expect(remote.removeConversation("c")).resolves.toBeUndefined();
});

test("an address at which nothing listens is unavailable", async () => {
  const url = `http://127.0.0.1:${await freePort()}`;
  await expect(client({ url, retryForMs: 100 }).listHarnesses()).rejects.toMatchObject({
    code: "unavailable",
    message: expect.stringContaining("ECONNREFUSED"),
  });
});

test("a status that a later release adds passes through, and one that is no word does not", async () => {
  const { backend } = await serving();
  const conversation = await backend.createConversation({ id: "c" });
  const listing = async (status) => {
    const body = JSON.stringify({ conversations: [{ ...conversation, status }] });
    const url = await standIn((_, reply) =>
      reply.writeHead(200, { "content-type": "application/json" }).end(body),
    );
    return client({ url, retryForMs: 0 }).listConversations();
  };
  expect(await listing("archived")).toMatchObject({ conversations: [{ id: "c", status: "archived" }] });
  for (const status of [7, undefined])
    await expect(listing(status)).rejects.toMatchObject({ code: "not_ready" });
});

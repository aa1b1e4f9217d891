import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createFileStore } from "@threadkeep/store-file";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { createMemoryStore } from "@threadkeep/testkit";
import { Hono } from "hono";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../src/server/index.ts";
import { ADMIN, client, gather, serving, until } from "./serving.ts";

const MESSAGES = "/v1/conversations/c/messages";

function rawRequest(port, line, headers) {
  const socket = connect(port, "127.0.0.1").on("error", () => {});
  onTestFinished(() => socket.destroy());
  socket.write(
    [`${line} HTTP/1.1`, "Host: localhost", `Authorization: Bearer ${ADMIN}`, ...headers, "", ""].join(
      "\r\n",
    ),
  );
  return socket;
}

test("a key in the header admits once, and an error is a problem with a code and a class", async () => {
  const { call } = await serving();
  const send = (text) =>
    call("POST", MESSAGES, {
      body: { parts: [{ type: "text", text }] },
      headers: { "idempotency-key": "k" },
    });
  const [first, again, other] = [await send("a"), await send("a"), await send("b")];
  expect(again.json).toEqual({ ...first.json, duplicate: true });
  expect(other.headers.get("content-type")).toBe("application/problem+json");
  expect(other.json).toMatchObject({
    status: 409,
    title: "Conflict",
    code: "key_conflict",
    class: "request",
  });
});

test.each([
  ["POST", MESSAGES, "{", "invalid"],
  ["POST", MESSAGES, "null", "invalid"],
  ["POST", MESSAGES, new Uint8Array([0x22, 0xff, 0x22]), "invalid"],
  ["POST", MESSAGES, `${"[".repeat(100_000)}${"]".repeat(100_000)}`, "too_large"],
  ["POST", "/v1/conversations/..%2Fx/messages", "{}", "invalid"],
  ["GET", "/v1/conversations/%E0%A4%A", undefined, "invalid"],
  ["GET", "/v1/conversations/c/events?limit=many", undefined, "invalid"],
  ["GET", "/v1/conversations/c/events?lmit=1", undefined, "invalid"],
  ["GET", "/v1/conversations/c/events?after=9", undefined, "invalid_cursor"],
  ["GET", "/v2/nothing", undefined, "not_found"],
])("bad request %# is refused by name", async (method, path, body, code) => {
  expect((await (await serving()).call(method, path, { body })).json.code).toBe(code);
});

test("brackets inside a string are no nesting, and a byte order mark is no error", async () => {
  const { call } = await serving();
  const body = `\ufeff${JSON.stringify({ text: `\\"${"[{".repeat(100)}` })}`;
  expect((await call("POST", MESSAGES, { body })).status).toBe(200);
});

test("a body of 100 MB is refused before it is sent, or as soon as it passes the limit", async () => {
  const { port } = await serving();
  const declared = rawRequest(port, `POST ${MESSAGES}`, ["Content-Length: 100000000"]);
  expect(String((await once(declared, "data"))[0])).toMatch(/^HTTP\/1.1 413/);

  const chunked = rawRequest(port, `POST ${MESSAGES}`, ["Transfer-Encoding: chunked"]);
  const answer = once(chunked, "data");
  for (let sent = 0; sent < 9; sent++) chunked.write(`100000\r\n${" ".repeat(2 ** 20)}\r\n`);
  expect(String((await answer)[0])).toMatch(/^HTTP\/1.1 413/);
});

test("a client that never reads is dropped, and the server takes little from the log for it", async () => {
  const memory = createMemoryStore();
  let furthest = 0;
  const read = (id, slice) => {
    furthest = Math.max(furthest, slice.after ?? 0);
    return memory.read(id, slice);
  };
  const { port, tick, streams } = await serving({ store: { ...memory, read }, stallMs: 500 });
  for (let count = 0; count < 100; count++) await tick("x".repeat(1_000_000));
  furthest = 0;
  const socket = rawRequest(port, "GET /v1/conversations/c/events", ["Accept: text/event-stream"]);
  await once(socket, "readable");
  await until(async () => expect(await streams()).toBe(0));
  await once(socket.resume(), "close");
  expect(furthest).toBeLessThan(30);
});

test("a stream goes on from Last-Event-ID, with cursors as ids, and sends heartbeats", async () => {
  const { url, tick, backend, streams } = await serving({ heartbeatMs: 30 });
  await tick(1);
  const { cursor } = await backend.getEvents("c");
  const third = await tick("line\nbreak");
  const headers = { authorization: `Bearer ${ADMIN}`, accept: "text/event-stream", "last-event-id": cursor };
  const response = await fetch(`${url}/v1/conversations/c/events?after=0`, { headers });
  expect(response.headers.get("x-accel-buffering")).toBe("no");
  let text = "";
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (/}\n\n(:\n\n)+$/.test(text)) break;
  }
  expect(text.replaceAll(/^:\n\n/gm, "")).toBe(
    `retry: 1000\n\nid: 3.${third.hash.slice(0, 16)}\ndata: ${JSON.stringify(third)}\n\n`,
  );
  await until(async () => expect(await streams()).toBe(0));
});

test("a token is held to its rate, and told when to come back", async () => {
  const { call, token } = await serving({ rateLimit: 1 });
  const [busy, calm] = [await token("busy", ["read"]), await token("calm", ["read"])];
  const answers = await Promise.all(
    Array.from({ length: 30 }, () => call("GET", "/v1/token", { token: busy })),
  );
  const refused = answers.find(({ status }) => status === 429);
  expect([refused.json.class, refused.headers.get("retry-after")]).toEqual(["transient", "1"]);
  expect((await call("GET", "/v1/token", { token: calm })).status).toBe(200);
});

test("no answer holds a path or a stack, and no log holds a token or a prompt", async () => {
  const dir = tempDir();
  const files = createFileStore({ dir });
  onTestFinished(files.close);
  const store = {
    ...files,
    isLeased: () => Promise.reject(new Error(`boom in ${dir}`)),
    remove: () => files.remove("c").then(() => store.isLeased()),
  };
  const { call, logged, tick } = await serving({ store });
  await call("POST", `${MESSAGES}?note=my-prompt`, {
    body: { text: "my-prompt" },
    headers: { "idempotency-key": "my-prompt" },
  });
  await call("POST", MESSAGES, { body: '{"text": "my-prompt' });
  await tick();
  const path = join(dir, "conversations/c/events.jsonl");
  writeFileSync(path, readFileSync(path, "utf8").replace('"message.admitted"', "\0"));

  const answers = [
    await call("GET", "/v1/conversations/c/verify"),
    await call("DELETE", "/v1/conversations/c"),
  ];
  expect(answers.map(({ json }) => json.code)).toEqual(["corrupt", "internal"]);
  expect(answers[0].json.detail).toContain("event 2");
  for (const { text } of answers) expect(text).not.toMatch(/\/|boom| at /);
  expect(logged.at(-1)).toMatchObject({
    route: "/v1/conversations/{id}",
    status: 500,
    actor: "admin",
    detail: expect.stringContaining("boom"),
  });
  expect(JSON.stringify(logged)).not.toMatch(new RegExp(`${ADMIN}|my-prompt`));
});

test("metrics count requests by route, and not by what a client typed", async () => {
  const { call } = await serving();
  for (const path of ["/v1/conversations/c", "/v1/conversations/C", '/odd"path']) await call("GET", path);
  const { text } = await call("GET", "/metrics");
  expect(text).toContain(
    'threadkeep_http_requests_total{method="GET",route="/v1/conversations/{id}",status="200"} 2\n',
  );
  expect(text).toContain('threadkeep_http_request_duration_seconds_bucket{le="+Inf"} 3\n');
  expect(text).not.toContain("odd");
});

test("it can be mounted under a path in another app", async () => {
  const { api, tick } = await serving();
  const app = new Hono().get("/", (context) => context.text("mine")).mount("/threadkeep", api.fetch);
  await using host = await listen({ fetch: app.fetch, close: api.close });
  const mounted = client({ url: `${host.url}/threadkeep/` });
  const followed = gather(mounted.follow("c"));
  await mounted.send("c", { text: "hi" });
  await tick();
  await until(() => expect(followed.seqs()).toEqual([1, 2, 3]));
});

test("a port that is taken says so", async () => {
  const { api, port } = await serving();
  await expect(listen(api, { port })).rejects.toMatchObject({
    code: "not_ready",
    hint: expect.stringContaining("--port"),
  });
});

test("a key that is not ASCII is refused in the header, where it would admit the message a second time", async () => {
  const { call, backend } = await serving();
  await call("POST", "/v1/conversations/c/messages", { body: { text: "true", key: "é" } });
  const headers = { "idempotency-key": Buffer.from("é").toString("latin1") };
  const { json } = await call("POST", "/v1/conversations/c/messages", { body: { text: "true" }, headers });
  expect(json).toMatchObject({ code: "invalid", hint: expect.stringContaining("body") });
  expect((await backend.getConversation("c")).unfinishedTurns).toBe(1);
});

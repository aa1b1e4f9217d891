import { limits } from "@threadkeep/contract";
import { createFileStore } from "@threadkeep/store-file";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, onTestFinished, test, vi } from "vitest";
import { signIn } from "../src/client/index.ts";
import { gather, serving, until } from "./serving.ts";

const MINUTE = 60_000;
const WEEK = 7 * 24 * 60 * MINUTE;
const ADA = { name: "ada", scopes: ["read"] };
const refused = { code: "unauthorized", hint: expect.stringContaining("token link") };

function skipAhead(ms) {
  vi.setSystemTime(Date.now() + ms);
  onTestFinished(() => void vi.useRealTimers());
}

test("a link gives an ordinary token with its grant for a week, and the store holds neither secret", async () => {
  const { url, tokens, store, client, logged } = await serving();
  const { code } = await tokens.createLink({ ...ADA, prefix: "PR-" });
  const stored = await store.records.list("links");
  const { token, ...grant } = await signIn({ url, code });
  expect(grant).toMatchObject({
    name: expect.stringMatching(/^ada-[0-9a-f]{4}$/),
    scopes: ["read"],
    prefix: "pr-",
  });
  expect(Math.round((Date.parse(grant.expiresAt) - Date.now()) / MINUTE)).toBe(WEEK / MINUTE);
  expect(await client({ token }).getGrant()).toEqual(grant);
  expect(await tokens.list()).toEqual([{ ...grant, createdAt: expect.any(String) }]);
  expect(stored).toHaveLength(1);
  expect(JSON.stringify([stored, await store.records.list("tokens"), logged])).not.toMatch(
    RegExp(`${code}|${token}`),
  );
  await tokens.revoke(grant.name);
  await expect(client({ token }).getGrant()).rejects.toMatchObject({ code: "unauthorized" });
});

test("of many who race for a link on two servers, one gets a token", async () => {
  const dir = tempDir();
  const stores = [createFileStore({ dir }), createFileStore({ dir })];
  for (const store of stores) onTestFinished(() => store.close());
  const servers = [await serving({ store: stores[0] }), await serving({ store: stores[1] })];
  const { code } = await servers[0].tokens.createLink(ADA);
  const tries = Array.from({ length: 10 }, (_, at) => signIn({ url: servers[at % 2].url, code }));
  const outcomes = (await Promise.allSettled(tries)).map(({ reason }) => reason?.code ?? "token");
  expect(outcomes.sort()).toEqual(["token", ...Array(9).fill("unauthorized")]);
  expect(await servers[1].tokens.list()).toHaveLength(1);
});

test.each([[false], [true]])("a link (local: %s) works once, and for 15 minutes", async (local) => {
  const { url, tokens, store } = await serving();
  const [early, late] = [
    await tokens.createLink({ ...ADA, local }),
    await tokens.createLink({ ...ADA, local }),
  ];
  expect(await store.records.list("links")).toHaveLength(local ? 0 : 2);
  skipAhead(14 * MINUTE);
  await signIn({ url, code: early.code });
  await expect(signIn({ url, code: early.code })).rejects.toMatchObject(refused);
  skipAhead(MINUTE);
  await expect(signIn({ url, code: late.code })).rejects.toMatchObject(refused);
});

test("a new link sweeps expired links and their tokens, and no other", async () => {
  const { url, tokens, store, token } = await serving();
  await token("by-name", ["read"], { expiresAt: new Date().toISOString() });
  await signIn({ url, ...(await tokens.createLink(ADA)) });
  const lasting = await signIn({ url, ...(await tokens.createLink({ ...ADA, lifetimeMs: 2 * WEEK })) });
  await tokens.createLink(ADA);
  skipAhead(WEEK);
  await tokens.createLink(ADA);
  expect((await tokens.list()).map(({ name }) => name)).toEqual([lasting.name, "by-name"]);
  expect(await store.records.list("links")).toHaveLength(1);
});

test("a link whose token could not be made is refused at once", async () => {
  const { tokens } = await serving();
  for (const bad of [
    { name: "a".repeat(limits.idChars) },
    { scopes: [] },
    { lifetimeMs: 0 },
    { lifetimeMs: 1e18 },
  ])
    await expect(tokens.createLink({ ...ADA, ...bad })).rejects.toMatchObject({ code: "invalid" });
});

test("signing out ends a link's token and its streams, and leaves any other token", async () => {
  const { url, tokens, client, token, streams } = await serving();
  const linked = client(await signIn({ url, ...(await tokens.createLink(ADA)) }));
  const following = gather(linked.follow("c"));
  await until(async () => expect(await streams()).toBe(1));
  await linked.signOut();
  expect(await following.ended).toMatchObject({ code: "unauthorized" });
  await expect(linked.signOut()).resolves.toBeUndefined();

  for (const other of [client(), client({ token: await token("ci", ["read"]) })]) {
    await other.signOut();
    await expect(other.getGrant()).resolves.toHaveProperty("name");
  }
});

test("a large body is refused, and a flood of bad codes is limited without keeping a good one out", async () => {
  const { api, tokens, call } = await serving();
  const post = (code) =>
    api.fetch(new Request("http://localhost/v1/sign-in", { method: "POST", body: JSON.stringify({ code }) }));
  const large = "a".repeat(1024);
  expect((await post(large)).status).toBe(413);
  expect((await call("POST", "/v1/sign-in", { token: null, body: { code: large } })).status).toBe(413);
  const { code } = await tokens.createLink(ADA);
  const answers = await Promise.all([...Array(400).fill("wrong"), code].map(post));
  expect([...new Set(answers.map(({ status }) => status))]).toEqual([401, 429, 200]);
});

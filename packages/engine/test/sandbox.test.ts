import { expect, test } from "vitest";
import { createBackend } from "../src/index.ts";
import { createMasker } from "../src/output/masking.ts";
import { planAccess, sandboxSettings } from "../src/sandbox/access.ts";
import { createRefusedHosts } from "../src/sandbox/refused-hosts.ts";
import { say, scene } from "./scene.ts";

const ok = async (turn) => say(turn, "ok.");
const credentials = { MY_KEY: { hosts: ["api.example.com"], baseUrlEnv: ["MY_BASE_URL"] } };
const access = (env, settings = {}) => planAccess(env, { id: "a", credentials }, settings, createMasker([]));

test("a conversation stays sandboxed until a message says otherwise, which its profile can forbid", async () => {
  const { store, events } = scene(ok);
  const backend = createBackend({
    store,
    defaultHarness: "a",
    profiles: { on: { sandbox: {} }, off: { sandbox: false } },
  });
  const send = (more) => backend.send("c", { text: "go", ...more });
  for (const more of [{}, { sandbox: true }, { profile: "off" }, { sandbox: false }, { profile: "on" }])
    await send(more);
  await expect(send({ sandbox: false })).rejects.toMatchObject({ code: "forbidden" });
  await send({ harness: "b" });
  expect((await events("message.admitted")).map(({ data }) => data.sandbox)).toEqual([
    undefined,
    true,
    true,
    false,
    true,
    true,
  ]);
});

test.each([
  ["the harness would not keep to it", false, { sandbox: true }, "unsupported"],
  ["the runner has no isolating hands", true, { sandbox: true }, "not_ready"],
  ["only the runner knows that the profile asks for one", true, { profile: "p" }, "not_ready"],
])("a turn is blocked, not run bare, when %s", async (_, usesSandbox, message, code) => {
  const { harness, send, runner, types } = scene(ok);
  await send("go", message);
  const options = { harnesses: [{ ...harness, usesSandbox }], profiles: { p: { sandbox: true } } };
  expect(await runner(options).drive("c")).toMatchObject({ outcome: "blocked", error: { code } });
  expect(await types()).not.toContain("turn.started");
});

test("hands are not loaded for a harness that has no use for them", async () => {
  const { harness, send, runner } = scene(ok);
  const fail = () => Promise.reject(new Error("loaded"));
  await send();
  const options = {
    harnesses: [{ ...harness, usesSandbox: "if-isolated" }],
    hands: { local: fail, isolated: fail },
  };
  expect(await runner(options).drive("c")).toMatchObject({ outcome: "done" });
});

test.each([
  [undefined, { MY_KEY: ["api.example.com"] }],
  ["https://gateway.example.com/v1", { MY_KEY: ["gateway.example.com:443"] }],
  ["http://[::1]:8080", { MY_KEY: ["[::1]:8080"] }],
  ["gateway.example.com", {}],
])("with the base URL %s, the key is for %j", (url, expected) => {
  expect(access({ MY_KEY: "k", ...(url && { MY_BASE_URL: url }) }).credentials).toEqual(expected);
});

test("what looks like a secret and is for no host is withheld", () => {
  const secrets = {
    AWS_SECRET_ACCESS_KEY: "x",
    https_proxy: "http://me:pw@proxy.example.com",
    HTTP_PROXY: "me:pw@proxy.example.com",
    MY_CUSTOM_HEADERS: "X-Login: x",
    MY_CONFIG: `{"key":"ghp_${"a".repeat(36)}"}`,
  };
  const plain = { MY_KEY: "k", SKIP_AUTH: "1", GIT_AUTHOR_EMAIL: "me@example.com" };
  const { env, withheld } = access({ ...secrets, ...plain });
  expect([env, withheld]).toEqual([plain, Object.keys(secrets)]);
});

test("a profile adds its hosts and its servers', and cannot make a read-only workspace writable", () => {
  const profile = {
    sandbox: { allowedHosts: ["b"], readOnly: false },
    mcpServers: { m: { url: "https://c/mcp" } },
  };
  expect(sandboxSettings({ allowedHosts: ["a"], readOnly: true }, profile)).toMatchObject({
    allowedHosts: ["a", "b", "c:443"],
    readOnly: true,
  });
});

test("refused hosts wait for a turn, count once in each, and cannot flood it", () => {
  const [first, second] = [[], []];
  const refusals = createRefusedHosts();
  refusals.report("h0");
  refusals.sendTo(({ data }) => first.push(data));
  for (let at = 0; at < 100; at++) refusals.report(`h${at}`);
  refusals.sendTo(({ data }) => second.push(data));
  refusals.report("h0");
  expect([first.length, first.at(-1), second]).toEqual([32, { host: "h31", last: true }, [{ host: "h0" }]]);
});

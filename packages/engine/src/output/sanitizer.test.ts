import { limits } from "@threadkeep/contract";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createMasker } from "./masking.ts";
import { createSanitizer } from "./sanitizer.ts";
import { secretsIn } from "./secrets.ts";

const SECRET = "correct horse.battery";
const GITHUB = `ghp_${"a1".repeat(18)}`;
const PEM = `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}\n${"B".repeat(64)}`;
const masker = createMasker([{ name: "MY_KEY", value: SECRET }]);

function stored(events) {
  const sanitizer = createSanitizer(masker);
  return [...events.flatMap(sanitizer.push), ...sanitizer.end()];
}
const text = (value) => ({ type: "agent.text", data: { text: value } });
const update = (data) => ({ type: "tool.updated", data: { toolCallId: "c", ...data } });

test("known values and well-known shapes are masked, and look-alikes are not", () => {
  expect(masker.mask(`a${SECRET}b ${GITHUB}, ${PEM}\nreboot`)).toBe(
    "a[secret:MY_KEY]b [secret:github-token], [secret:private-key]\nreboot",
  );
  const harmless = "task-management-for-very-large-teams-everywhere sk-learn npm_config_cache";
  expect(masker.mask(harmless)).toBe(harmless);
});

test("text is masked the same however it is split, and no chunk holds half a character", async () => {
  const piece = fc.constantFrom(SECRET, GITHUB, PEM, "correct", "ghp_", "😀", " ", "x", "\n", "\\n", "-");
  const property = fc.property(
    fc.array(piece),
    fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 }),
    (pieces, sizes) => {
      const whole = pieces.join("");
      const chunks = [];
      for (let at = 0; at < whole.length; at += chunks.at(-1).length) {
        chunks.push(whole.slice(at, at + sizes[chunks.length % sizes.length]));
      }
      const texts = stored(chunks.map(text)).map(({ data }) => data.text);
      expect(texts.join("")).toBe(masker.mask(whole));
      expect(texts.every((chunk) => chunk.isWellFormed())).toBe(true);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a secret is masked when another event falls between its halves", () => {
  const events = stored([text(SECRET.slice(0, 9)), { type: "agent.usage", data: {} }, text(SECRET.slice(9))]);
  expect(events.at(-1)).toEqual(text("[secret:MY_KEY]"));
});

test.each([0, 1, 2, 3])(
  "a long result keeps its head and tail, masked and cut between code points (%i)",
  (shift) => {
    const edge = "x".repeat(limits.toolResultBytes / 2 - 40);
    for (const output of [
      `${"a".repeat(shift)}${"😀".repeat(600_000)}`,
      `${edge}${SECRET}${edge}${edge}${SECRET}${edge}`,
    ]) {
      const [{ data }] = stored([update({ output })]);
      const chunks = output.match(/[\s\S]{1,9999}/g).map((outputDelta) => update({ outputDelta }));
      const streamed = stored([...chunks, update({ status: "completed" })]);
      expect(streamed.map((event) => event.data.outputDelta ?? "").join("")).toBe(data.output);
      expect([data.cut, streamed.at(-1).data.cut, data.output.isWellFormed()]).toEqual([true, true, true]);
      expect(Buffer.byteLength(data.output)).toBeLessThanOrEqual(limits.toolResultBytes);
      expect(data.output).toMatch(/\[… \d+ bytes cut …\]/);
      expect(data.output).not.toMatch(/correct|battery|\ufffd/);
    }
  },
);

test("a result of just the limit is kept whole", () => {
  const output = "x".repeat(limits.toolResultBytes);
  expect(stored([update({ output })])).toEqual([update({ output })]);
  expect(stored([update({ outputDelta: output, status: "failed" })])).toEqual([
    update({ outputDelta: output, status: "failed" }),
  ]);
});

test("large inputs and diffs are cut too", () => {
  const huge = "x".repeat(3_000_000);
  const [{ data }] = stored([
    update({ input: { path: "a", content: huge }, diffs: [{ path: "a", oldText: huge, newText: huge }] }),
  ]);
  expect(data).toMatchObject({ cut: true, input: { path: "a" }, diffs: [{ path: "a" }] });
  expect(JSON.stringify(data).length).toBeLessThan(2 * limits.toolResultBytes);
});

test("a harness cannot write an event that is not an agent's", () => {
  let deep = {};
  for (let level = 0; level < 100_000; level++) deep = { deep };
  const events = stored([
    { type: "approval.decided", data: {} },
    { type: "agent.text", data: { text: 7 } },
    update({ input: deep }),
  ]);
  expect(events.map(({ type, data }) => `${type} ${data.kind}`)).toEqual([
    "agent.other invalid",
    "agent.other invalid",
    "agent.other too_deep",
  ]);
});

test("an environment's secrets are told by name, or as the password in an address", () => {
  const secrets = secretsIn({
    OPENAI_API_KEY: "abcdefgh1",
    PGPASSWORD: "abcdefgh2",
    DATABASE_URL: "postgres://me:abcdefgh3@127.0.0.1/db",
    SSH_AUTH_SOCK: "/run/agent",
    GOOGLE_APPLICATION_CREDENTIALS: "/etc/key.json",
    GIT_AUTHOR_NAME: "The maintainers",
    SHORT_TOKEN: "true",
  });
  expect(secrets.map(({ value }) => value)).toEqual(["abcdefgh1", "abcdefgh2", "abcdefgh3"]);
});

test("a secret is masked as JSON writes it, and a password as its address spells it or means it", () => {
  const { mask } = createMasker(secretsIn({ DB_PASSWORD: 'quo"te\\slash', DB: "pg://me:p%40ss-word@db/x" }));
  expect(mask(JSON.stringify({ a: 'quo"te\\slash' }))).toBe('{"a":"[secret:DB_PASSWORD]"}');
  expect(mask("p%40ss-word p@ss-word")).toBe("[secret:DB] [secret:DB]");
});

test("only the bytes of an image are spared from masking", () => {
  const image = { type: "image", mimeType: "image/png", data: `AAAA/AKIA${"A".repeat(16)}` };
  expect(masker.maskValue({ ...image, uri: `https://host/?t=${GITHUB}` })).toEqual({
    ...image,
    uri: "https://host/?t=[secret:github-token]",
  });
  expect(masker.maskValue({ ...image, data: SECRET }).data).toBe("[secret:MY_KEY]");
});

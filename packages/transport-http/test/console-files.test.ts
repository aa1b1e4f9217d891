import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, test } from "vitest";
import { serving } from "./serving.ts";

const SCRIPT = "console.log(1);\n".repeat(100);

/** Returns a way to get a path just as it is written, which `fetch` would tidy. */
async function servingFiles() {
  const consoleDir = join(tempDir(), "console");
  mkdirSync(join(consoleDir, "assets"), { recursive: true });
  const files = {
    "index.html": "<h1>Hello</h1>",
    "assets/a-1.js": SCRIPT,
    "assets/a-1.css": "a{}",
    "icon.svg": "<svg/>",
    "icon.png": "png",
    "app.webmanifest": "{}",
    ".hidden": "private",
    "../outside": "private",
  };
  for (const [path, text] of Object.entries(files)) writeFileSync(join(consoleDir, path), text);
  symlinkSync("../outside", join(consoleDir, "link"));
  const { port } = await serving({ consoleDir });
  return async (path, headers = {}) => {
    const [response] = await once(get({ host: "127.0.0.1", port, path, headers }), "response");
    return { status: response.statusCode, ...response.headers, body: await buffer(response) };
  };
}

test("the page needs no token, comes under a strict policy, and is revalidated", async () => {
  const ask = await servingFiles();
  const page = await ask("/");
  expect(page).toMatchObject({
    body: Buffer.from("<h1>Hello</h1>"),
    "content-type": "text/html; charset=utf-8",
    "cache-control": "no-cache",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "content-security-policy":
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  });
  expect((await ask("/", { "if-none-match": page.etag })).status).toBe(304);
  expect((await ask("/", { host: "other.example" })).status).toBe(403);
});

test("each file has its type, and an asset is cached for good, with gzip for those who take it", async () => {
  const ask = await servingFiles();
  const gzip = { "accept-encoding": "br, gzip;q=0.5" };
  const script = await ask("/assets/a-1.js", gzip);
  expect([String(gunzipSync(script.body)), script["cache-control"]]).toEqual([
    SCRIPT,
    expect.stringContaining("immutable"),
  ]);
  for (const refusal of [{}, { "accept-encoding": "gzip;q=0" }])
    expect(String((await ask("/assets/a-1.js", refusal)).body)).toBe(SCRIPT);
  const answers = await Promise.all(
    ["/assets/a-1.js", "/assets/a-1.css", "/icon.svg", "/app.webmanifest", "/icon.png"].map((path) =>
      ask(path, gzip),
    ),
  );
  expect(answers.map((each) => `${each["content-type"].split(";")[0]} ${each["content-encoding"]}`)).toEqual([
    "text/javascript gzip",
    "text/css gzip",
    "image/svg+xml gzip",
    "application/manifest+json gzip",
    "image/png undefined",
  ]);
});

test("no path leads to anything but the directory's own visible files", async () => {
  const ask = await servingFiles();
  for (const path of [
    "/../outside",
    "/%2e%2e/outside",
    "/assets/..%2f..%2foutside",
    "/link",
    "/.hidden",
    "/assets",
    "/%00",
    "/%",
  ])
    expect([path, (await ask(path)).status]).toEqual([path, expect.toBeOneOf([400, 404])]);
  expect(await ask("/assets/gone.js")).toMatchObject({ status: 404, "cache-control": "no-store" });
});

test("a server with no console says so, and one whose files are missing does not start", async () => {
  const { json } = await (await serving()).call("GET", "/", { token: null });
  expect(json).toMatchObject({ status: 404, detail: expect.stringContaining("no console") });
  await expect(serving({ consoleDir: join(tempDir(), "gone") })).rejects.toMatchObject({ code: "not_ready" });
});

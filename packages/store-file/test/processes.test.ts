import { statSync } from "node:fs";
import { createBackend } from "@threadkeep/engine";
import { need } from "@threadkeep/test-fixtures/system-programs.js";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, test } from "vitest";
import { newStore, startProgram } from "./stores.ts";

test("8 processes that send the same 200 keys leave 200 messages, and a chain that verifies", async () => {
  const { dir, store } = newStore();
  // In pairs, so that they race both for the same key and for the same seq.
  const senders = [0, 0, 50, 50, 100, 100, 150, 150].map((start) =>
    startProgram("send-keys", [dir, 200, start]),
  );
  await Promise.all(senders.map(({ next }) => next()));
  for (const { child } of senders) child.stdin.end();
  const reports = await Promise.all(senders.map(({ next }) => next()));

  const backend = createBackend({ store });
  expect(await backend.verify("a")).toMatchObject({ events: 201 });
  const { events } = await backend.getEvents("a", { type: "message.admitted" });
  expect(new Set(events.map(({ data }) => data.key)).size).toBe(200);
  for (const { data, seq, turnId } of events) {
    const receipts = reports.map((report) => report[data.key]);
    expect(receipts).toMatchObject(Array(8).fill({ seq, turnId }));
    expect(receipts.filter(({ duplicate }) => !duplicate)).toHaveLength(1);
  }
});

test("a writer that never pauses keeps nobody from reading or appending", async () => {
  const { dir, store } = newStore();
  await startProgram("hog", [dir]).next();
  let lostRaces = 0;
  const append = async (...args) => (await store.append(...args)) || !++lostRaces;
  const backend = createBackend({ store: { ...store, append } });
  for (let n = 0; n < 20; n++) {
    const { seq } = await backend.send("a", { text: "let me in", harness: "shell" });
    expect((await backend.getEvents("a", { after: seq - 1, limit: 1 })).events[0].type).toBe(
      "message.admitted",
    );
  }
  expect(lostRaces).toBeLessThan(100);
});

test("a killed holder's lease and lock are free at once, and its log verifies", async () => {
  const { dir, store } = newStore();
  const hog = startProgram("hog", [dir]);
  await hog.next();
  expect(await store.lease("a", { takeover: true })).toBeUndefined();
  await hog.kill();
  expect(await store.lease("a")).toBeDefined();
  const backend = createBackend({ store });
  const { seq } = await backend.send("a", { text: "next", harness: "shell" });
  expect(await backend.verify("a")).toMatchObject({ events: seq });
});

test("no room for an event's line break gives no receipt; with room, the same key is admitted once", async (context) => {
  need(context.skip, "prlimit", "--version");
  const measure = newStore();
  await startProgram("send-once", [measure.dir, "k1"]).next();
  await startProgram("send-once", [measure.dir, "k2"]).next();
  const limit = ["prlimit", `--fsize=${statSync(measure.path()).size - 1}`];

  const { dir, store } = newStore();
  expect(await startProgram("send-once", [dir, "k1"], limit).next()).toMatchObject({ seq: 2 });
  expect(await startProgram("send-once", [dir, "k2"], limit).next()).toEqual({ code: "storage_failed" });
  expect(await startProgram("send-once", [dir, "k2"]).next()).toMatchObject({ seq: 3, duplicate: false });
  expect(await createBackend({ store }).verify("a")).toMatchObject({ events: 3 });
});

test("a full disk fails appends and records by name, and loses nothing", async (context) => {
  const disk = tempDir();
  const mounted = ["-rm", "sh", "-c", 'mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"', disk];
  need(context.skip, "unshare", ...mounted, "true");
  const { full, freed } = await startProgram("fill-disk", [disk], ["unshare", ...mounted]).next();

  const refused = { code: "storage_failed", hint: expect.stringContaining("Free some space") };
  expect(full).toEqual({ append: refused, create: refused, record: refused, listed: [["a", 2]] });
  expect(freed).toMatchObject({
    append: { seq: 3, duplicate: false },
    create: { seq: 2, duplicate: false },
    record: '"old"',
    recordFiles: [".lock", "a.json"],
    verified: { events: 3 },
  });
});

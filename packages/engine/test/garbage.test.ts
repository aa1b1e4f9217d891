// Collecting garbage beside other senders and machines, and after a kill.
import { readdirSync } from "node:fs";
import { ignoreCodes } from "@threadkeep/contract";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, test } from "vitest";
import { createBackend } from "../src/index.ts";
import { project } from "./project.ts";
import { say, scene } from "./scene.ts";

const collect = (backend, request) => Array.fromAsync(backend.collectGarbage(request));
const LATER = { now: () => Date.now() + 60_000, randomId: () => crypto.randomUUID(), after: () => () => {} };

async function finished() {
  const made = scene((turn) => say(turn, "done"));
  await made.send();
  await made.runner().drive("c");
  const workspace = { project: made.project, undoDirectory: tempDir() };
  return {
    ...made,
    collector: (hooks) => createBackend({ store: { ...made.store, ...hooks }, clock: LATER, workspace }),
  };
}

test("a message that comes just before the removal keeps its conversation", async () => {
  const { store, send, collector, events } = await finished();
  const append = async (...args) => {
    await send("late");
    return store.append(...args);
  };
  expect(await collect(collector({ append }), { olderThanMs: 1 })).toMatchObject([
    { kept: expect.any(String) },
  ]);
  expect([(await events("message.admitted")).length, await events("conversation.closed")]).toEqual([2, []]);
});

test("a message that comes during the removal is refused, and a removal that was killed is finished", async () => {
  const { store, send, collector } = await finished();
  const remove = () => Promise.reject(new Error("killed"));
  await expect(collect(collector({ remove }), { olderThanMs: 1 })).rejects.toThrow("killed");
  await expect(send("late")).rejects.toMatchObject({ code: "closed" });
  expect(await collect(collector(), { olderThanMs: 3_600_000 })).toMatchObject([
    { kind: "conversation", name: "c" },
  ]);
  expect(await store.list({ limit: 9 })).toEqual([]);
});

test("a machine frees its private files once another has removed their conversation, unless that is back", async () => {
  const { clone, run, at } = project();
  const [dir, undoDirectory] = [clone(), tempDir()];
  await run(dir, "echo secret > .env", { runner: { workspace: { undoDirectory } } });
  const [here, elsewhere] = [undoDirectory, tempDir()].map((it) =>
    at(dir, { workspace: { undoDirectory: it } }),
  );
  const lines = await Array.fromAsync(here.exportLog("c"));

  await elsewhere.removeConversation("c");
  await elsewhere.importLog(() => lines);
  expect([await collect(here), readdirSync(undoDirectory).length]).toEqual([[], 1]);
  await elsewhere.removeConversation("c");
  expect(await collect(here)).toMatchObject([{ kind: "local-data", name: "c" }]);
  expect(readdirSync(undoDirectory)).toEqual([]);
});

test("a conversation that a runner holds is kept open", async () => {
  const { store, collector, events } = await finished();
  const lease = await store.lease("c");
  expect(await collect(collector(), { olderThanMs: 1 })).toMatchObject([{ kept: expect.any(String) }]);
  await lease.release();
  expect(await events("conversation.closed")).toEqual([]);
});

test("a conversation is kept open if a runner takes it after it was judged", async () => {
  const { store, collector, events } = await finished();
  const held = await store.lease("c");
  const isLeased = async () => false;
  expect(await collect(collector({ isLeased }), { olderThanMs: 1 })).toMatchObject([
    { kept: expect.stringContaining("into use") },
  ]);
  await held.release();
  expect(await events("conversation.closed")).toEqual([]);
});

/** The memory store has no inventory. This one holds a blob that no event names, so gc reads the whole log. */
const inventory = {
  owners: async () => ["c"],
  list: async () => [{ name: "0".repeat(64), bytes: 1 }],
  async delete() {},
};

test.for([{}, { dryRun: true }, { olderThanMs: 1 }])(
  "with %j, a conversation that another removes at any moment is passed over",
  async (request) => {
    for (let at = 1, reached = true; reached; at++) {
      const { store, collector } = await finished();
      let calls = 0;
      const hooks = { attachments: { ...store.attachments, inventory } };
      for (const name of ["read", "isLeased", "lease", "append"]) {
        hooks[name] = async (...args) => {
          if (++calls === at) await collector().removeConversation("c").catch(ignoreCodes("busy"));
          return store[name](...args);
        };
      }
      const found = await collect(collector(hooks), request);
      expect(found.filter(({ kept }) => kept)).toEqual([]);
      reached = calls >= at;
    }
  },
);

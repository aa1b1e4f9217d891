import { fstatSync, mkdirSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { newStore, writeLog } from "./stores.ts";

/** Gives a way to ask whether a directory has been synced since this call. */
async function watchSyncs() {
  const handle = await open(import.meta.filename);
  const synced = new Set();
  const spy = vi.spyOn(Object.getPrototypeOf(handle), "sync").mockImplementation(async function () {
    synced.add(fstatSync(this.fd).ino);
  });
  onTestFinished(() => spy.mockRestore());
  await handle.close();
  return (path) => synced.has(statSync(path).ino);
}

test.for([
  ["", (store) => writeLog(store, 1)],
  ["conversations", (store) => writeLog(store, 1)],
  ["records/tokens", (store) => store.records.put("tokens", "a", "{}")],
])(
  "the directory store/%s, made by a process that was killed, is synced before it is relied on",
  async ([name, write]) => {
    const { dir, store } = newStore();
    mkdirSync(join(dir, name), { recursive: true });
    const wasSynced = await watchSyncs();
    await write(store);
    expect(wasSynced(dirname(join(dir, name)))).toBe(true);
  },
);

test("deleting a record again finishes what a process that was killed began", async () => {
  const { dir, store } = newStore();
  await store.records.put("tokens", "a", "{}");
  rmSync(join(dir, "records/tokens/a.json"));
  const wasSynced = await watchSyncs();
  await store.records.delete("tokens", "a");
  expect(wasSynced(join(dir, "records/tokens"))).toBe(true);
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, onTestFinished, test, vi } from "vitest";
import { startPackage } from "./launch.ts";

const HANGS_IN_LOADING = "export default () => new Promise(() => {});";

function start(source, signal?) {
  const directory = tempDir();
  writeFileSync(join(directory, "index.mjs"), source);
  return startPackage(directory, { package: { id: "slow", module: "index.mjs" } }, undefined, signal);
}

test("an adapter that hangs in loading fails at a time limit", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const starting = start(HANGS_IN_LOADING);
  vi.advanceTimersByTime(30_000);
  await expect(starting).rejects.toThrow('The adapter "slow" did not load within 30 s.');
});

test("a stop waits neither for an adapter to load nor for its check", async () => {
  const stop = new AbortController();
  const { check } = await start(
    "export default { open() {}, check: () => new Promise(() => {}) };",
    stop.signal,
  );
  const waits = Promise.allSettled([check({}), start(HANGS_IN_LOADING, stop.signal)]);
  stop.abort("stopped");
  expect((await waits).map(({ reason }) => reason)).toEqual(["stopped", "stopped"]);
});

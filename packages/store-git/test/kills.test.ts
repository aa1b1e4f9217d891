import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { git } from "@threadkeep/test-fixtures/git.ts";
import { expect, onTestFinished, test, vi } from "vitest";
import { cloneOf, newRemote, seqsOf, storeIn, storeOn, write } from "./repositories.ts";

/** Kills a writer a while after its first append, perhaps with its gits. Gives the last seq it acknowledged. */
async function killWriter(args, { afterMs = 0, gitToo = false } = {}) {
  const program = join(import.meta.dirname, "programs/append.ts");
  const child = spawn(process.execPath, ["--conditions=@threadkeep/source", program, ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const closed = once(child, "close");
  let printed = "";
  child.stdout.on("data", (text) => {
    printed += text;
  });
  await Promise.race([once(child.stdout, "data"), closed]);
  // This waits for nothing: it moves the kill to another point of a write, and any point must be safe.
  await delay(afterMs);
  if (gitToo) {
    child.kill("SIGSTOP");
    for (const pid of readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8").match(/\d+/g) ??
      []) {
      try {
        process.kill(-pid, "SIGKILL");
      } catch {
        // It had ended.
      }
    }
  }
  child.kill("SIGKILL");
  await closed;
  return Number(printed.trim().split("\n").at(-1));
}

test.skipIf(process.platform !== "linux").for([[[]], [["origin"]]])(
  "SIGKILL of a writer (%j), with or without its git, loses nothing and leaves no lock or lease",
  { timeout: 120_000 },
  async ([remote]) => {
    const origin = newRemote();
    const dir = cloneOf(origin);
    const store = storeIn(dir, { remote: remote[0] });
    for (let round = 0; round < 6; round++) {
      const acknowledged = await killWriter([dir, ...remote], {
        afterMs: 3 + round * 7,
        gitToo: round % 2 === 1,
      });
      expect(acknowledged).toBeGreaterThan(0);
      expect((await seqsOf(store, "a")).length).toBeGreaterThanOrEqual(acknowledged);
      expect(await store.isLeased("a")).toBe(false);
      // The killed writer's git may still land its commit first.
      await write(store, "a").catch(() => write(store, "a"));
    }
    for (const at of [dir, origin]) {
      git(at, "fsck", "--strict");
      expect(readdirSync(at, { recursive: true }).filter((path) => /refs.*\.lock$|crash/.test(path))).toEqual(
        [],
      );
    }
  },
);

test("another clone gets a dead holder's lease once it has not changed for two minutes", async () => {
  const remote = newRemote();
  await killWriter([cloneOf(remote), "origin"]);
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const store = storeOn(remote);
  for (const ms of [119_000, 1000]) {
    expect(await store.lease("a")).toBeUndefined();
    vi.advanceTimersByTime(ms);
  }
  expect(await store.lease("a")).toBeDefined();
});

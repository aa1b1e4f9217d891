import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { cursorOf, hasCode } from "@threadkeep/contract";
import { createBackend } from "@threadkeep/engine";
import { seededRandom } from "@threadkeep/test-fixtures/seeded.ts";
import { createFileStore } from "../../src/index.ts";
import { type Image, watchDisk, writeImage } from "./disk.ts";

const REQUESTS = 14;

/** What callers have been told so far. */
interface Told {
  /** By conversation: the last event that was acknowledged or shown. */
  cursors: Map<string, string>;
  /** Conversations that were said not to exist. */
  absent: Set<string>;
  record: number;
  tokenIsDeleted?: boolean;
}

function startProcess(root: string) {
  const store = createFileStore({ dir: join(root, "project", "store") });
  return { store, backend: createBackend({ store }) };
}

/** The kernel frees a dead process's locks. Here, the next process gets new lock files. */
function freeLocks(root: string): void {
  for (const path of readdirSync(root, { recursive: true, encoding: "utf8" }))
    if (/^\.?lock/.test(basename(path))) rmSync(join(root, path));
}

/** Uses a real file store, kills it at some syncs, and notes what a power cut would leave at many moments. */
async function work(seed: number, root: string, trace?: (line: string) => void) {
  const random = seededRandom(seed);
  const told: Told = { cursors: new Map(), absent: new Set(), record: 0 };
  const cuts: { image: Image; told: Told }[] = [];
  const processes = [startProcess(root)];
  const corpses: (() => void)[] = [];
  let hasToken = false;
  let onKill = () => {};

  function cutPower(when: string): void {
    cuts.push({ image: disk.cutPower(), told: structuredClone(told) });
    trace?.(`  power cut ${cuts.length}, ${when}`);
  }

  const disk = watchDisk(root, random, async () => {
    if (random.chance(0.15)) cutPower("before a sync");
    if (!random.chance(0.12)) return;
    trace?.("  killed before a sync");
    onKill();
    await new Promise((_, reject) => corpses.push(() => reject(new Error("The trial is over."))));
  });

  async function request(number: number, { store, backend }: (typeof processes)[0]): Promise<void> {
    const id = random.pick(["a", "a", "b"]);
    const kind = random.pick([
      "send",
      "send",
      "send",
      "read",
      "remove",
      "ls",
      "put",
      "toggle",
      "toggle",
      "get",
      "list",
    ]);
    trace?.(`${kind} ${["send", "read", "remove", "ls"].includes(kind) ? id : "a record"}`);
    if (kind === "send") {
      told.absent.delete(id);
      const text = "é".repeat(random.between(1, 3000));
      told.cursors.set(id, (await backend.send(id, { text, harness: "shell" })).cursor);
    } else if (kind === "read") {
      const page = await store.read(id, { limit: 1, maxBytes: 1 });
      if (page) told.cursors.set(id, cursorOf(page.head));
      else told.absent.add(id);
    } else if (kind === "remove") {
      told.cursors.delete(id);
      await store.remove(id);
      told.absent.add(id);
    } else if (kind === "ls") {
      if (!(await store.list({ limit: 9 })).some((row) => row.id === id)) told.absent.add(id);
    } else if (kind === "toggle") {
      told.tokenIsDeleted = false;
      if (!hasToken) await store.records.put("tokens", "one", "{}");
      else await store.records.delete("tokens", "one");
      told.tokenIsDeleted = hasToken;
      hasToken = !hasToken;
    } else if (kind === "get") {
      told.tokenIsDeleted = !(await store.records.get("tokens", "one"));
    } else if (kind === "list") {
      told.record = Number((await store.records.list("counters"))[0]?.value ?? 0);
    } else {
      await store.records.put("counters", "last", String(number));
      told.record = number;
    }
  }

  const requests: Promise<unknown>[] = [];
  for (let number = 1; number <= REQUESTS; number++) {
    const killed = new Promise((resolve) => (onKill = () => resolve("killed")));
    const answered = request(number, processes.at(-1) as (typeof processes)[0]);
    requests.push(answered);
    if ((await Promise.race([answered, killed])) === "killed") {
      freeLocks(root);
      processes.push(startProcess(root));
    } else if (random.chance(0.6)) cutPower("after the answer");
  }
  disk.close();
  for (const bury of corpses) bury();
  await Promise.allSettled(requests);
  for (const { store } of processes) await store.close();
  return { cuts, kills: corpses.length };
}

/** Opens what a power cut left. It throws unless all that was told is there, and each log is whole and goes on. */
async function recover(root: string, { cursors, absent, record, tokenIsDeleted }: Told): Promise<void> {
  const { store, backend } = startProcess(root);
  await using _ = store;
  for (const [id, cursor] of cursors) {
    await backend.getEvents(id, { after: cursor }).catch((error) => {
      throw hasCode(error, "not_found", "invalid_cursor")
        ? new Error(`${cursor} of "${id}" is gone.`)
        : error;
    });
  }
  for (const id of absent) {
    if (await store.read(id, { limit: 1, maxBytes: 1 })) throw new Error(`The removed "${id}" is back.`);
  }
  const kept = Number((await store.records.get("counters", "last"))?.value ?? 0);
  if (!(kept >= record)) throw new Error(`The record was ${record}, and is ${kept}.`);
  if (tokenIsDeleted && (await store.records.get("tokens", "one")))
    throw new Error("A deleted record is back.");
  for (const { id, error } of (await backend.listConversations()).conversations) {
    if (error) throw new Error(error.message);
    // A new backend replays the log, and checks every hash, before it writes.
    await backend.send(id, { text: "again", harness: "shell" });
  }
}

export async function runTrial(seed: number, scratch: string, trace?: (line: string) => void) {
  mkdirSync(join(scratch, "live"), { recursive: true });
  const { cuts, kills } = await work(seed, join(scratch, "live"), trace);
  let problem: string | undefined;
  for (const [index, { image, told }] of cuts.entries()) {
    const root = join(scratch, `cut-${index + 1}`);
    writeImage(root, image);
    await recover(root, told).catch((error) => {
      problem ??= `After power cut ${index + 1}: ${error.message}`;
    });
  }
  rmSync(scratch, { recursive: true });
  return { cuts: cuts.length, kills, problem };
}

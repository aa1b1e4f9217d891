import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Append, Head, LogEntry, Slice } from "@threadkeep/contract";
import { syncDirectory } from "@threadkeep/internal/fs/durable-write";
import { type FairLock, openFairLock } from "@threadkeep/internal/fs/fair-lock";
import { createReadBarrier } from "@threadkeep/internal/fs/read-barrier";
import { unlessErrno } from "@threadkeep/internal/fs/system-error";
import { keysOfEntries } from "@threadkeep/internal/store/change-keys";
import { attachmentFiles } from "./attachment-files.ts";
import { addToIndex } from "./change-index.ts";
import type { Layout } from "./layout.ts";
import { marksOf } from "./list-index/marks.ts";
import { seenEntries } from "./list-index/seen-entries.ts";
import { logFileAt } from "./log-file.ts";
import { statIfPresent } from "./stamp.ts";

/** One conversation's log and attachments behind their kernel lock. It takes one call at a time. */
export function lockedLog(layout: Layout, id: string, lockTimeoutMs: number) {
  const directory = layout.conversation(id);
  const path = layout.events(id);
  const file = logFileAt(path);
  const attachments = attachmentFiles(layout, id);
  const marks = marksOf(layout);
  const seen = seenEntries(layout);
  const barrier = createReadBarrier();
  /** Keys that the index is known to have, so that one more edit of a file costs no sync. */
  const indexed = new Set<string>();
  let lock: FairLock | undefined;
  let canWrite = false;

  function closeLock(): void {
    lock?.close();
    lock = undefined;
    indexed.clear();
  }

  async function makeDirectory(): Promise<void> {
    layout.refuseLinks(directory);
    if (existsSync(layout.listIndex))
      seen.change(() => unlessErrno(["EEXIST"], () => mkdirSync(directory, { mode: 0o700 })));
    await layout.prepare(directory);
  }

  /** Undefined if there is nothing to lock: no directory for a writer, no lock file for a reader. */
  async function acquire(access: "read" | "write" | "create"): Promise<FairLock | undefined> {
    const writing = access !== "read";
    if (writing && !canWrite) closeLock();
    for (;;) {
      if (!lock) {
        if (access === "create") await makeDirectory();
        else layout.refuseLinks(directory);
        lock = await openFairLock(layout.lock(id), writing ? "create" : "read");
        canWrite = writing;
      }
      if (lock) {
        await lock.acquire(writing ? "exclusive" : "shared", lockTimeoutMs);
        if (isCurrent(lock)) return lock;
        // The conversation was removed, and its lock with it.
        closeLock();
      } else if (access !== "create") return undefined;
    }
  }

  function isCurrent(held: FairLock): boolean {
    try {
      return held.isCurrent();
    } catch (error) {
      closeLock();
      throw error;
    }
  }

  /** Call it before writing the events. After a crash the index may then have an extra key, but lacks none. */
  async function index(entries: LogEntry[]): Promise<void> {
    const keys = keysOfEntries(entries).filter((key) => !indexed.has(key));
    if (keys.length > 0) await addToIndex(layout, id, keys);
    for (const key of keys) indexed.add(key);
  }

  async function appendAfter({ after, entries }: Append): Promise<boolean> {
    const view = await file.look("write");
    if (!view) {
      if (after !== null) return false;
      await attachments.clear();
      await index(entries);
      await file.create(entries);
      return true;
    }
    const { head, at } = view.tail;
    if (after === null) return false;
    if (at === undefined) throw file.damaged(head.seq);
    if (head.seq !== after.seq || head.hash !== after.hash) return false;
    await index(entries);
    await file.append(view, entries);
    return true;
  }

  /** Deletes the log first and the lock last, so that nobody can create a new log during the removal. */
  async function removeFiles(): Promise<void> {
    rmSync(path, { force: true, recursive: true });
    await syncDirectory(directory);
    for (const name of readdirSync(directory)) {
      if (name !== "lock") rmSync(join(directory, name), { force: true, recursive: true });
    }
    rmSync(layout.lock(id), { force: true });
  }

  return {
    async append(append: Append): Promise<boolean> {
      const held = await acquire(append.after === null ? "create" : "write");
      if (!held) return false;
      try {
        await marks.beforeWrite(id);
        const won = await appendAfter(append);
        if (won) held.givePlaceUp();
        else held.holdPlace();
        return won;
      } finally {
        held.release();
      }
    },

    async read(slice: Slice): Promise<{ entries: LogEntry[]; head: Head } | undefined> {
      const held = await acquire("read");
      // Only the length needs the lock: the lines up to it never change.
      const view = await file.look("read").finally(() => held?.release());
      // The process that removed the log may have been killed before it synced.
      if (!view) await barrier(directory);
      return view && { entries: file.read(view, slice), head: { ...view.tail.head } };
    },

    /** False if there is no such conversation. */
    async attach(name: string, bytes: Uint8Array): Promise<boolean> {
      const held = await acquire("write");
      if (!held) return false;
      try {
        if (!statIfPresent(path)) return false;
        await attachments.write(name, bytes);
        return true;
      } finally {
        held.givePlaceUp();
        held.release();
      }
    },

    async attachment(name: string): Promise<Uint8Array | undefined> {
      const held = await acquire("read");
      try {
        return statIfPresent(path) && (await attachments.read(name));
      } finally {
        held?.release();
      }
    },

    async detach(names: string[]): Promise<void> {
      const held = await acquire("write");
      try {
        if (held) attachments.delete(names);
      } finally {
        held?.givePlaceUp();
        held?.release();
      }
    },

    async remove(): Promise<boolean> {
      if (!(await acquire("write"))) return false;
      let existed: boolean;
      try {
        existed = statIfPresent(path) !== undefined;
        file.close();
        await marks.beforeWrite(id);
        await removeFiles();
      } finally {
        closeLock();
      }
      seen.change(() => unlessErrno(["ENOTEMPTY", "EEXIST", "ENOENT"], () => rmdirSync(directory)));
      return existed;
    },

    close(): void {
      file.close();
      closeLock();
    },
  };
}

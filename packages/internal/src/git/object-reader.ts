import type { Socket } from "node:net";
import { ThreadkeepError } from "@threadkeep/contract";
import { type GitOptions, spawnGit } from "./run.ts";

export interface GitObject {
  oid: string;
  type: string;
  data: Buffer;
}

export interface ObjectReader {
  /** Takes an object id, a ref, or `COMMIT:PATH`. Undefined if there is none. */
  get(name: string): Promise<GitObject | undefined>;
  /** Ends the process. The next `get` starts another. */
  close(): Promise<void>;
}

type Place = Pick<GitOptions, "cwd" | "env">;

/** An idle process is ended, so that it does not keep deleted packs open. */
const IDLE_MS = 2000;

/** Reads through one `git cat-file`, which sees refs and objects as they are at each request. */
export function createObjectReader(place: Place): ObjectReader {
  let batch: ReturnType<typeof startBatch> | undefined;

  function ask(name: string) {
    if (!batch?.isOpen()) batch = startBatch(place);
    return batch.ask(name);
  }

  return {
    // Retry once: the process may have been killed, or have crashed on another request.
    get: (name) => ask(name).catch(() => ask(name)),
    close: async () => batch?.end(),
  };
}

function startBatch(place: Place) {
  const child = spawnGit(["cat-file", "--batch"], place);
  const waiting: { resolve(object: GitObject | undefined): void; reject(error: unknown): void }[] = [];
  const handles = [child, ...([child.stdout, child.stderr] as Socket[])];
  const idle = setTimeout(() => waiting.length === 0 && end(), IDLE_MS).unref();
  let open = true;
  let stderr = "";

  const parse = answerParser((object) => {
    waiting.shift()?.resolve(object);
    if (waiting.length > 0 || !open) return;
    idle.refresh();
    for (const handle of handles) handle.unref();
  });
  child.stdout.on("data", parse);
  child.stderr.on("data", (text) => {
    stderr = (stderr + text).slice(-2000);
  });
  child.stdin.on("error", () => {});
  child.on("error", (error) => {
    stderr = error.message;
  });
  const closed = new Promise<void>((resolve) => {
    child.on("close", () => {
      open = false;
      clearTimeout(idle);
      const message = `git could not read objects in ${place.cwd}: ${stderr.trim()}`;
      for (const { reject } of waiting.splice(0)) {
        reject(new ThreadkeepError("storage_failed", message, { hint: "Check it with `git fsck`." }));
      }
      resolve();
    });
  });

  function end(): Promise<void> {
    if (!open) return closed;
    open = false;
    for (const handle of handles) handle.ref();
    child.stdin.end();
    return closed;
  }

  return {
    isOpen: () => open,
    end,
    ask: (name: string) =>
      new Promise<GitObject | undefined>((resolve, reject) => {
        if (waiting.push({ resolve, reject }) === 1) for (const handle of handles) handle.ref();
        child.stdin.write(`${name}\n`);
      }),
  };
}

/** An answer is `OID TYPE SIZE`, the bytes and a line break; or one line that says what is missing. */
function answerParser(onAnswer: (object: GitObject | undefined) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let length = 0;
  let needed = 0;

  return (chunk) => {
    chunks.push(chunk);
    length += chunk.length;
    if (length < needed) return;
    let rest = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    needed = 0;
    for (let end = rest.indexOf("\n"); end !== -1; end = rest.indexOf("\n")) {
      const [, oid, type = "", size] = /^([0-9a-f]+) (\w+) (\d+)$/.exec(rest.toString("utf8", 0, end)) ?? [];
      const total = end + 1 + (oid ? Number(size) + 1 : 0);
      if (rest.length < total) {
        needed = total;
        break;
      }
      onAnswer(oid ? { oid, type, data: rest.subarray(end + 1, total - 1) } : undefined);
      rest = rest.subarray(total);
    }
    chunks = rest.length > 0 ? [rest] : [];
    length = rest.length;
  };
}

import {
  cursorOf,
  type ImportOptions,
  idSchema,
  type LogEntry,
  parseId,
  parseLine,
  type Store,
  ThreadkeepError,
  type Verification,
} from "@threadkeep/contract";
import { attachmentNamesOf } from "@threadkeep/internal/store/attachment-names";
import { apply } from "../core/apply.ts";
import { damaged, notFound } from "../core/refusals.ts";
import type { State } from "../core/state.ts";
import { entryProblem } from "../log/replay.ts";
import { scan } from "../log/scan.ts";
import { checkAttachment, importAttachments } from "./attachments.ts";
import { depthProblem, limitProblem } from "./import-limits.ts";
import { noteImport } from "./imported-range.ts";
import { withLease } from "./with-lease.ts";
import { writeLog } from "./write-log.ts";

type Lines = () => AsyncIterable<string> | Iterable<string>;

const verification = ({ id, head }: State): Verification => ({
  conversationId: id,
  events: head.seq,
  cursor: cursorOf(head),
});

/** Every entry of a stored log, checked, with the state that it leads to. */
export async function* verifiedEntries(
  store: Store,
  id: string,
): AsyncGenerator<{ entry: LogEntry; state: State }> {
  let state: State | undefined;
  for await (const entries of scan(store, id)) {
    for (const entry of entries) {
      const problem = entryProblem(entry, state, id);
      const seq = (state?.head.seq ?? 0) + 1;
      if (problem) throw damaged(id, seq, store.locate(id, seq), problem);
      state = apply(state, entry.event);
      yield { entry, state };
    }
  }
}

export async function verify(store: Store, id: string): Promise<Verification> {
  let last: State | undefined;
  let missing = 0;
  for await (const { entry, state } of verifiedEntries(store, id)) {
    last = state;
    for (const name of attachmentNamesOf(entry.event))
      if (!(await checkAttachment(store, name, entry.event, state.nonce))) missing++;
  }
  if (!last) throw notFound(id);
  return { ...verification(last), ...(missing > 0 && { missingAttachments: missing }) };
}

export async function* exportLog(store: Store, id: string, after = 0): AsyncGenerator<string> {
  for await (const entries of scan(store, parseId(id), after)) for (const { line } of entries) yield line;
}

export async function importLog(
  store: Store,
  lines: Lines,
  { trustPending, readAttachment }: ImportOptions = {},
) {
  const attachments = new Set<string>();
  let checked: State | undefined;
  let newest = "";
  for await (const { entry, state } of parseExport(lines)) {
    checked = state;
    for (const name of attachmentNamesOf(entry.event)) attachments.add(name);
    if (entry.event.at > newest) newest = entry.event.at;
  }
  if (!checked) throw new ThreadkeepError("invalid", "There are no events to import.", { hint: EXPORT_HINT });
  const { id, nonce, head, turns } = checked;
  if (turns.length > 0 && !trustPending) {
    throw new ThreadkeepError(
      "untrusted",
      `"${id}" has unfinished turns, which a runner here would carry out.`,
      {
        hint: "Read the log first. If you trust it, import it with --trust-pending.",
      },
    );
  }

  const differs = () =>
    new ThreadkeepError(
      "already_exists",
      `The destination has a conversation "${id}" that this log does not continue.`,
      {
        hint: "It is longer, or has another history. Remove it there, or use another store.",
      },
    );
  // The source may have grown since it was checked, and only what was checked is trusted.
  async function* checkedEntries() {
    for await (const { entry, state } of parseExport(lines)) {
      if (state.head.seq === head.seq && state.head.hash !== head.hash) break;
      yield entry;
      if (state.head.seq === head.seq) return;
    }
    throw new ThreadkeepError("busy", `The log of "${id}" changed while it was read.`, {
      hint: "Try again.",
    });
  }
  const { state, written } = await withLease(store, id, async () => {
    await noteImport(store, id, { through: head.seq, at: newest });
    if (attachments.size === 0) return writeLog(store, id, checkedEntries(), differs);
    // Attachments need the conversation to exist, so its first event goes ahead of them and the rest behind.
    // If it exists already, this first write only proves that the log continues it.
    const existing = (await store.read(id, { from: "end", limit: 1, maxBytes: 1 }))?.head;
    const start = await writeLog(store, id, through(existing?.seq ?? 1, checkedEntries()), differs);
    await importAttachments(store, { id, nonce, through: head.seq }, attachments, {
      read: readAttachment,
      isNew: !existing,
    });
    const rest = await writeLog(store, id, checkedEntries(), differs);
    return { state: rest.state, written: start.written + rest.written };
  });
  return { ...verification(state), written };
}

async function* through(seq: number, entries: AsyncIterable<LogEntry>): AsyncGenerator<LogEntry> {
  for await (const entry of entries) {
    yield entry;
    if (entry.event.seq === seq) return;
  }
}

const MOST_BLANK_CHARS = 64 * 1024;
const EXPORT_HINT = "Import the unchanged output of: threadkeep export ID";

async function* parseExport(lines: Lines): AsyncGenerator<{ entry: LogEntry; state: State }> {
  let state: State | undefined;
  let number = 0;
  let blanks = 0;
  const refusal = (code: "invalid" | "corrupt" | "too_large", problem: string) =>
    new ThreadkeepError(code, `Line ${number} cannot be imported: ${problem}.`, { hint: EXPORT_HINT });

  for await (const text of lines()) {
    number++;
    // Trimming also takes off a byte order mark and a carriage return.
    const line = text.trim();
    blanks = line === "" ? blanks + text.length + 1 : 0;
    if (blanks > MOST_BLANK_CHARS) throw refusal("invalid", "it is one of too many blank lines");
    if (line === "") continue;
    const event = /[\n\r]/.test(line) ? undefined : parseLine(line);
    if (!event) throw refusal(state ? "corrupt" : "invalid", "it is not one whole event");
    const id = state?.id ?? event.conversationId;
    if (!state && idSchema.safeParse(id).data !== id)
      throw refusal("invalid", "its conversation id is not valid");
    const tooDeep = depthProblem(event);
    if (tooDeep) throw refusal("too_large", tooDeep);
    const entry = { event, line };
    const problem = entryProblem(entry, state, id);
    if (problem) throw refusal("corrupt", problem);
    state = apply(state, event);
    const pastLimit = limitProblem(event, state);
    if (pastLimit) throw refusal("too_large", pastLimit);
    yield { entry, state };
  }
}

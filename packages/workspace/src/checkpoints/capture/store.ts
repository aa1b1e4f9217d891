// Writes captured changes to the log: contents as packs, and the rest as checkpoint events.

import { hash, randomBytes } from "node:crypto";
import {
  type CheckpointData,
  type ErrorInfo,
  type FileVersion,
  limits,
  ThreadkeepError,
  toErrorInfo,
  type WithheldFile,
} from "@threadkeep/contract";
import type { CheckpointWriter } from "@threadkeep/contract/workspace";
import { tryOrUndefined } from "@threadkeep/internal/try-or-undefined";
import type { TrackedCheckout } from "../checkout.ts";
import { isSame } from "../content/versions.ts";
import { listPaths } from "../files/paths.ts";
import type { PrivateChanges } from "../files/private-area.ts";
import type { Captured, Change } from "./changes.ts";
import { type Content, createUpload, isRefusal, type Upload } from "./upload.ts";

const FILES_PER_EVENT = 1000;
const WITHHELD_NAMED = 200;

export const newCheckpointId = (): string => randomBytes(8).toString("hex");

export function createCheckpointStore(checkout: TrackedCheckout, { workspace }: { workspace?: string }) {
  const { state, copies, records } = checkout;
  let storedBytes = checkout.log.storedBytes;
  let failure: ErrorInfo | undefined;
  /** Captures that are not in the log yet. The entries are saved only at zero, so they never run ahead of it. */
  let unwritten = 0;
  let isSaveDue = false;

  function saveIfDue(): void {
    if (unwritten > 0 || !isSaveDue) return;
    isSaveDue = false;
    ignoringFullDisk(checkout.save);
  }

  async function write(captures: Captured[], writer: CheckpointWriter): Promise<void> {
    const contents = captures.flatMap(({ changes }) => changes.flatMap(contentsOf));
    const bundles = captures.flatMap(({ git }) => (git?.bundle ? [git.bundle] : []));

    async function attempt(oneByOne: boolean): Promise<void> {
      const upload = createUpload({
        stored: state.stored,
        read: copies.get,
        room: limits.checkpointBytes - storedBytes,
        put: writer.put,
        oneByOne,
      });
      await upload.add(contents, bundles);
      const events = captures.map((captured) => eventsOf(captured, upload));
      const [first] = events.flat();
      if (first && upload.names.length > 0)
        Object.assign(first, { attachments: upload.names, bytes: upload.bytes() });
      const seq = await writer.append(events, upload.pending).catch((error) => {
        if (upload.pending.size === 0 || !isRefusal(error)) throw error;
      });
      if (seq === undefined) return attempt(true);
      upload.commit();
      storedBytes += upload.bytes();
      state.seq = Math.max(state.seq, seq);
      failure ??= events.flat().find(({ error }) => error)?.error;
    }

    await attempt(false);
    unwritten -= captures.length;
    saveIfDue();
  }

  /** One event for each source, in the order in which they can follow each other on one path. */
  function eventsOf(captured: Captured, upload: Upload): CheckpointData[] {
    const changes = captured.changes.map((change) => locate(change, upload));
    const events = (["base", "outside", "agent"] as const).flatMap((source) =>
      [undefined, true as const].flatMap((inferred) => {
        const group = changes.filter((change) => change.source === source && change.inferred === inferred);
        const count = Math.ceil(group.length / FILES_PER_EVENT);
        return Array.from({ length: count }, (_, at) =>
          eventOf(source, group.slice(at * FILES_PER_EVENT, (at + 1) * FILES_PER_EVENT), captured),
        );
      }),
    );
    const last = events.pop() ?? eventOf(captured.byAgent ? "agent" : "base", [], captured);
    const { git, notes, withheldRefs = [] } = captured;
    const bundle = git?.bundle && hash("sha256", git.bundle);
    const lostBundle: WithheldFile[] =
      bundle && !upload.names.includes(bundle) ? [{ path: "HEAD", reason: "refused" }] : [];
    if (git)
      last.git =
        lostBundle.length > 0
          ? { ...git.state, head: git.state.base, refs: undefined }
          : { ...git.state, bundle };
    if (lostBundle.length > 0) state.bundled = [];
    else last.commits = captured.commits;
    if (notes.length > 0) last.notes = notes;
    addWithheld(last, [...withheldRefs, ...lostBundle]);
    const refused = [...changes.filter(({ withheld }) => withheld === "refused"), ...lostBundle].map(
      ({ path }) => path,
    );
    last.error = captured.error ?? (refused.length > 0 ? refusalOf(refused, upload.refusal()) : undefined);
    return [...events, last];
  }

  /** The change with the packs that hold its contents, or as withheld if the store did not take them. */
  function locate(change: Change, upload: Upload): Change {
    const { before, after } = change.logged ?? {};
    if (before === undefined || after === undefined) return change;
    const located = (version: FileVersion | null) =>
      version && { ...version, attachment: upload.packOf(version.hash) };
    const logged = { before: located(before), after: located(after) };
    const actual = change.actual ?? { before, after };
    if (!logged.after || logged.after.attachment)
      return {
        ...change,
        logged,
        actual: logged.before && !logged.before.attachment ? actual : change.actual,
      };

    const withheld = upload.wasRefused(logged.after.hash) ? "refused" : "size";
    const entry = state.entries.get(change.path);
    if (entry && isSame(entry.version, after)) Object.assign(entry, { withheld, logged: before });
    return { ...change, logged: undefined, actual, withheld };
  }

  function eventOf(
    source: CheckpointData["source"],
    changes: Change[],
    { toolCallIds }: Captured,
  ): CheckpointData {
    const event: CheckpointData = {
      id: newCheckpointId(),
      source,
      inferred: changes[0]?.inferred,
      toolCallIds: source === "agent" && toolCallIds.length > 0 ? toolCallIds : undefined,
      workspace,
      checkout: checkout.key,
      files: changes.flatMap(({ path, logged }) => (logged ? { path, ...logged } : [])),
    };
    addWithheld(
      event,
      changes.flatMap(({ path, withheld }) => (withheld ? { path, reason: withheld } : [])),
    );
    const files: PrivateChanges["files"] = changes.flatMap(({ path, actual }) =>
      actual ? { path, ...actual } : [],
    );
    if (files.length === 0) return event;
    isSaveDue = true;
    // Only the conversation's own changes are ever undone.
    if (source === "agent")
      ignoringFullDisk(() => records.put(event.id, { checkout: checkout.key, files }, copies.get));
    return event;
  }

  return {
    /** Returns the capture if there is anything in it to write. */
    accept(captured: Captured): Captured | undefined {
      const { changes, notes, git, withheldRefs = [], error } = captured;
      const isEmpty = changes.length + notes.length + withheldRefs.length === 0 && !git && !error;
      if (!isEmpty) unwritten++;
      saveIfDue();
      return isEmpty ? undefined : captured;
    },
    write,
    saveSoon(): void {
      isSaveDue = true;
    },
    failure: () => failure,
    close(): void {
      if (unwritten === 0) ignoringFullDisk(checkout.tidy);
    },
  };
}

/** The old content goes first, so that the new can be a delta from it. */
function contentsOf({ logged: { before, after } = {} }: Change): Content[] {
  return [
    ...(before ? [{ version: before }] : []),
    ...(after ? [{ version: after, base: before?.hash }] : []),
  ];
}

/** The user's untracked files are counted, and never named. */
export function addWithheld(event: CheckpointData, files: WithheldFile[]): void {
  if (files.length === 0) return;
  const named = [...(event.withheld ?? []), ...files.filter(({ reason }) => reason !== "untracked")];
  event.withheld = named.length > 0 ? named.slice(0, WITHHELD_NAMED) : undefined;
  event.withheldCount = (event.withheldCount ?? 0) + files.length;
}

function refusalOf(paths: string[], cause: unknown): ErrorInfo {
  const message = `The store refused ${listPaths(paths)}, so other machines will not get that work. ${toErrorInfo(cause).message}`;
  const hint =
    'The files are still in the workspace. Raise the limit at the host, or list them under "checkpoints.exclude" in the config.';
  return toErrorInfo(new ThreadkeepError("storage_failed", message, { hint }));
}

/** The log matters more than this machine's records: a rewind names whatever it cannot undo without them. */
const ignoringFullDisk = tryOrUndefined<void>;

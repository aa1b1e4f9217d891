// A rewind appends a checkpoint that reverts earlier ones, and only then changes the files. If it is cut short,
// the checkout is merely behind the log, and the next command that needs it catches up.
import {
  type Checkpoint,
  type CheckpointData,
  isOwnWork,
  limits,
  type RewindResult,
  ThreadkeepError,
} from "@threadkeep/contract";
import type { FileRewind } from "@threadkeep/contract/workspace";
import { addWithheld, newCheckpointId } from "../capture/store.ts";
import { createUpload } from "../capture/upload.ts";
import { createFileReader, type TrackedCheckout } from "../checkout.ts";
import { type File, isSame, kindOfChange, versionOf } from "../content/versions.ts";
import { isUnder, listPaths } from "../files/paths.ts";
import { readDisk } from "../files/read-disk.ts";
import { obstaclesTo, type Writes, writeFiles } from "../files/write-disk.ts";
import { refuseUnfinished } from "../git/move-head.ts";
import { historiesOf, withheldIn } from "./file-history.ts";
import { rebuild } from "./rebuild.ts";
import { contentsIn, filesIn, planReverts, type Reverts, revertsBeyond } from "./reverts.ts";
import { findUnseen, markSeen, noteLocation, recordsOf } from "./seen.ts";

const FILES_PER_EVENT = 10_000;

interface Place {
  /** Absent if the workspace is on another machine. */
  checkout?: TrackedCheckout;
  keep: string;
  showWithheld: boolean;
}

export async function rewindFiles(
  request: FileRewind,
  { checkout: found, keep, showWithheld }: Place,
): Promise<RewindResult> {
  const { log, checkpoints, writer } = request;
  const mayName = namingRule(checkpoints, showWithheld);
  const unseen = found ? await findUnseen(found) : [];
  // A checkout that never held the work has nothing to take back.
  const checkout = found?.state.seq ? found : undefined;
  if (checkout && unseen.length > 0) {
    if (request.result.dryRun) throw behind(log.id);
    await rebuild(checkout, unseen, { manner: "on-top", keep });
  }
  if (checkout && checkpoints.length > 0) refuseUnfinished(checkout);

  const { inLog, onDisk, conflicts, result } = await planRewind(request, checkout);
  if (conflicts.length > 0)
    throw conflictIn(conflicts.map((path) => (mayName(path) ? path : "an untracked file")));
  if (result.dryRun) return disclose(result, mayName);

  const unlogged = revertsBeyond(onDisk, inLog);
  const { events, upload } = await encodeRewind(request, inLog, { checkout, atLeastOne: unlogged.size > 0 });
  const [first] = events;
  if (first && checkout) {
    recordPrivately(checkout, first, unlogged, checkpoints);
    checkout.state.rewinding = { id: first.id, result };
    checkout.save();
  }
  const seq = await writer.append([events], upload.pending);
  if (first && checkout) {
    upload.commit();
    await apply(
      checkout,
      events.map((event) => ({ ...event, seq, at: "" })),
      onDisk,
      keep,
    );
    markFinished(checkout);
  }
  return disclose(result, mayName);
}

/** Finishes a rewind that reached the log before its process died, and gives its result. */
export async function finishRewind({
  checkout,
  keep,
  showWithheld,
}: Place): Promise<RewindResult | undefined> {
  const cutShort = checkout?.state.rewinding;
  if (!checkout || !cutShort) return undefined;
  const since = await checkout.log.read(cutShort.result.undo);
  if (since[0]?.id !== cutShort.id || since.some(({ source }) => source !== "rewind")) return undefined;
  await rebuild(checkout, await findUnseen(checkout), { manner: "on-top", keep });
  markFinished(checkout);
  return disclose(cutShort.result, namingRule(since, showWithheld));
}

/** Clear `rewinding` last: once it is gone, repeating the command takes back another turn. */
function markFinished(checkout: TrackedCheckout): void {
  checkout.tidy();
  checkout.state.rewinding = undefined;
  checkout.save();
}

async function apply(
  checkout: TrackedCheckout,
  written: Checkpoint[],
  reverts: Reverts,
  keep: string,
): Promise<void> {
  const disk = readDisk(checkout.top);
  // Someone may have saved a file while the log was written. A rebuild merges with that, or refuses.
  if ([...reverts].some(([path, { before }]) => !isSame(versionOf(disk.read(path)), versionOf(before)))) {
    await rebuild(checkout, written, { manner: "on-top", keep });
    return;
  }
  writeFiles(checkout.top, writesOf(reverts), { tag: checkout.key, keep });
  await markSeen(checkout, written, { withPrivate: false });
}

const writesOf = (reverts: Reverts): Writes =>
  new Map([...reverts].map(([path, { after }]) => [path, after]));

/** The log is reverted from its own versions, so that nothing private gets into it. The disk may hold more. */
async function planRewind({ log, checkpoints, result }: FileRewind, checkout: TrackedCheckout | undefined) {
  const readFile = checkout?.readFile ?? createFileReader(log);
  const inLog = await planReverts(historiesOf(checkpoints), {
    readFile,
    // If the files are here, the disk decides whether there is a conflict.
    preferTheirs: checkout !== undefined,
    async current(path, steps) {
      const version = steps.at(-1)?.after;
      return version === undefined ? checkout?.committed.read(checkout.state.head, path) : readFile(version);
    },
  });
  const privateOf = checkout && recordsOf(checkout);
  const histories = new Map(
    [...historiesOf(checkpoints, privateOf)].filter(([path]) => isUnder(path, checkout?.scope ?? "")),
  );
  const disk = checkout && readDisk(checkout.top);
  const { reverts, conflicts, lacking } = disk
    ? await planReverts(histories, { readFile, current: async (path) => disk.read(path) })
    : inLog;

  const { withheld, unnamed } = withheldIn(checkpoints, privateOf);
  const files = [...reverts].map(([path, { before, after }]) => {
    const inferred = histories.get(path)?.some((step) => isOwnWork(step) && step.inferred);
    return { path, change: kindOfChange(before, after), ...(inferred && { inferred }) };
  });
  return {
    inLog: inLog.reverts,
    onDisk: reverts,
    conflicts: [...conflicts, ...(checkout ? obstaclesTo(checkout.top, writesOf(reverts)) : [])],
    result: {
      ...result,
      applied: checkout !== undefined || (files.length === 0 && unnamed === 0),
      files: files.sort((a, b) => Number(b.inferred ?? false) - Number(a.inferred ?? false)),
      withheld: [...withheld.filter(({ reason }) => reason !== "commits"), ...lacking],
      unnamed,
    },
  };
}

async function encodeRewind(
  { checkpoints, writer, ref }: FileRewind,
  reverts: Reverts,
  { checkout, atLeastOne }: { checkout?: TrackedCheckout; atLeastOne: boolean },
) {
  const stored = checkout?.state.stored ?? new Map();
  // What the checkpoints name is in the store already, so a plain rewind adds no content.
  for (const { before, after } of checkpoints.flatMap(({ files }) => files))
    for (const version of [before, after]) noteLocation(stored, version);
  const upload = createUpload({
    stored,
    read: contentsIn(reverts),
    room: limits.checkpointBytes,
    put: writer.put,
    oneByOne: false,
  });
  await upload.add(filesIn(reverts));

  const located = (file: File | null) =>
    file && { ...file.version, attachment: upload.packOf(file.version.hash) };
  const files = [...reverts].map(([path, { before, after }]) => ({
    path,
    before: located(before),
    after: located(after),
  }));
  const length = Math.max(Math.ceil(files.length / FILES_PER_EVENT), Number(atLeastOne));
  const events = Array.from(
    { length },
    (_, at): CheckpointData => ({
      id: newCheckpointId(),
      source: "rewind",
      workspace: ref?.name,
      files: files.slice(at * FILES_PER_EVENT, (at + 1) * FILES_PER_EVENT),
      ...(at === 0 && upload.names.length > 0 && { attachments: upload.names, bytes: upload.bytes() }),
    }),
  );
  return { events, upload };
}

/** Keeps what the log will lack, so that the rewind can be finished, and undone. */
function recordPrivately(
  { records, key }: TrackedCheckout,
  event: CheckpointData,
  reverts: Reverts,
  checkpoints: Checkpoint[],
): void {
  if (reverts.size === 0) return;
  const inLog = historiesOf(checkpoints);
  const reasons = new Map(
    checkpoints.flatMap(({ withheld = [] }) => withheld.map(({ path, reason }) => [path, reason])),
  );
  addWithheld(
    event,
    [...reverts.keys()].flatMap((path) =>
      inLog.has(path) ? [] : { path, reason: reasons.get(path) ?? "untracked" },
    ),
  );
  const files = [...reverts].map(([path, { before, after }]) => ({
    path,
    before: versionOf(before),
    after: versionOf(after),
  }));
  records.put(event.id, { checkout: key, files }, contentsIn(reverts));
}

/** Only the person whose files they are sees the names that the log lacks. */
function namingRule(checkpoints: Checkpoint[], showWithheld: boolean): (path: string) => boolean {
  const named = new Set(
    checkpoints.flatMap(({ files, withheld = [] }) => [...files, ...withheld].map(({ path }) => path)),
  );
  return (path) => showWithheld || named.has(path);
}

function disclose(result: RewindResult, mayName: (path: string) => boolean): RewindResult {
  const files = result.files.filter(({ path }) => mayName(path));
  const withheld = result.withheld.filter(({ path }) => mayName(path));
  return { ...result, files, withheld, unnamed: result.unnamed + result.files.length - files.length };
}

const conflictIn = (paths: string[]) =>
  new ThreadkeepError(
    "conflict",
    `The rewind would undo someone else's changes to: ${listPaths([...new Set(paths)])}.`,
    {
      hint: "Nothing was changed. Put those files back as the conversation left them, or take back only the talk with --talk-only.",
    },
  );

const behind = (id: string) =>
  new ThreadkeepError(
    "not_ready",
    `This checkout lacks later work of "${id}", so a dry run cannot tell what would happen.`,
    {
      hint: `Bring it up to date first: threadkeep restore ${id}`,
    },
  );

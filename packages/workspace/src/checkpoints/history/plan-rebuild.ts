// Works out what to write so that a checkout holds what the log does, and nothing of its own is lost.
import { type GitState, isOwnWork } from "@threadkeep/contract";
import type { TrackedCheckout } from "../checkout.ts";
import { mergeFiles } from "../content/merge.ts";
import { type File, isSame, versionOf } from "../content/versions.ts";
import { isUnder, isWorkspacePath } from "../files/paths.ts";
import { readDisk } from "../files/read-disk.ts";
import { obstaclesTo, type Writes } from "../files/write-disk.ts";
import type { Scan } from "../git/scan.ts";
import type { Step } from "./file-history.ts";

export interface RebuildRequest {
  /** Each path's changes that this checkout has not had. */
  unseen: Map<string, Step[]>;
  /** Each path's whole history. Given if a path that is clean here is to get all of it. */
  whole?: Map<string, Step[]>;
  scan?: Scan;
  /** The checkout's HEAD, and the log's, if the repository has that. */
  head?: string;
  logged?: GitState;
  /** The log's head is HEAD, or an ancestor of it. */
  containsLogged: boolean;
  /** Whether HEAD goes to the log's. Otherwise the work goes on top of this one. */
  movesHead: boolean;
  /** The checkout has had none of the conversation's work. */
  isFresh: boolean;
}

export interface RebuildPlan {
  writes: Writes;
  conflicts: string[];
  /** Someone's uncommitted changes from another checkout, which give way to this one's. */
  skipped: string[];
  /** The store lacks their content. */
  lacking: string[];
}

export async function planRebuild(checkout: TrackedCheckout, request: RebuildRequest): Promise<RebuildPlan> {
  const { committed, readFile, state } = checkout;
  const { unseen, whole, scan, head, logged, movesHead, isFresh, containsLogged } = request;
  const disk = readDisk(checkout.top);
  const from = movesHead ? head : logged?.base;
  const committedPaths =
    logged && (movesHead || isFresh) ? await committed.pathsBetween(from, logged.head) : new Set<string>();
  const paths = [...new Set([...unseen.keys(), ...(whole?.keys() ?? []), ...committedPaths])].filter(
    (path) => isWorkspacePath(path) && isUnder(path, checkout.scope),
  );
  const conversions = await committed.conversionsOf(scan ? paths : [], true);
  const inCommit = (commit: string | undefined, path: string) =>
    committed.read(commit, path, conversions.get(path));
  const isNested = (path: string) => [...(scan?.nested.keys() ?? [])].some((it) => isUnder(path, it));
  const plan: RebuildPlan = { writes: new Map(), conflicts: [], skipped: [], lacking: [] };

  for (const path of paths) {
    const onDisk = disk.read(path);
    const isListed = scan && [scan.modified, scan.untracked, scan.hidden].some((set) => set.has(path));
    const isClean =
      scan !== undefined && !isListed && !isNested(path) && (!onDisk || (await committed.has(head, path)));
    // Outside a sparse checkout a file is absent, and still as in HEAD.
    const ours = isClean && !onDisk ? await inCommit(head, path) : onDisk;
    const history = (isClean && whole?.get(path)) || unseen.get(path) || [];
    const firstChange = history.findIndex(({ source }) => source !== "base");
    const steps = history.slice(Math.max(0, firstChange));
    const [first, last] = [steps[0], steps.at(-1)];
    const isChanged = first !== undefined && first.source !== "base";
    const isAtLoggedHead = isClean && (movesHead || head === logged?.head);
    // The last version is in a commit. A checkout that stays on another commit gets it by `git pull`, so
    // skip it.
    const endsInGit = last?.after === undefined;
    if (!committedPaths.has(path) && (!isChanged || (endsInGit && (isClean || !logged)))) continue;

    const theirs =
      isChanged && last?.after !== undefined
        ? await readFile(last.after)
        : await inCommit(logged?.head, path);
    // The checkout's own commits have had this version, so what they say now is newer.
    const shared =
      isFresh && isClean && !movesHead && logged ? (containsLogged ? logged.head : logged.base) : undefined;
    if (shared && isSame(versionOf(theirs), versionOf(await inCommit(shared, path)))) continue;
    // What someone did by hand in another checkout is no reason to touch an uncommitted change in this one.
    if (isChanged && isListed && !steps.some(isOwnWork) && !committedPaths.has(path)) {
      if (!isSame(versionOf(theirs), versionOf(ours))) plan.skipped.push(path);
      continue;
    }
    const entry = state.entries.get(path);
    const isKnown = !isChanged && !isClean && entry?.own && isSame(entry.version, versionOf(ours));
    const isEarlier =
      isChanged &&
      !(shared && containsLogged && head !== logged?.head) &&
      steps.some(({ before, after }) => isSame(before, versionOf(ours)) || isSame(after, versionOf(ours)));
    let result: File | null | undefined =
      isEarlier || (isAtLoggedHead && (isFresh || whole?.has(path) || !isChanged)) ? theirs : undefined;
    const bases = [
      ...(shared && containsLogged ? [() => inCommit(shared, path)] : []),
      ...(committedPaths.has(path) ? [() => inCommit(from, path)] : []),
      ...(isChanged && first.before !== undefined ? [() => readFile(first.before ?? null)] : []),
      ...(isChanged && logged && isClean ? [() => inCommit(logged.base, path)] : []),
    ];
    for (const base of bases)
      if (result === undefined) result = await mergeFiles({ base: await base(), ours, theirs });

    if (result === undefined && isKnown) continue;
    if (theirs && !theirs.bytes && !isSame(versionOf(theirs), versionOf(ours))) plan.lacking.push(path);
    else if (result === undefined)
      plan[steps.some(isOwnWork) || committedPaths.has(path) ? "conflicts" : "skipped"].push(path);
    else if (!isSame(versionOf(result), versionOf(ours))) plan.writes.set(path, result);
  }

  plan.conflicts.push(...obstaclesTo(checkout.top, plan.writes));
  return plan;
}

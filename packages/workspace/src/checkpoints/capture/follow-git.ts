// Follows HEAD, the refs and the index from one scan to the next.
import type { CheckpointData, GitState, WithheldFile } from "@threadkeep/contract";
import type { TrackedCheckout } from "../checkout.ts";
import { isSame, versionOf } from "../content/versions.ts";
import { isUnder, isWorkspacePath } from "../files/paths.ts";
import { readDisk } from "../files/read-disk.ts";
import { readCommit } from "../git/commit-info.ts";
import { commitsMadeSince, isAncestor, pathsInCommits, type Refs, STASH } from "../git/refs.ts";
import { nestedFilesOf, type Scan } from "../git/scan.ts";
import type { Window } from "./attribution.ts";
import { type CommitsOptions, isSameGitState, type RecordedCommits, recordCommits } from "./commits.ts";

const COMMITS_LISTED = 1000;

/** What happened in git during one step. */
export interface GitStep {
  /** The commit that files are compared with now, and the one that they were before. */
  head?: string;
  previousHead?: string;
  base?: string;
  /** Paths that changed only because HEAD moved to existing commits, as in a pull or a checkout. */
  pulled: Set<string>;
  /** Paths that such a move has changed, and that have uncommitted changes too. */
  merged: Set<string>;
  /** Paths in commits that the agent made. */
  committed: Set<string>;
  commits?: CheckpointData["commits"];
  stashMoved: boolean;
  /** Call it once the step is captured. It returns what the checkpoint must record. */
  accept(hasChanges: boolean): { git?: { state: GitState; bundle?: Buffer }; withheldRefs?: WithheldFile[] };
}

const stashesOf = ({ tips }: Refs) => [...tips.keys()].filter((name) => name.startsWith(STASH)).join();

export function createGitFollower(checkout: TrackedCheckout, options: CommitsOptions) {
  const { state, committed, repository } = checkout;
  const movedByAgent = new Set(Object.keys(state.git?.refs ?? {}));
  let firstRefs: Refs | undefined;
  let lastRefs: Refs | undefined;
  let lastCommits: RecordedCommits | undefined;

  /** Undefined if nothing has moved. */
  async function followRefs(refs: Refs, byAgent: boolean): Promise<RecordedCommits | undefined> {
    const names = lastRefs ? new Set([...refs.tips.keys(), ...lastRefs.tips.keys()]) : [];
    const moved = [...names].filter((name) => lastRefs?.tips.get(name) !== refs.tips.get(name));
    // A push moves none of these refs, but it moves the base.
    const mayBePushed = lastCommits?.state?.head !== lastCommits?.state?.base;
    if (
      lastRefs &&
      !mayBePushed &&
      moved.length === 0 &&
      lastRefs.head === refs.head &&
      lastRefs.branch === refs.branch
    )
      return undefined;
    // Not the agent's work: a branch that another work tree has checked out, or one of Threadkeep's own.
    const isOthers = (name: string) =>
      firstRefs?.elsewhere.has(name) || /^refs\/heads\/threadkeep[-/]/.test(name);
    for (const name of byAgent ? moved : []) if (!isOthers(name)) movedByAgent.add(name);
    return recordCommits(checkout, refs, movedByAgent, options);
  }

  /** A file that the user adds to git is no longer private. One that the agent adds still is. */
  async function noteAdditions(scan: Scan, head: string | undefined, byAgent: boolean): Promise<void> {
    const nested = nestedFilesOf(scan);
    for (const [path, entry] of state.entries) {
      if (entry.withheld !== "untracked" || scan.untracked.has(path) || entry.addedByAgent) continue;
      if (!scan.modified.has(path) && !nested.has(path) && !(await committed.has(head, path))) continue;
      if (byAgent) entry.addedByAgent = true;
      else state.entries.delete(path);
    }
  }

  /** After a crash only the last head is known, and a commit from after the agent died is someone else's. */
  async function findCommitsMade(from: string | undefined, to: string, crashed: Window | undefined) {
    const before = lastRefs ?? (crashed && from ? { head: from, tips: new Map() } : undefined);
    const ids = before ? await commitsMadeSince(repository, before, to) : [];
    const commits = await Promise.all(ids.map((id) => readCommit(repository, id)));
    return commits.flatMap((it) =>
      it && (!crashed || it.committedAt <= crashed.to) ? { id: it.id, fingerprint: it.fingerprint } : [],
    );
  }

  /** Sorts the paths between two heads. It adds to `scan.modified` those that must be compared like uncommitted ones. */
  async function followHead(
    from: string | undefined,
    to: string | undefined,
    scan: Scan,
    { byAgent, branch, crashed }: { byAgent: boolean; branch?: string; crashed?: Window },
  ) {
    // The earlier head may be gone by now, if it was on no branch.
    const moved = await committed.pathsBetween(from, to).catch(() => new Set<string>());
    const commits = byAgent && to && from !== to ? await findCommitsMade(from, to, crashed) : [];
    const made = await pathsInCommits(
      repository,
      commits.map(({ id }) => id),
    );
    // An agent that resets its own commit away has taken that change back itself.
    const isReset =
      byAgent &&
      from &&
      to &&
      moved.size > 0 &&
      branch === lastRefs?.branch &&
      (await isAncestor(repository, to, from));
    for (const path of isReset ? moved : []) if (state.entries.get(path)?.own) made.add(path);
    const paths = { pulled: new Set<string>(), merged: new Set<string>(), committed: new Set<string>() };
    const disk = readDisk(checkout.top);
    for (const path of moved) {
      const entry = state.entries.get(path);
      if (!isUnder(path, checkout.scope) || !isWorkspacePath(path)) continue;
      if (made.has(path)) paths.committed.add(path);
      if (made.has(path) || entry?.withheld || (entry && isSame(entry.version, versionOf(disk.read(path)))))
        continue;
      const isDirty = scan.modified.has(path) || scan.untracked.has(path);
      const wasDirty = entry && !isSame(entry.version, versionOf(await committed.read(from, path)));
      // An edit of the user's that the agent has thrown away is the agent's change, so that it can be undone.
      if (byAgent && wasDirty && !isDirty && !entry.own) continue;
      paths[isDirty && wasDirty ? "merged" : "pulled"].add(path);
    }
    for (const path of paths.committed) scan.modified.add(path);
    return { ...paths, ...(commits.length > 0 && { commits: commits.slice(0, COMMITS_LISTED) }) };
  }

  /** Without `scan`, git has not moved, or the directory is too large and only `refs` is known. */
  return async function follow(
    { scan, refs }: { scan?: Scan; refs?: Refs },
    byAgent: boolean,
    crashed?: Window,
  ): Promise<GitStep> {
    firstRefs ??= refs;
    if (scan) await noteAdditions(scan, refs?.head, byAgent);
    const commits = scan && refs ? await followRefs(refs, byAgent) : undefined;
    const git = (commits ?? lastCommits)?.state;
    const head = refs && !scan ? refs.head : git?.head;
    const previousHead =
      !scan || (!lastRefs && checkout.isNew && state.head === undefined) ? head : state.head;
    // Commits that are withheld count as uncommitted changes, so their files still travel.
    if (scan) for (const path of await committed.pathsBetween(head, refs?.head)) scan.modified.add(path);
    const none = new Set<string>();

    return {
      head,
      previousHead,
      base: git?.base ?? head,
      ...(scan
        ? await followHead(previousHead, head, scan, { byAgent, branch: refs?.branch, crashed })
        : { pulled: none, merged: none, committed: none }),
      stashMoved:
        byAgent && refs !== undefined && lastRefs !== undefined && stashesOf(refs) !== stashesOf(lastRefs),
      accept(hasChanges) {
        const bundle = commits?.bundle;
        // A conversation that has changed nothing needs no record of where HEAD is.
        const isWorthRecording = hasChanges || state.git !== undefined || git?.refs !== undefined;
        const isNew =
          git !== undefined &&
          (bundle !== undefined || (isWorthRecording && !isSameGitState(git, state.git)));
        const withheldRefs = commits?.withheld.filter(
          ({ path }) => !lastCommits?.withheld.some((it) => it.path === path),
        );
        state.head = head;
        if (isNew) state.git = git;
        if (isNew && bundle) state.bundled.push(git.head, ...Object.values(git.refs ?? {}));
        [lastRefs, lastCommits] = [refs ?? lastRefs, commits ?? lastCommits];
        return { git: isNew ? { state: git, bundle } : undefined, withheldRefs };
      },
    };
  };
}

// Turns differences into changes: whose each is, and whether it may go to the store.
import type { FileVersion, WithheldReason } from "@threadkeep/contract";
import type { TrackedCheckout } from "../checkout.ts";
import { isSame, versionOf } from "../content/versions.ts";
import { isUnder } from "../files/paths.ts";
import type { Entry } from "../files/private-area.ts";
import type { Scan } from "../git/scan.ts";
import type { Change } from "./changes.ts";
import type { Difference } from "./compare.ts";
import type { SecretCheck } from "./secrets.ts";
import type { WithholdingRules } from "./withholding.ts";

export interface Classification {
  rules: WithholdingRules;
  addsSecret: SecretCheck;
  /** The newest commit that remotes have. */
  base?: string;
  /** The latest scan, which may be older than this step. */
  scan?: Scan;
  /** Nested repositories that were there before the conversation first looked. */
  newlySeen: string[];
  /** What edit tools named. */
  named: Set<string>;
  sourceOf(difference: Difference): Pick<Change, "source" | "inferred">;
  /** Whether git tracks a path that had no entry, or has it staged. */
  isTracked(path: string): boolean;
  /** Whether a path with no entry may have been there, unseen, before the step. */
  mayPredate(difference: Difference): boolean;
  /** Whether it was ignored, and so never seen, until the agent added it to git. */
  wasIgnored(path: string): boolean;
  /** Whether its content was written before this attempt, under whatever name. */
  isOld(difference: Difference): boolean;
  stashMoved: boolean;
  head?: string;
}

/** Returns the changes to record, and updates the checkout's entries. */
export async function classify(
  checkout: TrackedCheckout,
  differences: Difference[],
  context: Classification,
): Promise<Change[]> {
  const { entries } = checkout.state;
  const isFromUsersFile = usersFileCheck(entries, differences);
  const vanished = new Set(differences.map(({ before }) => before?.version.hash));
  const changes: Change[] = [];
  const next = new Map<string, Entry>();
  for (const difference of differences) {
    const { path, entry, seen } = difference;
    const [before, after] = [versionOf(difference.before), versionOf(difference.after)];
    const stashed = context.stashMoved && (await isStashing(checkout, difference, context));
    const isUsersEdit = stashed || (context.stashMoved && after !== null && entry?.stashed === after.hash);
    const who = isUsersEdit ? { source: "outside" as const } : context.sourceOf(difference);
    const byAgent = who.source === "agent";
    const isFirstSight = !entry && before === null;
    const isCopy = isFirstSight && isFromUsersFile(seen);
    const wasIgnored = isFirstSight && context.wasIgnored(path);
    // A file that a command has moved out of an ignored place, or in from elsewhere, was never the agent's.
    const isMovedIn =
      isFirstSight && byAgent && !isCopy && context.isOld(difference) && !vanished.has(after?.hash);
    const isUnknown = isMovedIn || wasIgnored || (isFirstSight && byAgent && context.mayPredate(difference));

    const isUsers =
      !(byAgent && context.named.has(path)) &&
      (entry?.withheld === "untracked" ||
        isCopy ||
        isMovedIn ||
        wasIgnored ||
        (isFirstSight && !byAgent && !context.isTracked(path)));
    const lastLogged = entry?.withheld && entry.withheld !== "untracked" ? (entry.logged ?? null) : before;
    const withheld = await reasonToWithhold(checkout, difference, { ...context, isUsers, lastLogged });
    next.set(path, {
      ...seen,
      withheld,
      logged: withheld && (entry?.withheld ? entry.logged : before),
      addedByAgent:
        entry?.addedByAgent || wasIgnored || (isUsers && byAgent && context.isTracked(path)) || undefined,
      own: entry?.own || byAgent || undefined,
      stashed: stashed ? before?.hash : undefined,
    });

    // Skip the files of a nested repository that is seen for the first time, and the user's changes to their
    // untracked or ignored files.
    const wasThere =
      isFirstSight &&
      !byAgent &&
      context.isTracked(path) &&
      context.newlySeen.some((it) => isUnder(path, it));
    if (wasThere || (!byAgent && (withheld === "untracked" || withheld === "ignored"))) continue;
    // With no copy of what it was, the change cannot be undone, and must not pass for a new file.
    if (isUnknown) changes.push({ path, ...who, withheld: withheld ?? "unreadable" });
    else if (withheld) changes.push({ path, ...who, withheld, actual: { before, after } });
    else {
      const logged = isSame(lastLogged, after) ? undefined : { before: lastLogged, after };
      changes.push({
        path,
        ...who,
        logged,
        actual: isSame(lastLogged, before) ? undefined : { before, after },
      });
    }
  }
  // Update the entries last, so that after a failure the next capture finds the same differences.
  for (const [path, entry] of next) entries.set(path, entry);
  return changes;
}

async function reasonToWithhold(
  { committed, copies, state }: TrackedCheckout,
  { path, after, entry, ignored, filter }: Difference,
  {
    rules,
    addsSecret,
    base,
    scan,
    isUsers,
    lastLogged,
  }: Classification & { isUsers: boolean; lastLogged: FileVersion | null },
): Promise<WithheldReason | undefined> {
  const inBase = await committed.has(base, path);
  const reason = rules.reasonFor({
    path,
    after,
    isUsers,
    inBase,
    ignored,
    filter,
    hidden: scan?.hidden.has(path),
  });
  if (reason || rules.isIncluded(path)) return reason;
  // The content from before goes to the store too, and has not been checked unless it is there already.
  const unchecked = entry && lastLogged && !state.stored.has(lastLogged.hash) ? lastLogged : null;
  for (const version of [versionOf(after), unchecked])
    if (version && (await addsSecret(copies.get(version.hash), path, base))) return "secret";
  return undefined;
}

/** A command may move or copy a file of the user's, and it is still theirs. */
function usersFileCheck(entries: Map<string, Entry>, differences: Difference[]): (seen: Entry) => boolean {
  if (differences.every(({ entry, before }) => entry || before)) return () => false;
  const isPrivate = ({ withheld, version }: Entry) =>
    version && withheld && !["size", "unreadable", "refused"].includes(withheld);
  const marks = new Set(
    [...entries.values()].filter(isPrivate).flatMap(({ version, identity }) =>
      [
        version?.size ? version.hash : [],
        // With no time of birth, an inode that was used again would match.
        identity && !identity.endsWith(",0") ? identity : [],
      ].flat(),
    ),
  );
  // A file under a filter such as git-crypt is plain text on disk, whatever name it gets.
  for (const { before, filter } of differences)
    if (before && filter && filter !== "lfs") marks.add(before.version.hash);
  return ({ version, identity }) => marks.has(version?.hash ?? "") || marks.has(identity ?? "");
}

/** Whether the agent has put an edit of the user's away, and the file is as in HEAD again. */
async function isStashing(
  { committed }: TrackedCheckout,
  { path, entry, after }: Difference,
  { head }: Classification,
) {
  return (
    entry !== undefined &&
    after !== null &&
    !entry.own &&
    isSame(versionOf(after), versionOf(await committed.read(head, path)))
  );
}

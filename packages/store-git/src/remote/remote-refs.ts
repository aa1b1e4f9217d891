import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { ThreadkeepError } from "@threadkeep/contract";
import type { GitResult } from "@threadkeep/internal/git/run";
import { commitStream, FAST_IMPORT, type NewCommit } from "../git/fast-import.ts";
import { createPacking } from "../git/packing.ts";
import type { RepositoryPaths } from "../git/repository.ts";
import type { RefNames } from "../ref-names.ts";
import { clearStaleLock, REFTABLE_LOCK } from "../refs/leftovers.ts";
import { createRefLocks, type Held } from "../refs/ref-locks.ts";
import type { Decide, Refs } from "../refs/refs.ts";
import type { Address } from "./address.ts";
import { errorTextOf, lostRace, pushStatusOf, refusal, remoteFailure } from "./answers.ts";
import { lacksRef, openCacheRepository, type RefMove } from "./cache-repository.ts";
import { createRemoteListing } from "./remote-listing.ts";

const RACES = 30;
const FETCH_RACES = 3;
const LONGEST_PAUSE_MS = 3000;
/** Others write there with no lock of ours, so a lock must be well past its time to count as stale. */
const REMOTE_LOCK_GRACE_MS = 10_000;

/** A change to a second ref, made in the same push at no extra request. It may fail by itself. */
export interface ExtraRefUpdate {
  ref: string;
  decide(tip: string | undefined): Promise<NewCommit | undefined>;
  onAccepted(): void;
}

export interface RemoteRefs extends Refs {
  update(ref: string, decide: Decide, extra?: ExtraRefUpdate): Promise<boolean>;
}

/** A remote's refs. The mirror only ever points to what the remote has accepted. */
export function createRemoteRefs(
  { objectFormat }: RepositoryPaths,
  { address, directory, names }: { address: Address; directory: string; names: RefNames },
): RemoteRefs {
  const { shown } = address;
  const mirror = openCacheRepository(join(directory, "mirror"), objectFormat, address);
  const tips = openCacheRepository(join(directory, "tips"), objectFormat, address);
  const locks = createRefLocks(join(directory, "locks"));
  const packing = createPacking(mirror, join(directory, "packing.lock"));
  const conversations = createRemoteListing(tips, { locks, names, shown });
  /** Fetches that have not started. A read may join only these: a running one could be stale. */
  const planned = new Map<string, Promise<string | undefined>>();

  const mirrored = async (ref: string) => (await mirror.objects.get(ref))?.oid;

  function hold<Result>(ref: string, work: (held: Held) => Promise<Result>): Promise<Result> {
    return locks.hold(ref, async (held) => {
      await mirror.prepare();
      return work(held);
    });
  }

  async function fetch(ref: string, held: Held, triesLeft = FETCH_RACES): Promise<string | undefined> {
    await held.recover(mirror.gitDir, ref);
    const before = await mirrored(ref);
    const raced = await held.track(async (onSpawn) => {
      const result = await mirror.fetch([ref], [], { onSpawn });
      if (result.code === 0) return undefined;
      if (lostRace(result.stderr)) return result;
      if (!lacksRef(result.stderr)) throw remoteFailure(shown, result);
      if (before) await mirror.output(["update-ref", "-d", ref], { onSpawn });
      return undefined;
    });
    // A push can move the mirror's ref outside this lock: when it outlives its writer, or updates an extra
    // ref.
    if (raced && triesLeft > 0) return fetch(ref, held, triesLeft - 1);
    if (raced) {
      throw new ThreadkeepError(
        "busy",
        `${ref} could not be moved in ${mirror.gitDir}: ${errorTextOf(raced)}`,
        {
          hint: "Try again. If it lasts, delete that directory while no command is running: it is a cache.",
        },
      );
    }
    const after = await mirrored(ref);
    if (after !== before) packing.noteWrite();
    return after;
  }

  async function prepareMove(
    ref: string,
    from: string | undefined,
    change: NewCommit | "delete",
    { track }: Held,
  ) {
    if (change === "delete") return { ref, from, to: undefined };
    const input = commitStream(change, { parent: from });
    packing.noteWrite();
    return { ref, from, to: await track((onSpawn) => mirror.output(FAST_IMPORT, { input, onSpawn })) };
  }

  async function push(move: RefMove, extra: ExtraRefUpdate | undefined, held: Held): Promise<GitResult> {
    const moves = [move];
    if (extra) {
      const from = await mirrored(extra.ref);
      const commit = await extra.decide(from);
      if (commit) moves.push(await prepareMove(extra.ref, from, commit, held));
    }
    const result = await held.track((onSpawn) => mirror.push(moves, { onSpawn }));
    if (extra && pushStatusOf(extra.ref, result) === "accepted") extra.onAccepted();
    return result;
  }

  async function hasLanded({ to }: RefMove, tip: string | undefined): Promise<boolean> {
    if (to === tip || !to || !tip) return to === tip;
    return (await mirror.run(["merge-base", "--is-ancestor", to, tip])).code === 0;
  }

  /** A remote that is a directory has no server to clear the lock that a killed push leaves in it. */
  async function clearRemoteLock(ref: string): Promise<void> {
    for (const gitDir of address.path ? [address.path, join(address.path, ".git")] : []) {
      for (const lock of [`${ref}.lock`, REFTABLE_LOCK]) {
        await clearStaleLock(join(gitDir, lock), REMOTE_LOCK_GRACE_MS);
      }
    }
  }

  async function update(ref: string, decide: Decide, extra: ExtraRefUpdate | undefined, held: Held) {
    await held.recover(mirror.gitDir, ref);
    // A push that is accepted proves that the mirror was current. Any other answer needs a fetch.
    let tip = await mirrored(ref);
    let fresh = false;
    let pause = 0;
    let blocked = 0;
    for (let races = 0; races < RACES; races++, fresh = true) {
      const change = await decide(tip);
      if (!change) {
        if (fresh) return { done: false, pause };
        tip = await fetch(ref, held);
        continue;
      }
      const began = performance.now();
      const move = await prepareMove(ref, tip, change, held);
      const result = await push(move, extra, held);
      const status = pushStatusOf(ref, result);
      if (status === "accepted") return { done: true, pause: 0 };
      if (status === "refused") {
        // Fetch before giving up: some hosts report a lost race as a hook's rejection.
        tip = await fetch(ref, held).catch(() => move.from);
        if (tip === move.from) throw refusal(shown, ref, result);
        continue;
      }

      pause = Math.random() * Math.min(LONGEST_PAUSE_MS, (performance.now() - began) * 4);
      if (races > 1) await delay(pause);
      tip = await fetch(ref, held);
      if (status === "unknown" && (await hasLanded(move, tip))) return { done: true, pause: 0 };
      if (tip !== move.from || status === "stale") continue;
      if (status === "unknown") throw remoteFailure(shown, result);
      if (++blocked > 2) {
        throw new ThreadkeepError("busy", `${shown} could not move ${ref}: ${errorTextOf(result)}`, {
          hint: "Nothing was written. Try again.",
        });
      }
      await clearRemoteLock(ref);
    }
    throw new ThreadkeepError("busy", `Other writers kept getting to ${ref} at ${shown} first.`, {
      hint: "Nothing was written. Try again. If it lasts, check that the remote pushes to where it fetches from.",
    });
  }

  async function fetchObjects(refs: string[]): Promise<void> {
    if (refs.length === 0) return;
    await mirror.prepare();
    const result = await mirror.fetchObjects(refs);
    if (result.code === 0) return packing.noteWrite();
    // One ref that was removed since it was listed fails the whole fetch.
    const listed = lacksRef(result.stderr) ? await conversations() : undefined;
    const left = refs.filter((ref) => listed?.has(ref) ?? true);
    if (left.length === refs.length) throw remoteFailure(shown, result);
    return fetchObjects(left);
  }

  return {
    objects: mirror.objects,

    current(ref) {
      const shared = planned.get(ref);
      if (shared) return shared;
      const unplan = () => planned.get(ref) === fetching && planned.delete(ref);
      const fetching: Promise<string | undefined> = hold(ref, (held) => {
        unplan();
        return fetch(ref, held);
      }).finally(unplan);
      planned.set(ref, fetching);
      return fetching;
    },

    async update(ref, decide, extra) {
      const { done, pause } = await hold(ref, (held) => update(ref, decide, extra, held));
      // Those who lost a race would otherwise all come back at the same moment.
      if (pause > 0) await delay(pause);
      return done;
    },

    conversations,
    fetchObjects,

    async close() {
      await locks.close();
      await Promise.all([packing.settled(), mirror.objects.close()]);
    },
  };
}

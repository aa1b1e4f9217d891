import { ignoreCodes, type Store } from "@threadkeep/contract";
import { withLease } from "../with-lease.ts";

/**
 * Runs work under a conversation's lease, which a dry run does not take. Undefined if it is held or damaged.
 */
export function unlessInUse<Result>(
  store: Store,
  id: string,
  { dryRun }: { dryRun: boolean },
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  return (dryRun ? work() : withLease(store, id, work)).catch(ignoreCodes("busy", "corrupt"));
}

import { type Store, ThreadkeepError } from "@threadkeep/contract";

/** Runs work while no runner can hold the conversation. */
export async function withLease<Result>(
  store: Store,
  id: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const lease = await store.lease(id);
  if (!lease) {
    throw new ThreadkeepError("busy", `A runner holds conversation "${id}".`, {
      hint: `Try again when its turn has ended, or end it now: threadkeep cancel ${id}`,
    });
  }
  try {
    return await work();
  } finally {
    await lease.release();
  }
}

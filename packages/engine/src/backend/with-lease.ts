import { type Store, ThreadkeepError } from "@threadkeep/contract";

/** Runs work while no runner can hold the conversation. */
export async function withLease<Result>(
  store: Store,
  id: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const lease = await store.lease(id);
  if (!lease) {
    throw new ThreadkeepError("busy", `Another process holds conversation "${id}".`, {
      hint: `Try again when it has finished; if it died, its lease will run out. To end a turn now: threadkeep cancel ${id}`,
    });
  }
  try {
    return await work();
  } finally {
    await lease.release();
  }
}

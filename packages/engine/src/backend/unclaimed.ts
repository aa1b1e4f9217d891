import {
  type Conversation,
  type ErrorInfo,
  statusTraits,
  ThreadkeepError,
  toErrorInfo,
} from "@threadkeep/contract";
import type { RunnerCapabilities } from "../log/runner-registry.ts";

/** Why none of the servers and workers that are up takes a conversation's turn. Undefined if one will. */
export function whyUnclaimed(
  { id, turnId, status, harness }: Conversation,
  runners: RunnerCapabilities[],
): ErrorInfo | undefined {
  if (!statusTraits[status].needsRunner) return undefined;
  const hint = `To run it here: threadkeep resume ${id}`;
  if (runners.length === 0)
    return toErrorInfo(new ThreadkeepError("not_ready", "No server or worker is up.", { hint }));
  const able = runners.filter(({ harnesses }) => harnesses.some((it) => it.id === harness));
  if (able.length === 0)
    return toErrorInfo(
      new ThreadkeepError("harness_unavailable", `No server or worker has the harness "${harness}".`, {
        hint,
      }),
    );
  const refusals = able.map(
    ({ refusals }) => refusals?.find((it) => it.id === id && it.turnId === turnId)?.error,
  );
  return refusals.includes(undefined) ? undefined : refusals[0];
}

import type { Context } from "../context.ts";
import { exitCodes } from "../exit-codes.ts";
import { openBackend } from "../log/connect.ts";
import { printResult } from "../report.ts";

export async function cancel(
  context: Context,
  { id, turn, all, reason }: { id: string; turn?: string; all?: boolean; reason?: string },
): Promise<number> {
  const backend = await openBackend(context);
  const result = await backend.cancel(id, { turnId: turn, all, reason });
  const turns = result.cancelled.join(", ");
  await printResult(
    context,
    result,
    turns ? `Cancelled ${turns} of "${id}".` : `Nothing to cancel in "${id}".`,
  );
  return exitCodes.done;
}

import type { Context } from "../context.ts";
import { exitCodes } from "../exit-codes.ts";
import { openBackend } from "../log/connect.ts";
import { printResult } from "../report.ts";

export async function close(context: Context, { id }: { id: string }): Promise<number> {
  const closed = await (await openBackend(context)).closeConversation(id);
  await printResult(context, closed, `Closed "${closed.id}".`);
  return exitCodes.done;
}

import type { Context } from "../context.ts";
import { exitCodes } from "../exit-codes.ts";
import { openLogFile } from "../input/log-file.ts";
import { findStore, openEmbedded } from "../log/connect.ts";
import { transfer } from "../log/transfer.ts";

export async function importLog(
  context: Context,
  flags: { file: string; trustPending?: boolean },
): Promise<number> {
  const { backend } = await openEmbedded(context, { location: await findStore(context, "import") });
  const file = await openLogFile(flags.file);
  context.defer(() => file.close());
  await transfer(context, backend, {
    label: flags.file,
    lines: file.lines,
    trustPending: flags.trustPending,
  });
  return exitCodes.done;
}

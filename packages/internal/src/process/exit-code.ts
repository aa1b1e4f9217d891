import { constants } from "node:os";
import type { Ending } from "./supervise.ts";

/** As a shell reports it: 128 plus the number of the signal, if one ended the command. */
export function exitCodeOf({ code, signal }: Ending): number | undefined {
  return signal ? 128 + constants.signals[signal] : (code ?? undefined);
}

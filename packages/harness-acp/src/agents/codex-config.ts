import { ThreadkeepError } from "@threadkeep/contract";
import { mergeTables, type Table } from "../launch-overrides.ts";

/** The adapter's CODEX_CONFIG. Dotted keys become tables, so that they merge with ours and cannot override them. */
export function readCodexConfig(text: string | undefined): Table {
  const nest = ([path, value]: [string, unknown]) =>
    path.split(".").reduceRight((inner, key) => ({ [key]: inner }), value) as Table;
  try {
    return mergeTables(...Object.entries(JSON.parse(text || "{}")).map(nest));
  } catch {
    throw new ThreadkeepError("invalid", "CODEX_CONFIG is not a JSON object.", {
      hint: "Correct or unset it.",
    });
  }
}

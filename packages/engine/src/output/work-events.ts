import type { WorkEvent } from "@threadkeep/contract/work";
import type { Masker } from "./masking.ts";

const PROSE = new Set(["title", "command", "criterion", "reason", "detail"]);

/** Ids and digests stay as they are: a weak password that is also a task's name must not unlink its events. */
export function maskProse(event: WorkEvent, masker: Masker): WorkEvent {
  const mask = (name: string, value: unknown) =>
    typeof value === "string" && PROSE.has(name) ? masker.mask(value) : value;
  return JSON.parse(JSON.stringify(event, mask));
}

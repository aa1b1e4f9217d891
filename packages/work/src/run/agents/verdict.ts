import { oneLine } from "@threadkeep/contract";
import type { Review } from "@threadkeep/contract/work";
import * as z from "zod";

const REASON_CHARS = 2000;

const verdictsSchema = z.object({
  verdicts: z.array(z.object({ criterion: z.int(), pass: z.boolean(), reason: z.string().optional() })),
});

/** The last verdict in a reply. Undefined unless it speaks of each criterion exactly once. */
export function readVerdicts(reply: string, criteria: string[]): Review["verdicts"] | undefined {
  const start = [...reply.matchAll(/\{\s*"verdicts"/g)].at(-1)?.index;
  const given =
    start === undefined ? undefined : verdictsSchema.safeParse(objectAt(reply, start)).data?.verdicts;
  const verdicts = criteria.flatMap((criterion, at) => {
    const found = given?.find((verdict) => verdict.criterion === at + 1);
    return found ? { criterion, pass: found.pass, reason: oneLine(found.reason ?? "", REASON_CHARS) } : [];
  });
  return given?.length === criteria.length && verdicts.length === criteria.length ? verdicts : undefined;
}

function objectAt(text: string, start: number): unknown {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString && character === "\\") at++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === "{") depth++;
    else if (!inString && character === "}" && --depth === 0) {
      try {
        return JSON.parse(text.slice(start, at + 1));
      } catch {
        return undefined;
      }
    }
  }
  return undefined;
}

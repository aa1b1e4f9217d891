import { ThreadkeepError } from "@threadkeep/contract";
import type { SourceContent, TaskSource } from "./source.ts";

const MOST_READS = 6;

/** Rereads until two reads in a row agree: a list that shifts between its pages can lose an item unseen. */
export async function snapshot<Content extends SourceContent>(
  source: TaskSource<Content>,
  signal?: AbortSignal,
): Promise<Content> {
  let last: string | undefined;
  for (let reads = 0; reads < MOST_READS; reads++) {
    signal?.throwIfAborted();
    const { fingerprint, interpret } = await source.read(signal);
    if (fingerprint === last) return interpret();
    last = fingerprint;
  }
  throw new ThreadkeepError("busy", `The tasks in ${source.name} changed with each of ${MOST_READS} reads.`, {
    hint: "Try again when nobody is editing them.",
  });
}

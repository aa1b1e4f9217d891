import type { Store } from "@threadkeep/contract";
import { locate, type Reference, restore } from "../core/archive.ts";
import type { State } from "../core/state.ts";
import { readEvent } from "./scan.ts";

/** The state with these entries held, as far as the log has them. */
export async function recall(store: Store, from: State, references: Reference[]): Promise<State> {
  let state = from;
  for (const reference of references) {
    for (const location of locate(state, reference)) {
      const events = await Promise.all(location.seqs.map((seq) => readEvent(store, from.id, seq)));
      const restored = restore(state, reference, location, events);
      state = restored ?? state;
      if (restored) break;
    }
  }
  return state;
}

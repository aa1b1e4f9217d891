import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** Afterwards, a `WeakRef` holds only what something else keeps alive. */
export async function collectGarbage(): Promise<void> {
  setFlagsFromString("--expose-gc");
  // A `WeakRef` keeps its target until the end of the task that last used it.
  await nextTurn();
  runInNewContext("gc")();
}

import type { LogEvent, Store } from "@threadkeep/contract";
import type { AppContext } from "../context.ts";
import { isTracing } from "./variables.ts";

/** A tracer for the events that this process writes, if the environment names a collector. */
export async function openTracer(
  context: AppContext,
  store: Store,
): Promise<((events: LogEvent[]) => void) | undefined> {
  if (!isTracing(context.env)) return undefined;
  const tracer = (await import("./tracer.ts")).createTracer(context, store);
  context.defer(tracer.close);
  return tracer.onWritten;
}

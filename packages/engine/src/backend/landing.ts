// The log says what may land; the workspace port does the rest.
import {
  type Backend,
  type BackendOptions,
  type LandRequest,
  type LandResult,
  ThreadkeepError,
} from "@threadkeep/contract";
import { requireTurn } from "../core/refusals.ts";
import type { State } from "../core/state.ts";
import { commandAccessFor } from "../sandbox/command-access.ts";
import { type CheckpointContext, checkpointsAreOff } from "./checkpoints.ts";
import { readWork } from "./read-work.ts";

export async function land(
  { store, logs, history }: CheckpointContext,
  { backend, actor, options }: { backend: Backend; actor: string; options: BackendOptions },
  id: string,
  request: LandRequest,
): Promise<LandResult> {
  requireLandable(await logs.require(id), request);
  if (!store.attachments) throw checkpointsAreOff(store);
  const gate = request.gate === undefined ? undefined : commandOfGate(request.gate, options.gates);
  const work = await readWork(backend, id);
  return (await history()).land({
    ...request,
    work,
    gate,
    commands: commandAccessFor(work, options.commands ?? options),
    record: async (landing) => void (await logs.open(id).submit({ type: "land", landing }, actor)),
  });
}

/** Refuses an unfinished turn, whose commit would seem to hold all of its work. */
function requireLandable(state: State, { turnId, to = Infinity }: LandRequest): void {
  if (turnId !== undefined) requireTurn(state, turnId);
  const unfinished = state.turns.find(
    ({ id, seq, startSeq = seq }) => (turnId === undefined || id === turnId) && startSeq <= to,
  );
  if (!unfinished) return;
  throw new ThreadkeepError("not_ready", `The turn ${unfinished.id} of "${state.id}" is unfinished.`, {
    hint: `Let it finish, land an earlier one with --turn, or end it first: threadkeep cancel ${state.id} --all`,
  });
}

/** A caller names a gate, or repeats its command. It can never bring a command of its own. */
function commandOfGate(wanted: string, gates: Record<string, string> = {}): string {
  const command = Object.hasOwn(gates, wanted)
    ? gates[wanted]
    : Object.values(gates).find((it) => it === wanted);
  if (command !== undefined) return command;
  // It is not quoted, since a server hides a message that holds a path.
  throw new ThreadkeepError("forbidden", "The config names no such gate.", {
    hint: `Add it under "gates" there. It has: ${Object.keys(gates).join(", ") || "none"}.`,
  });
}

// Lists checkpoints, and makes diffs of them. The log says which checkpoints count; the workspace port does
// the rest.
import {
  type CheckpointPage,
  type CheckpointQuery,
  checkpointOf,
  type DiffQuery,
  type Store,
  ThreadkeepError,
  type WorkspaceDiff,
} from "@threadkeep/contract";
import type { WorkspaceHistory } from "@threadkeep/contract/workspace";
import { requireTurn } from "../core/refusals.ts";
import { checkpointLogOf, readCheckpoints } from "../log/checkpoints.ts";
import type { Logs } from "../log/logs.ts";
import { readPage } from "../log/pages.ts";

export interface CheckpointContext {
  store: Store;
  logs: Logs;
  history(): Promise<WorkspaceHistory>;
  sleep(ms: number): Promise<void>;
}

export async function listCheckpoints(
  { store, logs, history }: CheckpointContext,
  id: string,
  query: CheckpointQuery,
): Promise<CheckpointPage> {
  const state = await logs.require(id);
  if ((query.after ?? 0) >= state.files.lastSeq) return { checkpoints: [] };
  const page = await readPage(store, id, {
    ...query,
    before: state.files.lastSeq + 1,
    type: "workspace.checkpoint",
  });
  const checkpoints = page.events.flatMap((event) =>
    event.type === "workspace.checkpoint" ? checkpointOf(event) : [],
  );
  return {
    checkpoints: (await history()).describe(checkpointLogOf(store, state), checkpoints),
    ...(page.more && { next: Number.parseInt(page.cursor, 10) }),
  };
}

export async function diff(
  { store, logs, history }: CheckpointContext,
  id: string,
  { turnId, from = 0, to = Infinity, ...page }: DiffQuery,
): Promise<WorkspaceDiff> {
  const state = await logs.require(id);
  if (turnId !== undefined) requireTurn(state, turnId);
  if (!store.attachments) throw checkpointsAreOff(store);
  const turnStart = [...state.ended, ...state.turns].find((turn) => turn.id === turnId)?.seq ?? 0;
  const through = Math.min(to, state.files.lastSeq);
  const checkpoints = await readCheckpoints(store, id, Math.max(from, turnStart), through);
  const wanted = checkpoints.filter((checkpoint) => turnId === undefined || checkpoint.turnId === turnId);
  const result = await (await history()).diff(checkpointLogOf(store, state), wanted, page);
  return page.limit === undefined ? result : { ...result, through };
}

export const checkpointsAreOff = ({ kind }: Store) =>
  new ThreadkeepError("unsupported", `A ${kind} store keeps no attachments, so it has no checkpoints.`, {
    hint: "Use a store that has `attachments`, as the file, git and PostgreSQL stores do.",
  });

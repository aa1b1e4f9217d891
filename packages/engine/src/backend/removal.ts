import type { Backend, Clock, Store } from "@threadkeep/contract";
import type { WorkspaceHistory } from "@threadkeep/contract/workspace";
import { ledgerOfConversation } from "../budgets/accounts.ts";
import { removeLedger } from "../budgets/ledger.ts";
import { digestOf } from "../core/hashing.ts";
import { notFound } from "../core/refusals.ts";
import type { Logs } from "../log/logs.ts";
import { readEvent } from "../log/scan.ts";
import { removeRulesOf } from "../rules/records.ts";
import { forgetPartial } from "./attachments.ts";
import { readWork } from "./read-work.ts";
import type { ViewWorkspace } from "./rules/explain.ts";
import { withLease } from "./with-lease.ts";

/** The kind of the records that tell other machines to free what they hold for a removed conversation. */
export const REMOVED_RECORDS = "removed";

/** How a backend reaches this machine's files. */
export interface LocalFiles {
  /** Deletes what is held for a conversation, besides its log. */
  remove(nonce: string): void;
  /** Undefined if nothing is held. */
  sizeOf(nonce: string): Promise<number | undefined>;
  history(): Promise<WorkspaceHistory>;
  view: ViewWorkspace;
}

export interface RemovalContext {
  store: Store;
  logs: Logs;
  backend: Backend;
  files: LocalFiles;
  clock: Clock;
}

export async function nonceOf(store: Store, id: string): Promise<string | undefined> {
  const first = await readEvent(store, id, 1);
  return first?.type === "conversation.created" ? first.data.nonce : undefined;
}

export function removeConversation(context: RemovalContext, id: string): Promise<void> {
  return withLease(context.store, id, () => removeUnderLease(context, id));
}

/** The caller holds the conversation's lease. */
export async function removeUnderLease({ store, logs, backend, files, clock }: RemovalContext, id: string) {
  await logs.forget(id);
  // A damaged log can be removed too, but its nonce may be unreadable, and then its files stay.
  const nonce = await nonceOf(store, id).catch(() => undefined);
  const work = await readWork(backend, id).catch(() => undefined);
  if (work?.ref) await (await files.history()).removeWorktree(work);
  if (nonce !== undefined) {
    files.remove(nonce);
    await removeRulesOf(store, nonce);
    await removeLedger(store, ledgerOfConversation(nonce));
    if (store.capabilities?.shared && (work?.sandboxed || work?.checkpoints.length))
      await store.records.put(
        REMOVED_RECORDS,
        digestOf(nonce).slice(0, 32),
        JSON.stringify({ id, nonce, at: clock.now() }),
      );
  }
  await forgetPartial(store, id);
  if (!(await store.remove(id))) throw notFound(id);
}

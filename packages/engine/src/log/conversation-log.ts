import { hasCode, type LogEvent, type Store, ThreadkeepError } from "@threadkeep/contract";
import { compact, type Reference, referenceOf } from "../core/archive.ts";
import type { Command } from "../core/commands.ts";
import { notFound } from "../core/refusals.ts";
import type { State } from "../core/state.ts";
import { summarize } from "../core/summary.ts";
import { type Commit, planWrite, type Request, type WritePlan } from "./plan.ts";
import { recall } from "./recall.ts";
import { replay } from "./replay.ts";
import { hasLanded, type RetryPolicy, retrying } from "./retry.ts";
import { createSnapshots } from "./snapshots.ts";

const RACE_DEADLINE_MS = 60_000;

export interface LogOptions extends RetryPolicy {
  store: Store;
  onWritten?(events: LogEvent[]): void;
}

/** One conversation's state, and the only way to append to it. */
export interface ConversationLog {
  readonly id: string;
  /** As last seen; durable, but perhaps behind. */
  readonly known: State | undefined;
  /** The state as of some moment after this call. It holds the entry that is asked for, if there is one. */
  current(holding?: Reference): Promise<State | undefined>;
  /** Resolves once the command's events are durable. Attachments are durable no later. Commands that wait together share one write. */
  submit(
    command: Command,
    actor: string,
    attachments?: ReadonlyMap<string, Uint8Array>,
  ): Promise<{ state: State; events: LogEvent[] }>;
  /** Calls back whenever `known` changes. */
  onChange(listener: () => void): () => void;
  /** Resolves when nothing is being written. */
  settled(): Promise<void>;
}

interface Waiter extends Request {
  holding?: Reference;
  attachments?: ReadonlyMap<string, Uint8Array>;
  resolve(commit: Commit): void;
  reject(error: unknown): void;
}

export function openConversationLog(id: string, options: LogOptions): ConversationLog {
  const { store, clock } = options;
  const snapshots = createSnapshots(store, id);
  const listeners = new Set<() => void>();
  let known: State | undefined;
  let loaded = false;
  let queue: Waiter[] = [];
  let draining: Promise<void> | undefined;

  function learn(state: State | undefined, size: number): void {
    snapshots.grow(size);
    if (state === known) return;
    known = state;
    for (const listener of listeners) listener();
  }

  async function catchUp(): Promise<void> {
    const from = loaded ? known : await snapshots.load();
    const { state, size } = await retrying(options, () => replay(store, id, from));
    learn(state, size);
    if (!loaded) snapshots.offer(state);
    loaded = true;
  }

  function write(entries: WritePlan["entries"], state: State, batch: Waiter[]): Promise<boolean> {
    const attachments = new Map(batch.flatMap((waiter) => [...(waiter.attachments ?? [])]));
    const append = {
      after: known?.head ?? null,
      entries,
      summary: summarize(state),
      ...(attachments.size > 0 && { attachments }),
    };
    return retrying(
      options,
      async (failures) => (await store.append(id, append)) || (failures > 0 && hasLanded(store, id, append)),
    );
  }

  function withReferences(state: State, batch: Waiter[]): Promise<State> {
    const references = batch.flatMap(({ holding, command }) => holding ?? referenceOf(command) ?? []);
    return retrying(options, () => recall(store, state, references));
  }

  async function commit(batch: Waiter[]): Promise<WritePlan> {
    const deadline = clock.now() + RACE_DEADLINE_MS;
    // A successful append proves that our state was current. Without one, read the head to be sure.
    for (let fresh = false; ; fresh = true) {
      if (loaded) {
        const plan = planWrite(known?.archive ? await withReferences(known, batch) : known, batch, {
          conversationId: id,
          now: clock.now(),
          randomId: clock.randomId,
        });
        if (plan.state && plan.entries.length > 0) {
          const accepted = batch.filter((_, index) => "events" in (plan.outcomes[index] ?? {}));
          if (await write(plan.entries, plan.state, accepted)) {
            // Not while planning: a later command of the batch may need an entry.
            learn(compact(plan.state), plan.size);
            snapshots.offer(known);
            options.onWritten?.(plan.entries.map(({ event }) => event));
            return plan;
          }
          if (fresh && clock.now() > deadline) throw outraced(id);
        } else if (fresh) {
          return plan;
        }
      }
      await catchUp();
    }
  }

  /** Answers waiters, and returns those that did not fit in the write. */
  async function settle(batch: Waiter[]): Promise<Waiter[]> {
    try {
      const { outcomes } = await commit(batch);
      outcomes.forEach((outcome, index) => {
        if ("error" in outcome) batch[index]?.reject(outcome.error);
        else batch[index]?.resolve(outcome);
      });
      return batch.slice(outcomes.length);
    } catch (error) {
      // The host may have refused only one command of the batch, so try each alone.
      if (batch.length > 1 && hasCode(error, "forbidden")) for (const waiter of batch) await settle([waiter]);
      else for (const waiter of batch) waiter.reject(error);
      return [];
    }
  }

  async function drain(): Promise<void> {
    do {
      // Lets callers that were just answered ask again, and so share the next write.
      await Promise.resolve();
      const batch = queue;
      queue = [];
      const rest = await settle(batch);
      queue = rest.concat(queue);
    } while (queue.length > 0);
    draining = undefined;
  }

  function enqueue(request: Omit<Waiter, "resolve" | "reject">): Promise<Commit> {
    return new Promise((resolve, reject) => {
      queue.push({ ...request, resolve, reject });
      draining ??= drain();
    });
  }

  return {
    id,
    get known() {
      return known;
    },
    current: async (holding) => (await enqueue({ actor: "", holding })).state,
    async submit(command, actor, attachments) {
      const ridesAlong = store.capabilities?.attachesInAppend === true;
      for (const [name, bytes] of (!ridesAlong && attachments) || [])
        await retrying(options, async () => store.attachments?.put(id, name, bytes));
      const { state, events } = await enqueue({
        command,
        actor,
        attachments: ridesAlong ? attachments : undefined,
      });
      if (!state) throw notFound(id);
      return { state, events };
    },
    onChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async settled() {
      await draining;
      await snapshots.settled();
    },
  };
}

function outraced(id: string): ThreadkeepError {
  return new ThreadkeepError("busy", `Other writers kept getting to "${id}" first.`, {
    hint: "Nothing was written. Try again.",
  });
}

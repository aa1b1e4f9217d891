import { hasCode, type Store, type WebhookType } from "@threadkeep/contract";
import { changedSince, findNews } from "./news.ts";
import { type Mark, OUTBOX_LIMIT, type Outbox } from "./outbox.ts";

const SWEEP_MS = 10 * 60_000;
const REREAD_MS = 30_000;
/** How far an event's time may be behind its arrival in the store: a slow clock, or a slow push. */
const LATENESS_MS = 15 * 60_000;

interface LookoutOptions {
  store: Store;
  types: readonly WebhookType[];
  onChange(): void;
  onError(error: unknown): void;
}

/** Knows which conversations may hold news for one target. All that it keeps can be lost. */
export function createLookout({ store, types, onChange, onError }: LookoutOptions) {
  /** The conversations to read, each with the number of its last change. */
  const changed = new Map<string, number>();
  /** How far each was read. Streamed output moves this, and no record. */
  const read = new Map<string, Mark>();
  /** Those that could not be read, and when to try again. */
  const unreadable = new Map<string, number>();
  let changes = 0;
  let sweptAt = 0;

  const close = store.watch(undefined, (id) => {
    changed.set(id, ++changes);
    onChange();
  });

  /** Finds what no watch told of. Only this lets the horizon move. */
  async function sweep(horizon: number, now: number): Promise<void> {
    for (const id of await changedSince(store, horizon)) changed.set(id, ++changes);
    for (const [id, { at }] of read) if (at < horizon) read.delete(id);
    sweptAt = now;
  }

  async function tryToRead(id: string, horizon: number, queued?: string) {
    if ((unreadable.get(id) ?? 0) > Date.now()) return undefined;
    unreadable.delete(id);
    try {
      return await findNews(store, id, { types, horizon, known: [queued, read.get(id)?.cursor] });
    } catch (error) {
      onError(error);
      // Damage does not pass, and must not hold the horizon back.
      if (hasCode(error, "corrupt")) return { news: [], head: undefined };
      unreadable.set(id, Date.now() + REREAD_MS);
      return undefined;
    }
  }

  return {
    close,
    isSweepDue: () => Date.now() >= sweptAt + SWEEP_MS,
    sweep,

    /** When `look` next has work, if nothing changes before. */
    nextAt({ queue }: Outbox): number {
      const hasRoom = queue.length < OUTBOX_LIMIT;
      const waits = hasRoom ? [...changed.keys()].map((id) => unreadable.get(id) ?? 0) : [];
      return waits.reduce((a, b) => Math.min(a, b), sweptAt + SWEEP_MS);
    },

    /** As much news as the outbox has room for. It is found again unless `commit` is called. */
    async look({ horizon, marks, queue }: Outbox, signal: AbortSignal) {
      const queued = new Map(marks.map(({ id, cursor }) => [id, cursor]));
      const news = new Map<string, Mark[]>();
      const finished: { id: string; change: number; head?: Mark }[] = [];
      const wanted = [...changed];
      let room = OUTBOX_LIMIT - queue.length;
      for (const [id, change] of wanted) {
        if (room <= 0 || signal.aborted) break;
        const found = await tryToRead(id, horizon, queued.get(id));
        if (!found) continue;
        if (found.news.length > 0) news.set(id, found.news.slice(0, room));
        room -= found.news.length;
        if (room >= 0) finished.push({ id, change, head: found.head });
      }
      return {
        news,
        horizon: finished.length === wanted.length ? sweptAt - LATENESS_MS : horizon,
        commit(): void {
          for (const { id, change, head } of finished) {
            if (changed.get(id) === change) changed.delete(id);
            if (head) read.set(id, head);
            else read.delete(id);
          }
        },
      };
    },
  };
}

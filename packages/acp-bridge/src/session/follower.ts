import { EventEmitter, once } from "node:events";
import { type LogEvent, toErrorInfo } from "@threadkeep/contract";
import { pause } from "@threadkeep/internal/async/pause";
import type { Editor } from "./editor.ts";

const RETRY_MS = 1000;

/** Hands over each event of the conversation once and in order: first its history, then what comes. */
export function createFollower(
  { project: { backend }, sessionId, gone }: Editor,
  show: (event: LogEvent, live: boolean) => Promise<void>,
) {
  const progress = new EventEmitter().setMaxListeners(0);
  let seq = 0;

  /** Advances `seq` after `show`, so that `reach` resolves only once the event has had its effects. */
  async function handOver(event: LogEvent, live: boolean): Promise<void> {
    try {
      await show(event, live);
    } finally {
      seq = event.seq;
      progress.emit("shown");
    }
  }

  return {
    async replay(): Promise<void> {
      for (let more = true; more; ) {
        const page = await backend.getEvents(sessionId, { after: seq });
        for (const event of page.events) {
          await handOver(event, false);
        }
        more = page.more;
      }
    },
    /** Runs until the session is over. A turn outlives a restart of its server, so this does too. */
    async follow(onConnect: (seq: number) => Promise<void>): Promise<void> {
      while (!gone.aborted) {
        try {
          await onConnect(seq);
          for await (const event of backend.follow(sessionId, { after: seq, signal: gone })) {
            await handOver(event, true);
          }
          return;
        } catch (error) {
          if (toErrorInfo(error).class !== "transient") throw error;
          await pause(RETRY_MS, gone);
        }
      }
    },
    async reach(wanted: number): Promise<void> {
      while (seq < wanted) await once(progress, "shown", { signal: gone });
    },
  };
}

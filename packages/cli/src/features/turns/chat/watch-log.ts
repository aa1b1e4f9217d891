import { type Backend, isTurnEnd, type LogEvent } from "@threadkeep/contract";
import { oneAtATime } from "@threadkeep/internal/async/one-at-a-time";
import type { Block } from "../../../ui/render/block.ts";
import type { BlockWriter } from "../../../ui/render/text-writer.ts";
import { createTranscriptFormatter } from "../../../ui/render/transcript-formatter.ts";

/** No event ends output that comes after a turn, so it is flushed after a pause of this length. */
const PAUSE_MS = 1000;

export interface LogWatcher {
  /** Follows the conversation, unless it does already. */
  watch(id: string): void;
  /** Keeps late output back while a turn is being shown. */
  holding<Result>(job: () => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** Follows a chat's log for its status line, and shows what a warm agent says between turns. */
export function createLogWatcher(options: {
  backend: Backend;
  after: number;
  writer: BlockWriter;
  onEvent(event: LogEvent): void;
}): LogWatcher {
  const { backend, writer, onEvent } = options;
  const closed = new AbortController();
  const formatter = createTranscriptFormatter({ live: true });
  const inOrder = oneAtATime();
  const late: Block[] = [];
  let { after } = options;
  let following: Promise<void> | undefined;
  let isHolding = false;
  let timer: NodeJS.Timeout | undefined;

  async function showLate(): Promise<void> {
    if (isHolding || late.length === 0) return;
    for (const block of late.splice(0)) await writer.write(block);
    clearTimeout(timer);
    timer = setTimeout(flush, PAUSE_MS);
  }

  function flush(): Promise<void> {
    return inOrder(() => {
      clearTimeout(timer);
      return writer.flush();
    });
  }

  async function follow(id: string): Promise<void> {
    for await (const event of backend.follow(id, { after, signal: closed.signal })) {
      after = event.seq;
      onEvent(event);
      // After an end, the formatter says that the next text is late.
      if (isTurnEnd(event)) formatter.format(event);
      // A command of the chat reports its own landing.
      if (event.turnId === undefined && event.type !== "workspace.landed")
        late.push(...formatter.format(event));
      await inOrder(showLate);
    }
  }

  return {
    watch(id) {
      // The next message meets the same fault, reports it, and starts this again.
      following ??= follow(id).catch(() => {
        following = undefined;
      });
    },
    async holding(job) {
      isHolding = true;
      await flush();
      try {
        return await job();
      } finally {
        isHolding = false;
        await inOrder(showLate);
      }
    },
    async close() {
      closed.abort();
      await following;
      await flush();
    },
  };
}

import { type HttpClientOptions, isThreadkeepError } from "@threadkeep/contract";
import { pause } from "@threadkeep/internal/async/pause";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { PROBLEM_EVENT } from "../wire.ts";
import { backoffMs, type Connection } from "./connection.ts";
import { answerFailure, type Failure, networkFailure, parseProblem, timeoutFailure } from "./failures.ts";

/** After this many polls, a stream is tried again: the network may have changed. */
const POLLS_BETWEEN_TRIES = 60;

/** Something that can be followed as a stream, and by polling where streams do not get through. */
export interface Subject<Item> {
  /** Called again for each connection. */
  request(): { path: string; headers?: Record<string, string> };
  /** A message's items. Called with none when a connection has opened, and for each heartbeat. */
  read(messages: string[], opened: boolean): AsyncIterable<Item> | Iterable<Item>;
  poll(): AsyncIterable<Item>;
}

/** Follows a subject until the signal aborts, through every transient failure. */
export async function* keepFollowing<Item>(
  connection: Connection,
  options: HttpClientOptions,
  subject: Subject<Item>,
  signal: AbortSignal,
): AsyncGenerator<Item> {
  let failures = 0;
  let polls = 0;
  while (!signal.aborted) {
    let failure: Failure | undefined;
    try {
      if (polls > 0) {
        yield* subject.poll();
        polls--;
        await pause(options.pollMs ?? 1000, signal);
        continue;
      }
      const ending = yield* readStream(connection, options, subject, signal);
      if (ending.heard) failures = 0;
      if (ending.buffered) polls = POLLS_BETWEEN_TRIES;
      failure = ending.failure;
    } catch (error) {
      if (signal.aborted) return;
      if (!isThreadkeepError(error)) throw error;
      failure = { error, harmless: true };
    }
    if (signal.aborted) return;
    if (failure && failure.error.class !== "transient") throw failure.error;
    if (failure) connection.report(failure);
    await pause(backoffMs(failures++, failure), signal);
  }
}

interface Ending {
  heard: boolean;
  /** No first byte came in time, as behind a proxy that holds answers back until they end. */
  buffered?: boolean;
  failure?: Failure;
}

async function* readStream<Item>(
  { address, send, report }: Connection,
  { firstByteMs = 3000, silenceMs = 25_000 }: HttpClientOptions,
  subject: Subject<Item>,
  signal: AbortSignal,
): AsyncGenerator<Item, Ending> {
  const stop = new AbortController();
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  function abort(): void {
    stop.abort();
    // Cancel the body too: a custom `fetch` may not do so when the signal aborts.
    reader?.cancel().catch(() => {});
  }
  signal.addEventListener("abort", abort);
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  const decoder = new TextDecoder();
  let heard = false;

  const { path, headers } = subject.request();

  /** The next bytes, or how the stream ended. Only this wait counts towards the idle timeout. */
  async function next(): Promise<Uint8Array | Ending> {
    const stopWatching = watchdog(heard ? silenceMs : firstByteMs, abort);
    try {
      if (!reader) {
        const response = await send(path, {
          headers: { ...headers, accept: "text/event-stream" },
          signal: stop.signal,
        });
        const isStream = response.ok && response.headers.get("content-type")?.startsWith("text/event-stream");
        reader = isStream ? response.body?.getReader() : undefined;
        if (!reader) return { heard, failure: answerFailure(address, response, await response.text()) };
      }
      stop.signal.throwIfAborted();
      const { value } = await reader.read();
      stop.signal.throwIfAborted();
      return value ?? { heard };
    } catch (error) {
      if (!stop.signal.aborted) return { heard, failure: networkFailure(address, error) };
      return heard ? { heard, failure: timeoutFailure(address, silenceMs) } : { heard, buffered: true };
    } finally {
      stopWatching();
    }
  }

  try {
    for (;;) {
      const bytes = await next();
      if ("heard" in bytes) return bytes;
      report(undefined);
      parser.feed(decoder.decode(bytes, { stream: true }));
      const batch = messages.splice(0);
      const opened = !heard;
      heard = true;
      yield* subject.read(
        batch.flatMap(({ event, data }) => (event ? [] : data)),
        opened,
      );
      const error = parseProblem(batch.find(({ event }) => event === PROBLEM_EVENT)?.data ?? "");
      if (error) return { heard, failure: { error, harmless: true } };
    }
  } finally {
    signal.removeEventListener("abort", abort);
    abort();
  }
}

/**
 * Timers are slowed in a hidden page and stop while the machine sleeps, so the time is also checked when
 * the page returns.
 */
function watchdog(ms: number, onTimeout: () => void): () => void {
  const deadline = Date.now() + ms;
  const timer = setTimeout(onTimeout, ms);
  const page = globalThis.document as Document | undefined;
  const check = () => Date.now() >= deadline && onTimeout();
  page?.addEventListener("visibilitychange", check);
  return () => {
    clearTimeout(timer);
    page?.removeEventListener("visibilitychange", check);
  };
}

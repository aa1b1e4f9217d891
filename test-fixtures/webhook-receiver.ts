import { EventEmitter, once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

interface Received {
  path?: string;
  headers: IncomingHttpHeaders;
  body: string;
  at: number;
}

/** A status and headers, or nothing to leave the request hanging. */
type Answer = (count: number) => [number, Record<string, string>?] | undefined;

/** A webhook receiver on loopback, for the length of a test. `answer` may be replaced. */
export async function startReceiver(answer: Answer = () => [204]) {
  const arrivals = new EventEmitter();
  const requests: Received[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const reply = receiver.answer(
      requests.push({ path: request.url, headers: request.headers, body, at: Date.now() }),
    );
    if (reply) response.writeHead(...reply).end();
    arrivals.emit("request");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  const receiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`,
    answer,
    requests,
    /** Waits until there are so many requests, or until a test of them holds. */
    async until(enough: number | ((requests: Received[]) => boolean)): Promise<Received[]> {
      while (typeof enough === "number" ? requests.length < enough : !enough(requests)) {
        await once(arrivals, "request");
      }
      return requests;
    },
  };
  return receiver;
}

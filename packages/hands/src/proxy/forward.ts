import { once } from "node:events";
import {
  Agent,
  type ClientRequest,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request,
  type ServerResponse,
} from "node:http";
import { isIP } from "node:net";
import type { Duplex, Transform } from "node:stream";
import { pipeline } from "node:stream/promises";
import { connect as secure } from "node:tls";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import {
  addCredentials,
  type Credential,
  credentialsFor,
  currentCredentials,
  mayTravelInClear,
  type Swap,
} from "./credentials.ts";
import type { Dial } from "./dial.ts";
import { formatTarget, type Target } from "./hosts.ts";
import { scrubStream, scrubText } from "./scrub.ts";

export interface Destination extends Target {
  tls: boolean;
  path: string;
}

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade|expect)$/;
const DECODERS: Record<string, () => Transform> = {
  gzip: createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};

/** Sends requests on, with the credentials of their host. It follows no redirect: the client asks again, and is judged again. */
export function createForwarder(dial: Dial, credentials: readonly Credential[], extraCa?: string[]) {
  const agents = { plain: agentFor(dial), tls: agentFor(dial, { ca: extraCa }) };

  async function send(incoming: IncomingMessage, to: Destination, more: IncomingHttpHeaders = {}) {
    const own = credentialsFor(credentials, to).filter((each) => to.tls || mayTravelInClear(each, to));
    const { headers, swaps } = addCredentials(
      endToEnd(incoming.headers),
      await currentCredentials(own, incoming.headers, to.path),
    );
    // The client's own Host could name another site behind the same address.
    headers.host = formatTarget(to, to.tls ? 443 : 80);
    if (swaps.length > 0) headers["accept-encoding"] = "identity";
    const { host, port, path } = to;
    const agent = to.tls ? agents.tls : agents.plain;
    const outgoing = request({
      host,
      port,
      path,
      method: incoming.method,
      headers: { ...headers, ...more },
      agent,
    });
    return { outgoing: outgoing.on("error", () => {}), swaps };
  }

  return {
    async forward(incoming: IncomingMessage, reply: ServerResponse, to: Destination): Promise<void> {
      const { outgoing, swaps } = await send(incoming, to);
      if (reply.destroyed) return void outgoing.destroy();
      reply.once("close", () => reply.writableFinished || outgoing.destroy());
      incoming.pipe(outgoing);
      const [answer] = (await once(outgoing, "response")) as [IncomingMessage];
      const headers = scrubHeaders(endToEnd(answer.headers), swaps);
      delete headers["transfer-encoding"];
      const hasBody = incoming.method !== "HEAD" && answer.statusCode !== 204 && answer.statusCode !== 304;
      const steps = swaps.length > 0 && hasBody ? [...decoders(headers), scrubStream(swaps)] : [];
      if (steps.length > 0) for (const name of ["content-length", "content-encoding"]) delete headers[name];
      reply.writeHead(answer.statusCode ?? 502, headers).flushHeaders();
      await pipeline([answer, ...steps, reply]);
    },

    /** A WebSocket gets its credential in the handshake. Its frames pass unread. */
    async upgrade(incoming: IncomingMessage, to: Destination): Promise<{ head: string; socket?: Duplex }> {
      const { outgoing, swaps } = await send(incoming, to, { connection: "upgrade", upgrade: "websocket" });
      const [answer, socket] = await answerTo(outgoing.end());
      if (!socket) {
        outgoing.destroy();
        return { head: `HTTP/1.1 ${answer.statusCode} Not Upgraded\r\ncontent-length: 0\r\n\r\n` };
      }
      const lines = Object.entries(scrubHeaders(answer.headers, swaps)).map(
        ([name, value]) => `${name}: ${value}\r\n`,
      );
      return { head: `HTTP/1.1 101 Switching Protocols\r\n${lines.join("")}\r\n`, socket };
    },

    close(): void {
      for (const agent of Object.values(agents)) agent.destroy();
    },
  };
}

export function agentFor(dial: Dial, tls?: { ca?: string[] }): Agent {
  function createConnection({ host, port }: Target, done: (error: unknown, socket?: Duplex) => void): void {
    const servername = isIP(host) ? undefined : host;
    dial({ host, port }).then(
      (socket) => done(null, tls ? secure({ ...tls, socket, host, servername }) : socket),
      done,
    );
  }
  return Object.assign(new Agent({ keepAlive: true, timeout: 4000 }), { createConnection });
}

const answerTo = (outgoing: ClientRequest) =>
  new Promise<[IncomingMessage, Duplex?]>((resolve, reject) => {
    outgoing.once("error", reject).once("response", (answer) => resolve([answer]));
    outgoing.once("upgrade", (answer, socket, head) => {
      socket.unshift(head);
      resolve([answer, socket]);
    });
  });

const endToEnd = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));

function scrubHeaders(headers: IncomingHttpHeaders, swaps: readonly Swap[]): IncomingHttpHeaders {
  const scrub = (value: string) => scrubText(value, swaps);
  return Object.fromEntries(
    Object.entries(headers).map(([name, value = ""]) => [
      name,
      Array.isArray(value) ? value.map(scrub) : scrub(value),
    ]),
  );
}

/** A host may compress though it was asked not to, and what cannot be read cannot be scrubbed. */
function decoders({ "content-encoding": encoding = "identity" }: IncomingHttpHeaders): Transform[] {
  const name = encoding.toLowerCase();
  if (name === "identity") return [];
  if (!Object.hasOwn(DECODERS, name))
    throw new Error("its answer is in an encoding that the proxy cannot read");
  return [(DECODERS[name] as () => Transform)()];
}

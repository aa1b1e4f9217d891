import type { IncomingMessage, ServerResponse } from "node:http";
import type { Server, Socket } from "node:net";
import type { Duplex } from "node:stream";

/**
 * Listens on loopback inside, and leads to the proxy's socket. The first port is the one that clients
 * know as their proxy. It decides nothing that matters to safety, since the inside could replace it.
 * It runs from text, so it uses nothing from outside itself.
 */
export async function startBridge(socketPath: string, ports: number[]): Promise<void> {
  const net = process.getBuiltinModule("node:net");
  const http = process.getBuiltinModule("node:http");
  const toProxy = () => net.connect({ path: socketPath, allowHalfOpen: true });

  function join(client: Duplex, far: Socket) {
    client.on("error", () => far.destroy()).pipe(far);
    far.on("error", () => client.destroy()).pipe(client);
  }

  /** A connection to the request's server, if that is one which was started inside. */
  async function dialInside({ method, url = "" }: IncomingMessage): Promise<Socket | undefined> {
    const loopback = /^http:\/\/(localhost|127\.0\.0\.1|\[::1\]):(\d+)(\/|$)/;
    const [, name, digits] = loopback.exec(method === "CONNECT" ? `http://${url}` : url) ?? [];
    const port = Number(digits);
    if (!name || port >= 2 ** 16 || ports.includes(port)) return undefined;
    const socket = net.connect({ host: name.replace(/[[\]]/g, ""), port, allowHalfOpen: true });
    return new Promise((resolve) =>
      socket.on("connect", () => resolve(socket)).on("error", () => resolve(undefined)),
    );
  }

  const pathOf = (url = "") => url.replace(/^http:\/\/[^/]*\/?/, "/");

  async function relay(request: IncomingMessage, response: ServerResponse) {
    const inside = await dialInside(request);
    const { method, url, rawHeaders: headers } = request;
    const path = inside ? pathOf(url) : url;
    const onward = http.request({ method, path, headers, createConnection: () => inside ?? toProxy() });
    const fail = () => response.destroy();
    onward.on("error", fail).on("response", (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.statusMessage, answer.rawHeaders).flushHeaders();
      answer.on("error", fail).pipe(response);
    });
    response.on("close", () => onward.destroy());
    request.pipe(onward);
  }

  async function tunnel(request: IncomingMessage, client: Duplex, early: Buffer) {
    client.on("error", () => {});
    const inside = await dialInside(request);
    const far = inside ?? toProxy();
    if (inside && request.method === "CONNECT") client.write("HTTP/1.1 200 OK\r\n\r\n");
    else {
      const headers = request.rawHeaders.map((part, index) => (index % 2 ? `${part}\r\n` : `${part}: `));
      const path = inside ? pathOf(request.url) : request.url;
      far.write(`${request.method} ${path} HTTP/1.1\r\n${headers.join("")}\r\n`, "latin1");
    }
    far.write(early);
    join(client, far);
  }

  function serverFor(port: number): Server {
    if (port !== ports[0]) {
      return net.createServer({ allowHalfOpen: true, noDelay: true }, (client) => join(client, toProxy()));
    }
    return http
      .createServer({ requestTimeout: 0 }, (request, response) =>
        relay(request, response).catch(() => response.destroy()),
      )
      .on("connect", tunnel)
      .on("upgrade", tunnel);
  }

  // There may be no IPv6, and a port under 1024 is reached only through the first.
  const listen = (port: number, host: string) =>
    new Promise<unknown>((resolve) =>
      serverFor(port).on("error", resolve).on("listening", resolve).listen(port, host),
    );
  await Promise.all(ports.flatMap((port) => [listen(port, "127.0.0.1"), listen(port, "::1")]));
}

import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

/**
 * Stands before the mock, for two things that it lacks: it keeps every request whole, and it turns a
 * call to `space::tool` into a call with a namespace, which is how OpenAI's models call MCP tools.
 */
export async function startModelFront(mockUrl: string) {
  const bodies: string[] = [];
  const logins = new Set<unknown>();
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers, url: path } = incoming;
    const body = await text(incoming).catch(() => "");
    bodies.push(body);
    if (method === "POST")
      logins.add(headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers.authorization);
    const forwarded = request(mockUrl, { method, headers, path }, (answer) => {
      const { "content-length": _, ...kept } = answer.headers;
      outgoing.writeHead(answer.statusCode ?? 500, kept);
      createInterface({ input: answer })
        .on("line", (line) => outgoing.write(`${withNamespace(line)}\n`))
        .on("error", () => outgoing.destroy())
        .on("close", () => outgoing.end());
    });
    forwarded.on("error", () => outgoing.destroy()).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    bodies,
    logins,
    async close() {
      server.close().closeAllConnections();
    },
  };
}

const withNamespace = (line: string) =>
  line.replace(/"name":"(\w+)::(\w+)"/g, '"namespace":"$1","name":"$2"');

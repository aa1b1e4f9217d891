import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createServer as createTcpServer } from "node:net";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { connect, TLSSocket } from "node:tls";
import { gzipSync } from "node:zlib";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { expect, onTestFinished, test } from "vitest";
import { createAuthority } from "./authority.ts";
import { createDial } from "./dial.ts";
import { startProxy } from "./proxy.ts";
import { scrubStream } from "./scrub.ts";

const SECRET = "the-real-$&-secret";

async function startHost(answer = (_request, reply) => reply.end("hello"), authority = undefined) {
  const heard = [];
  const http = createServer((request, reply) => {
    heard.push(request.headers);
    answer(request, reply);
  });
  const secureContext = await authority?.contextFor("127.0.0.1");
  const wrap = (socket) => http.emit("connection", new TLSSocket(socket, { isServer: true, secureContext }));
  const server = authority ? createTcpServer(wrap) : http;
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { host: `127.0.0.1:${server.address().port}`, heard, http };
}

async function setUp(owner, { allowedHosts = [], env = {} } = {}) {
  const socketPath = join(tempDir(), "s");
  const refused = [];
  const credentials = [{ name: "KEY", value: `${SECRET}\n`, hosts: [owner.host] }];
  const proxy = await startProxy({
    socketPath,
    allowedHosts,
    credentials,
    env,
    onRefused: (host) => refused.push(host),
  });
  onTestFinished(proxy.close);
  async function ask(options) {
    const [answer] = await once(request(options).end(), "response");
    return { status: answer.statusCode, headers: answer.headers, body: await text(answer) };
  }
  const get = (url, headers) => ask({ socketPath, path: url, headers });
  const open = (host) => once(request({ socketPath, method: "CONNECT", path: host }).end(), "connect");
  async function through(host, headers, ca) {
    const [, socket] = await open(host);
    return ask({
      headers,
      createConnection: () => (ca ? connect({ socket, ca, host: "127.0.0.1" }) : socket),
    });
  }
  return { proxy, socketPath, key: proxy.placeholders.KEY, refused, get, open, through };
}

test("a credential goes to its own host alone, and only in a header for logins", async () => {
  const [owner, other] = [await startHost(), await startHost()];
  const { key, get, through } = await setUp(owner, { allowedHosts: [other.host] });
  const headers = { authorization: `Bearer ${key}`, "user-agent": key, host: owner.host };
  await get(`http://${owner.host}/`, headers);
  await get("/", headers);
  await through(owner.host, { ...headers, host: "elsewhere.test" });
  const real = { authorization: `Bearer ${SECRET}`, "user-agent": key, host: owner.host };
  expect(owner.heard).toMatchObject([real, real, real]);

  await get(`http://${other.host}/`, headers);
  await through(other.host, headers);
  expect(other.heard.map(({ authorization }) => authorization)).toEqual([`Bearer ${key}`, `Bearer ${key}`]);
});

test("a host that is not allowed is refused and reported, also after a redirect", async () => {
  const other = await startHost();
  const owner = await startHost((_request, reply) =>
    reply.writeHead(307, { location: `http://${other.host}/` }).end(),
  );
  const { key, get, open, refused } = await setUp(owner);
  const { headers } = await get(`http://${owner.host}/`, { "x-api-key": key });
  expect(await get(headers.location, { "x-api-key": key })).toMatchObject({
    status: 403,
    body: expect.stringContaining(other.host),
  });
  expect((await open(other.host))[0].statusCode).toBe(403);
  expect([other.heard, refused]).toEqual([[], [other.host, other.host]]);
});

test("a host that echoes the secret gives the placeholder back, in a Basic login and compressed too", async () => {
  const owner = await startHost(({ headers }, reply) => {
    const echo = `${headers.authorization} ${headers["x-api-key"]}`;
    reply.writeHead(401, { "x-echo": echo, "content-encoding": "gzip" }).end(gzipSync(echo));
  });
  const { key, get } = await setUp(owner);
  const basic = (password) => `Basic ${btoa(`git:${password}`)}`;
  const answer = await get(`http://${owner.host}/`, { authorization: basic(key), "x-api-key": key });
  expect(owner.heard[0].authorization).toBe(basic(SECRET));
  expect(answer).toMatchObject({
    status: 401,
    body: `${basic(key)} ${key}`,
    headers: { "x-echo": `${basic(key)} ${key}` },
  });
});

test("a secret is scrubbed wherever the chunks break, and other bytes are not held back", async () => {
  const body = Buffer.from(`é the ${SECRET} the-re`);
  for (let cut = 1; cut < body.length; cut++) {
    const scrubbed = Readable.from([body.subarray(0, cut), body.subarray(cut)]).pipe(
      scrubStream([["P", SECRET]]),
    );
    expect(await text(scrubbed)).toBe("é the P the-re");
  }
  const live = scrubStream([["P", SECRET]]);
  live.write("data: 1\n\n");
  expect(String(live.read())).toBe("data: 1\n\n");
});

test("over TLS the credential is added, but only for a host whose certificate holds", async () => {
  const authority = await createAuthority();
  const owner = await startHost(undefined, authority);
  const stranger = await setUp(owner);
  const refusal = await stranger.through(
    owner.host,
    { "x-api-key": stranger.key },
    stranger.proxy.certificate,
  );
  expect([refusal.status, owner.heard]).toEqual([502, []]);

  const file = join(tempDir(), "ca.pem");
  writeFileSync(file, authority.certificate);
  const { key, through, proxy } = await setUp(owner, { env: { NODE_EXTRA_CA_CERTS: file } });
  expect(await through(owner.host, { "x-api-key": key }, proxy.certificate)).toMatchObject({
    status: 200,
    body: "hello",
  });
  expect(owner.heard).toMatchObject([{ "x-api-key": SECRET }]);
});

test("a WebSocket gets the credential in its handshake", async () => {
  const owner = await startHost();
  owner.http.on("upgrade", ({ headers }, socket) => {
    owner.heard.push(headers);
    socket.end("HTTP/1.1 101 OK\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\nframes");
  });
  const { key, socketPath } = await setUp(owner);
  const headers = { connection: "upgrade", upgrade: "websocket", authorization: key };
  const [, socket, head] = await once(
    request({ socketPath, path: `http://${owner.host}/`, headers }).end(),
    "upgrade",
  );
  expect([head + (await text(socket)), owner.heard[0].authorization]).toEqual(["frames", SECRET]);
});

test("the machine's own proxy is used, with its login", async () => {
  const outer = await startHost();
  outer.http.on("connect", ({ url, headers }, socket) =>
    socket.end(`HTTP/1.1 200 OK\r\n\r\n${url} ${headers["proxy-authorization"]}`),
  );
  const dial = createDial(["api.test"], { HTTPS_PROXY: `http://me:p%40ss@${outer.host}` });
  expect(await text(await dial({ host: "api.test", port: 443 }))).toBe(
    `api.test:443 Basic ${btoa("me:p@ss")}`,
  );
});

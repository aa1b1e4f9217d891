import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import { connect, type LookupFunction, type Socket } from "node:net";
import { type Environment, ThreadkeepError } from "@threadkeep/contract";
import { formatTarget, isLoopback, mayResolveTo, type Target } from "./hosts.ts";

export type Dial = (target: Target) => Promise<Socket>;

/** Connects to allowed targets, through the machine's own proxy if it has one. An address that a name may not lead to is `forbidden`. */
export function createDial(patterns: readonly string[], env: Environment): Dial {
  return async (target) => {
    const proxy = outerProxyFor(target, env);
    if (proxy) return tunnel(proxy, target);
    // Checked here and used as it is, so that a second answer cannot differ.
    const addresses = await lookup(target.host, { all: true });
    const allowed = addresses.filter(({ address }) => mayResolveTo(target, address, patterns));
    if (allowed.length === 0)
      throw new ThreadkeepError("forbidden", `${target.host} leads to a private address.`);
    const checked: LookupFunction = (_host, _options, done) => done(null, allowed);
    const socket = connect({ ...target, lookup: checked, autoSelectFamily: true, noDelay: true });
    await once(socket, "connect");
    return socket;
  };
}

function outerProxyFor({ host, port }: Target, env: Environment): URL | undefined {
  const setting = (name: string) => env[name] || env[name.toUpperCase()];
  const direct = (setting("no_proxy") ?? "")
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      const suffix = entry.replace(/^\*?\./, "").replace(`:${port}`, "");
      return entry === "*" || host === suffix || host.endsWith(`.${suffix}`);
    });
  const proxy = setting(port === 80 ? "http_proxy" : "https_proxy");
  if (!proxy || direct || isLoopback(host)) return undefined;
  const address = proxy.includes("://") ? proxy : `http://${proxy}`;
  // The error of `new URL` would carry the address, and its password, inside.
  if (!URL.canParse(address)) throw new Error("the machine's proxy setting is not an address");
  return new URL(address);
}

async function tunnel(proxy: URL, target: Target): Promise<Socket> {
  const path = formatTarget(target);
  const login = `${decodeURIComponent(proxy.username)}:${decodeURIComponent(proxy.password)}`;
  const headers = {
    host: path,
    ...(proxy.username && { "proxy-authorization": `Basic ${Buffer.from(login).toString("base64")}` }),
  };
  const request = proxy.protocol === "https:" ? httpsRequest : httpRequest;
  const [response, socket, head] = await once(
    request(proxy.origin, { method: "CONNECT", path, headers, agent: false }).end(),
    "connect",
  );
  if (response.statusCode === 200) {
    socket.unshift(head);
    return socket;
  }
  socket.destroy();
  throw new Error(`the machine's proxy answered ${response.statusCode}`);
}

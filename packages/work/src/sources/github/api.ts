import { setTimeout } from "node:timers/promises";
import { ThreadkeepError } from "@threadkeep/contract";
import { isPlainHttpSafe } from "@threadkeep/internal/net/loopback";
import { tryParseJson } from "@threadkeep/internal/text/try-parse-json";
import * as z from "zod";

const TRIES = 4;
const REQUEST_MS = 30_000;
const LONGEST_WAIT_MS = 5 * 60_000;
const MOST_PAGES = 200;

export interface ApiOptions {
  env: Record<string, string | undefined>;
  wait?(ms: number, signal?: AbortSignal): Promise<unknown>;
}

interface Call {
  method?: "GET" | "POST" | "PATCH";
  body?: object;
  signal?: AbortSignal;
}

interface Reply {
  status: number;
  headers: Headers;
  json: unknown;
}

export type Api = ReturnType<typeof createApi>;

/** GitHub's REST API. A write whose outcome is unknown is not repeated here: it fails as `unavailable`. */
export function createApi({ env, wait = (ms, signal) => setTimeout(ms, null, { signal }) }: ApiOptions) {
  const base = addressOf(env);
  const token = tokenOf(env);
  const backOff = (tries: number, signal?: AbortSignal) => wait(500 * 2 ** tries, signal);
  const urlOf = (path: string) => new URL(base.href.replace(/\/$/, "") + path);

  async function send(url: URL, { method, body, signal }: Call): Promise<Reply> {
    const timeout = AbortSignal.timeout(REQUEST_MS);
    const response = await fetch(url, {
      method,
      redirect: "manual",
      headers: {
        accept: "application/vnd.github+json",
        authorization: `Bearer ${token}`,
        "user-agent": "threadkeep",
        "x-github-api-version": "2022-11-28",
        ...(body && { "content-type": "application/json" }),
      },
      body: body && JSON.stringify(body),
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    return { status: response.status, headers: response.headers, json: tryParseJson(await response.text()) };
  }

  function follow(target: string, from: URL): URL {
    const url = new URL(target, from);
    if (url.origin === base.origin) return url;
    throw new ThreadkeepError("forbidden", `${base.origin} pointed to ${url.origin}, which gets no token.`, {
      hint: "Check GITHUB_API_URL.",
    });
  }

  async function request(first: URL, call: Call): Promise<Reply> {
    const { method = "GET", signal } = call;
    for (let tries = 0, url = first; ; tries++) {
      const last = tries === TRIES - 1;
      const reply = await send(url, call).catch((error): Reply => {
        signal?.throwIfAborted();
        return { status: 0, headers: new Headers(), json: { message: (error.cause ?? error).message } };
      });
      const { status, headers } = reply;
      if (status >= 200 && status < 300) return reply;
      const location = status >= 300 && status < 400 && headers.get("location");
      const limitedMs = rateLimitMs(reply, tries);
      if (location && !last) url = follow(location, url);
      else if (limitedMs !== undefined) {
        if (last || limitedMs > LONGEST_WAIT_MS) throw rateLimited(limitedMs);
        await wait(limitedMs, signal);
      } else if (isOutage(status) && method === "GET" && !last) await backOff(tries, signal);
      else throw failure(reply, `${method} ${url.origin}${url.pathname}`);
    }
  }

  return {
    backOff,
    write: (path: string, call: Call) => request(urlOf(path), call),
    async get<Value>(path: string, schema: z.ZodType<Value>, signal?: AbortSignal): Promise<Value> {
      return understand(await request(urlOf(path), { signal }), schema);
    },
    /** Every page, or an error. */
    async list<Item>(path: string, schema: z.ZodType<Item>, signal?: AbortSignal): Promise<Item[]> {
      const items: Item[] = [];
      let url = urlOf(path);
      url.searchParams.set("per_page", "100");
      for (let page = 0; page < MOST_PAGES; page++) {
        const reply = await request(url, { signal });
        items.push(...understand(reply, z.array(schema)));
        const next = reply.headers.get("link")?.match(/<([^>]+)>;\s*rel="next"/)?.[1];
        if (!next) return items;
        url = follow(next, url);
      }
      throw new ThreadkeepError("too_large", `GitHub has more than ${MOST_PAGES} pages of ${path}.`);
    },
  };
}

/** Only the environment names the address. A cloned work file could send the token anywhere. */
function addressOf(env: ApiOptions["env"]): URL {
  const address = env.GITHUB_API_URL || "https://api.github.com";
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const local = url?.protocol === "http:" && isPlainHttpSafe(url);
  if (url && (url.protocol === "https:" || local) && url.href === url.origin + url.pathname) return url;
  throw new ThreadkeepError("invalid", "GITHUB_API_URL must be a plain https address.", {
    hint: "For GitHub Enterprise Server it is https://HOST/api/v3.",
  });
}

function tokenOf(env: ApiOptions["env"]): string {
  const token = env.GITHUB_TOKEN?.trim() || env.GH_TOKEN?.trim();
  if (token && /^[!-~]+$/.test(token)) return token;
  const problem = token ? "The GitHub token holds a space or a line break." : "There is no GitHub token.";
  throw new ThreadkeepError("not_ready", problem, {
    hint: "Set GITHUB_TOKEN or GH_TOKEN to one that may read and write the repository's issues.",
  });
}

function understand<Value>({ json }: Reply, schema: z.ZodType<Value>): Value {
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  throw new ThreadkeepError("unavailable", "The answer is not one that GitHub's API gives.", {
    hint: "Check GITHUB_API_URL, and any proxy on the way.",
    cause: error,
  });
}

const isOutage = (status: number) => status === 0 || status >= 500;
const messageOf = ({ json }: Reply) => z.object({ message: z.string() }).safeParse(json).data?.message ?? "";

/** How long GitHub asks us to stay away, if that is what the reply says. */
function rateLimitMs(reply: Reply, tries: number): number | undefined {
  const { status, headers } = reply;
  if (status !== 403 && status !== 429) return undefined;
  const seconds = Number(headers.get("retry-after") ?? Number.NaN);
  if (seconds >= 0) return seconds * 1000;
  const reset = Number(headers.get("x-ratelimit-reset"));
  if (headers.get("x-ratelimit-remaining") === "0" && reset) {
    // By the server's clock, since ours may be off.
    const now = Date.parse(headers.get("date") ?? "") || Date.now();
    return Math.max(0, reset * 1000 - now) + 1000;
  }
  return status === 429 || /rate limit/i.test(messageOf(reply)) ? 60_000 * 2 ** tries : undefined;
}

function rateLimited(ms: number): ThreadkeepError {
  return new ThreadkeepError("rate_limited", "GitHub's rate limit is used up.", {
    hint: `Run the same command again in ${Math.ceil(ms / 60_000)} min.`,
  });
}

function failure(reply: Reply, call: string): ThreadkeepError {
  const { status } = reply;
  const message = `${call} ${status ? `answered ${status}` : "failed"}: ${messageOf(reply).slice(0, 200)}`;
  const access = "Check the repository's name, and that the token may read and write its issues.";
  if (status === 401)
    return new ThreadkeepError("unauthorized", message, { hint: "Renew the GitHub token." });
  if (status === 403) return new ThreadkeepError("forbidden", message, { hint: access });
  if (status === 404 || status === 410) return new ThreadkeepError("not_found", message, { hint: access });
  if (!isOutage(status)) return new ThreadkeepError("invalid", message);
  return new ThreadkeepError("unavailable", message, { hint: "Run the same command again." });
}

import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import type { Environment } from "@threadkeep/contract";
import { tryParseJson } from "@threadkeep/internal/text/try-parse-json";
import * as z from "zod";
import { createDial } from "../proxy/dial.ts";
import { agentFor } from "../proxy/forward.ts";
import { trustedBy } from "../proxy/proxy.ts";
import type { TokenResponse } from "./provider.ts";

const TIME_LIMIT_MS = 30_000;

// An odd field must not cost the new refresh token, since the old one is spent.
const optionalToken = z.string().min(1).optional().catch(undefined);
const grantSchema = z.object({
  access_token: z.string().min(1),
  refresh_token: optionalToken,
  id_token: optionalToken,
  expires_in: z.number().optional().catch(undefined),
});

/** Undefined if the provider refuses the token. Its answer is never quoted, since it may hold a token. */
export async function requestGrant(
  url: string,
  fields: object,
  env: Environment,
): Promise<TokenResponse | undefined> {
  const { hostname: host, pathname: path } = new URL(url);
  const agent = agentFor(createDial([host], env), { ca: await trustedBy(env) });
  try {
    const signal = AbortSignal.timeout(TIME_LIMIT_MS);
    const headers = { host, "content-type": "application/json", "user-agent": "threadkeep" };
    const outgoing = request({ host, port: 443, path, method: "POST", headers, agent, signal });
    outgoing.on("error", () => {}).end(JSON.stringify({ grant_type: "refresh_token", ...fields }));
    const [answer] = (await once(outgoing, "response", { signal })) as [IncomingMessage];
    if ([400, 401, 403].includes(answer.statusCode ?? 0)) return undefined;
    const grant = grantSchema.safeParse(tryParseJson(await text(answer))).data;
    if (grant) return grant;
    throw new Error(`${host} answered ${answer.statusCode} when the login was to be refreshed`);
  } finally {
    agent.destroy();
  }
}

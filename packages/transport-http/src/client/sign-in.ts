import { type HttpClientOptions, parse, type SignedIn } from "@threadkeep/contract";
import { signedInSchema, signInRequestSchema } from "../wire.ts";
import { connect } from "./connection.ts";

/**
 * Trades the code of a sign-in link for a token. A code that was used, or has expired, is `unauthorized`.
 * @example const { token } = await signIn({ url: location.origin, code });
 */
export async function signIn({
  code,
  ...options
}: Omit<HttpClientOptions, "token"> & { code: string }): Promise<SignedIn> {
  const body = parse(signInRequestSchema, { code }, "The sign-in link");
  return connect(options).request({ method: "POST", path: "/v1/sign-in", body, schema: signedInSchema });
}

import { Transform } from "node:stream";
import type { Swap } from "./credentials.ts";

export const scrubText = (text: string, swaps: readonly Swap[]): string =>
  swaps.reduce((text, [placeholder, secret]) => text.replaceAll(secret, () => placeholder), text);

/** Puts placeholders back in an answer. It holds back only bytes that may begin a secret, so a stream stays live. */
export function scrubStream(given: readonly Swap[]): Transform {
  // As Latin-1, any bytes are text, and come back unchanged.
  const swaps = given.map(
    ([placeholder, secret]): Swap => [placeholder, Buffer.from(secret).toString("latin1")],
  );
  let held = "";
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const text = scrubText(held + chunk.toString("latin1"), swaps);
      const cut = text.length - Math.max(0, ...swaps.map(([, secret]) => overlap(text, secret)));
      held = text.slice(cut);
      done(null, Buffer.from(text.slice(0, cut), "latin1"));
    },
    flush: (done) => done(null, Buffer.from(held, "latin1")),
  });
}

/** How much of the secret's start is at the text's end. */
function overlap(text: string, secret: string): number {
  const first = secret.charAt(0);
  for (
    let at = text.indexOf(first, text.length - secret.length + 1);
    at >= 0;
    at = text.indexOf(first, at + 1)
  )
    if (secret.startsWith(text.slice(at))) return text.length - at;
  return 0;
}

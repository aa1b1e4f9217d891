import { createHash } from "node:crypto";

export function digestOf(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** Takes a list, since the order of an object's keys is an accident. */
export function digestOfList(values: unknown[]): string {
  return digestOf(JSON.stringify(values));
}

import { hash } from "node:crypto";

export function digestOf(content: string | Uint8Array): string {
  return hash("sha256", content);
}

/** It takes no object, since the order of its keys is an accident. */
export function digestOfJson(value: string | unknown[]): string {
  return digestOf(JSON.stringify(value));
}

// Gets contents into the store, and finds out which of them a host will not take.
import { hash } from "node:crypto";
import { type FileVersion, hasCode } from "@threadkeep/contract";
import { MAX_DELTA_DEPTH, type PackEntry, packEntry, writePack } from "../content/packs.ts";
import type { CheckoutState } from "../files/private-area.ts";

const PACK_BYTES = 4 * 2 ** 20;
/** Up to this much is written in the same append as the events. More is stored first, to bound memory. */
const MAX_BYTES_IN_APPEND = 16 * 2 ** 20;
/** Each refusal is a request, so the search for the files at fault ends here. */
const MAX_REFUSALS = 24;

export const isRefusal = (error: unknown) => hasCode(error, "forbidden", "too_large");

export interface Content {
  version: FileVersion;
  /** The hash of a content that it is likely to resemble. */
  base?: string;
}

interface UploadOptions {
  stored: CheckoutState["stored"];
  read(hash: string): Buffer | undefined;
  /** What is left of the conversation's limit. */
  room: number;
  put(name: string, bytes: Uint8Array): Promise<void>;
  /** After a refusal: put each pack alone, and split one that is refused. */
  oneByOne: boolean;
}

export function createUpload({ stored, read, room, put, oneByOne }: UploadOptions) {
  const added: CheckoutState["stored"] = new Map();
  const pending = new Map<string, Uint8Array>();
  const names: string[] = [];
  const refused = new Set<string>();
  const refusals: unknown[] = [];
  let total = 0;

  const locationOf = (content: string) => added.get(content) ?? stored.get(content);

  async function attach(name: string, bytes: Buffer, alone: boolean): Promise<"stored" | "refused" | "full"> {
    if (total + bytes.length > room) return "full";
    if (refusals.length >= MAX_REFUSALS) return "refused";
    try {
      if (alone) await put(name, bytes);
      else pending.set(name, bytes);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      refusals.push(error);
      return "refused";
    }
    names.push(name);
    total += bytes.length;
    return "stored";
  }

  async function addPack(contents: Content[], alone: boolean): Promise<void> {
    const depths = new Map<string, number>();
    const entries = contents.flatMap(({ version, base }): PackEntry[] => {
      const bytes = read(version.hash);
      if (!bytes) return [];
      const baseDepth = base === undefined ? undefined : (depths.get(base) ?? locationOf(base)?.depth);
      const baseBytes =
        base !== undefined && baseDepth !== undefined && baseDepth < MAX_DELTA_DEPTH ? read(base) : undefined;
      const from =
        base && baseBytes ? { hash: base, bytes: baseBytes, pack: locationOf(base)?.pack } : undefined;
      const entry = packEntry({ hash: version.hash, bytes }, from);
      depths.set(version.hash, entry.base ? (baseDepth ?? 0) + 1 : 0);
      return [entry];
    });
    if (entries.length === 0) return;
    const { name, bytes } = writePack(entries);
    const outcome = await attach(name, bytes, alone);
    if (outcome === "stored")
      for (const [content, depth] of depths) added.set(content, { pack: name, depth });
    else if (contents.length > 1 && refusals.length < MAX_REFUSALS) {
      const bySize = contents.toSorted((a, b) => a.version.size - b.version.size);
      const middle = bySize.length >> 1;
      for (const half of [bySize.slice(0, middle), bySize.slice(middle)]) await addPack(half, alone);
    } else if (outcome === "refused") for (const { version } of contents) refused.add(version.hash);
  }

  return {
    async add(contents: Content[], bundles: Buffer[] = []): Promise<void> {
      const needed = new Map<string, Content>();
      for (const content of contents)
        if (!locationOf(content.version.hash) && !needed.has(content.version.hash))
          needed.set(content.version.hash, content);
      const sizes = [
        ...Array.from(needed.values(), ({ version }) => version.size),
        ...bundles.map(({ length }) => length),
      ];
      const alone = oneByOne || sizes.reduce((sum, size) => sum + size, 0) > MAX_BYTES_IN_APPEND;
      for (const pack of intoPacks([...needed.values()])) await addPack(pack, alone);
      for (const bundle of bundles) await attach(hash("sha256", bundle), bundle, alone);
    },
    /** Attachments that are still to go with the events. */
    pending,
    names,
    bytes: () => total,
    packOf: (content: string) => locationOf(content)?.pack,
    wasRefused: (content: string) => refused.has(content),
    refusal: () => refusals[0] ?? "The conversation's checkpoints have reached their limit.",
    /** Call it once the events are in the log, since a pack that no event names is not copied or forked. */
    commit(): void {
      for (const [content, location] of added) stored.set(content, location);
    },
  };
}
export type Upload = ReturnType<typeof createUpload>;

function intoPacks(contents: Content[]): Content[][] {
  const packs: Content[][] = [];
  let size = Infinity;
  for (const content of contents) {
    size += content.version.size;
    if (size > PACK_BYTES) {
      packs.push([]);
      size = content.version.size;
    }
    packs.at(-1)?.push(content);
  }
  return packs;
}

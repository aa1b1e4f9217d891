import { decodeText } from "@threadkeep/internal/text/decode";
import { parseJsonc } from "@threadkeep/internal/text/parse-jsonc";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import * as z from "zod";
import type { Document } from "./document.ts";

export function readJson(bytes: Uint8Array, name: string): Document {
  return {
    value: parseJsonc(bytes, name, z.unknown()),
    lineOf(path) {
      const text = decodeText(bytes, name);
      let node = parseTree(text);
      for (const step of path) node = (node && findNodeAtLocation(node, [step as string | number])) ?? node;
      const { offset = 0 } = (node?.parent?.type === "property" ? node.parent : node) ?? {};
      return text.slice(0, offset).split(/\r\n?|\n/).length;
    },
  };
}

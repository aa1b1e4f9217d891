import dockerfile from "highlight.js/lib/languages/dockerfile";
import { common, createLowlight } from "lowlight";

const lowlight = createLowlight({ ...common, dockerfile });

export interface Token {
  text: string;
  className?: string;
}

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

/** The text as coloured pieces which, joined, are the text again. */
export function tokenize(text: string, language: string): Token[] {
  if (!lowlight.registered(language)) return [{ text }];
  return lowlight.highlight(language, text).children.flatMap((node) => flatten(node));
}

function flatten(node: Node, className?: string): Token[] {
  if (node.type === "text") return [{ text: node.value, className }];
  if (node.type !== "element") return [];
  const [own] = node.properties.className as string[];
  return node.children.flatMap((child) => flatten(child, own));
}

import { expect, test } from "vitest";
import { isQuickToParse } from "./quick-to-parse.ts";

test.each([
  ["many paragraphs", "Some **bold** text, `code` and [a link](x).\n\n".repeat(900)],
  ["a long table", `| a | b |\n| - | - |\n${"| `one` | two |\n".repeat(300)}`],
  ["a block of code", `\`\`\`json\n${"[[1], [2]],\n".repeat(4000)}\`\`\`\nDone.`],
  ["code that is still streaming", `\`\`\`json\n${"[[1], [2]],\n".repeat(4000)}`],
])("what agents really write is parsed: %s", (_, text) => expect(isQuickToParse(text)).toBe(true));

test.each([
  ["nested emphasis", "*a ".repeat(5000) + "a* ".repeat(5000)],
  ["marks after code", `\`\`\`\ncode\n\`\`\`\n${"*_".repeat(5000)}`],
  ["brackets", "]".repeat(20_000)],
  ["nested quotes", ">".repeat(20_000)],
  ["a table of empty cells", `${"|a".repeat(2000)}\n${"|-".repeat(2000)}\n${"a\n".repeat(1000)}`],
  ["an endless list", "- a\n".repeat(10_000)],
  ["sheer length", "a".repeat(60_001)],
])("what would freeze the page is not: %s", (_, text) => expect(isQuickToParse(text)).toBe(false));

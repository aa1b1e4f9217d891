// What the stand-in model has real Claude Code do, in a small project with a real failing test.
import { join } from "node:path";
import type { ModelReply, ModelRequest } from "../real-agents/stand-in-model.ts";

export const files = {
  "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  "total.js": `export function total(items, discount = 0) {
  const sum = items.reduce((sum, item) => sum + item.price, 0);
  return sum * (1 - discount);
}
`,
  "total.test.js": `import assert from "node:assert";
import { test } from "node:test";
import { total } from "./total.js";

test("a total is in whole cents", () => assert.equal(total([{ price: 999 }], 0.15), 849));
`,
};

export const QUESTION = "Why does the checkout test fail?";
export const REQUEST = "Fix it, and run the tests";

const EXPLANATION = `\`total()\` applies the discount and **never rounds**, so it returns a fraction of a cent:

\`\`\`js
total([{ price: 999 }], 0.15); // 849.15, and the test expects 849
\`\`\``;

export function answerIn(dir: string) {
  const file_path = join(dir, "total.js");
  const steps: ModelReply[] = [
    { name: "Read", input: { file_path } },
    EXPLANATION,
    { name: "Bash", input: { command: "npm test", description: "See it fail" } },
    {
      name: "Edit",
      input: {
        file_path,
        old_string: "return sum * (1 - discount);",
        new_string: "return Math.round(sum * (1 - discount));",
      },
    },
    "Fixed: the total is now rounded to whole cents.",
  ];
  return ({ transcript, toolResults }: ModelRequest): ModelReply =>
    steps[toolResults.length + (transcript.includes(REQUEST) ? 1 : 0)] ?? "Done.";
}

// Opens a file store, takes turns of the model harness in it, and writes how long the last one took.
import { writeFileSync } from "node:fs";
import { createBackend, createRunner } from "@threadkeep/engine";
import { localHands } from "@threadkeep/hands";
import { modelHarness } from "@threadkeep/harness-model";
import { createFileStore } from "@threadkeep/store-file";

const { dir, url, contextTokens, result, texts, report } = JSON.parse(process.argv[2]);
const inputSchema = { type: "object", properties: { path: { type: "string" } }, required: ["path"] };
const tool = { name: "look", description: "Looks", inputSchema, run: async () => result };
const env = { OPENAI_COMPATIBLE_BASE_URL: url };
const store = createFileStore({ dir });
const backend = createBackend({ store });
const runner = createRunner({
  store,
  harnesses: [modelHarness({ model: "compatible/bench", env, contextTokens })],
  hands: { local: () => localHands({ tools: [tool] }) },
  rules: [{ tool: "look", decision: "allow" }],
  claim: "none",
  env: {},
});
let start = performance.now();
for (const text of texts) {
  start = performance.now();
  await backend.send("c", { text, harness: "model" });
  await runner.drive("c");
  const { events } = await backend.getEvents("c", { type: "turn.*", last: 1 });
  if (events[0].type !== "turn.completed") throw new Error(JSON.stringify(events));
}
writeFileSync(report, String(performance.now() - start));
for (const part of [runner, backend, store]) await part.close();
process.exit(0);

// Opens a store of pi-durable, takes turns in its conversation, and writes how long the last one took.
import { writeFileSync } from "node:fs";
import { BACKGROUND_CONTEXT as context } from "@earendil-works/chord/context";
import { openAICompletionsApi } from "@earendil-works/pi-ai/api/openai-completions.lazy";
import { createModels, createProvider } from "@earendil-works/pi-ai/models";
import { createRegistry, defineExtension, defineTool, Harness } from "@earendil-works/pi-durable";
import { openNodeJsonlStorage } from "@earendil-works/pi-durable/storage/jsonl/node";
import { obj, str } from "@earendil-works/pi-schema";

const { dir, url, contextTokens, fsync, result, texts, report } = JSON.parse(process.argv[2]);
const model = {
  id: "bench",
  name: "bench",
  api: "openai-completions",
  provider: "bench",
  baseUrl: url,
  reasoning: false,
  input: ["text"],
  cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  contextWindow: contextTokens,
  maxTokens: 1000,
};
const auth = { apiKey: { name: "bench", resolve: async () => ({ auth: { apiKey: "none" } }) } };
const models = createModels();
models.setProvider(createProvider({ id: "bench", auth, models: [model], api: openAICompletionsApi() }));

const execute = async () => ({ output: [{ type: "text", text: result }] });
const tool = defineTool({ name: "look", description: "Looks", parameters: obj({ path: str() }), execute });
const registry = createRegistry();
registry.install(defineExtension({ name: "bench", tools: [tool] }));

// Its defaults suit a window of the usual size, and its manual asks for less with a small one.
const small = { reserveTokens: 500, keepRecentTokens: 500, backgroundTokens: 0 };
const settings = contextTokens < 50_000 ? { compaction: small } : {};
const storage = await openNodeJsonlStorage(dir, context, { fsync });
const harness = await Harness.open(storage, { models, registry, settings }, context);
const root = await harness.root(context, { agent: { model: { provider: "bench", modelId: "bench" } } });
let start = performance.now();
for (const content of texts) {
  start = performance.now();
  const settled = await (await root.submit({ type: "input", content }, context)).wait(context);
  if (settled.status !== "done") throw new Error(JSON.stringify(settled));
}
writeFileSync(report, String(performance.now() - start));
await harness.close(context);
process.exit(0);

import { join } from "node:path";
import { buildLog } from "../logs.js";
import { BIN, interleave, runNode } from "../measure.js";

/** The text is in the last turn's message alone, so the whole log is read. */
async function searchIn(dir, events) {
  const store = await buildLog(join(dir, `store-${events}`), events);
  return async () => {
    const args = [BIN, "search", `Message ${events / 500}`, "--json", "--store", store];
    const result = await runNode(args, { dir, memory: true });
    if (result.bytes === 0) throw new Error("Nothing was found.");
    return result;
  };
}

export default async function* search({ dir }) {
  const { usual, large } = await interleave(3, {
    usual: await searchIn(dir, 20_000),
    large: await searchIn(dir, 200_000),
  });
  const at = "at 20,000";
  yield {
    name: "Searching 200,000 events",
    value: large.ms,
    unit: "ms",
    against: [at, usual.ms],
    atMost: 10,
  };
  yield { name: "  its peak memory", value: large.mb, unit: "MB", against: [at, usual.mb], atMost: 1.5 };
}

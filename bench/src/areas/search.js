import { join } from "node:path";
import { buildLog } from "../logs.js";
import { BIN, interleave, runNode } from "../measure.js";
import { tenfoldRows } from "../rows.js";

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
  yield* tenfoldRows("Searching 200,000 events", "20,000", { usual, large });
}

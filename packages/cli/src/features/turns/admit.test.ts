import { createBackend, createRunner } from "@threadkeep/engine";
import { createMemoryStore } from "@threadkeep/testkit";
import { expect, onTestFinished, test } from "vitest";
import { admit } from "./admit.ts";

const parts = [{ type: "text", text: "go" }];
const usd = (amount) => ({ amount, unit: "usd" });

/** Blocks a turn that has the `first` settings, and sends its words again with the `second`. */
async function retry(first, second) {
  const store = createMemoryStore();
  const backend = createBackend({ store });
  onTestFinished(backend.close);
  await using runner = createRunner({ store, harnesses: [] });
  await backend.send("c", { parts, harness: "missing", ...first });
  expect((await runner.drive("c")).outcome).toBe("blocked");
  const admission = { conversation: "c", parts, settings: { harness: "missing", ...second }, profiles: {} };
  return (await admit(backend, { hint() {} }, admission)).turnId;
}

test.for([
  [{}, { budget: usd(1) }],
  [{ budget: usd(5) }, { budget: usd(1) }],
  [{}, { onLimit: "stop" }],
  [{ questions: true }, {}],
  [{ approve: "all" }, {}],
])("a blocked turn with %j is replaced by the same words with %j", async ([first, second]) => {
  expect(await retry(first, second)).toBe("t2");
});

test.for([
  [
    { budget: usd(1), onLimit: "stop" },
    { budget: usd(1), onLimit: "stop" },
  ],
  [{ budget: usd(1) }, {}],
])("a blocked turn with %j is adopted by the same words with %j", async ([first, second]) => {
  expect(await retry(first, second)).toBe("t1");
});

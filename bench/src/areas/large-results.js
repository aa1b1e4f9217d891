import { join } from "node:path";
import { createBackend, createRunner } from "@threadkeep/engine";
import { createFileStore } from "@threadkeep/store-file";
import { scriptedHarness } from "@threadkeep/testkit";
import { AGENT, BIN, runNode } from "../measure.js";

const OUTPUT = `${"x".repeat(127)}\n`.repeat(8000);

/** One turn of this many 1 MiB tool results, and one message that is still to run. */
async function buildStore(dir, results) {
  async function script(turn) {
    for (let n = 0; n < results; n++) {
      const call = {
        toolCallId: `call-${n}`,
        kind: "read",
        title: `${n}.log`,
        status: "completed",
        output: OUTPUT,
      };
      turn.emitEvent({ type: "tool.called", data: call });
      await turn.flush();
    }
  }
  const store = createFileStore({ dir });
  const backend = createBackend({ store });
  const runner = createRunner({ store, harnesses: [scriptedHarness({ script })], claim: "none", env: {} });
  await backend.send("c", { text: "Read the logs", harness: "scripted" });
  await runner.drive("c");
  await backend.send("c", { text: "echo Done.", harness: "custom" });
  for (const part of [runner, backend, store]) await part.close();
  return dir;
}

export default async function* largeResults({ dir }) {
  const small = await buildStore(join(dir, "small"), 150);
  const large = await buildStore(join(dir, "large"), 600);
  const resume = ["resume", "c", "--agent", `'${process.execPath}' '${AGENT}'`];
  for (const args of [["show", "c"], ["export", "c"], ["fork", "c", "d"], ["verify", "c"], resume]) {
    const peak = async (store) => (await runNode([BIN, ...args, "--store", store], { dir, memory: true })).mb;
    yield {
      name: `Peak memory of ${args[0]}, 600 results of 1 MiB`,
      value: await peak(large),
      unit: "MB",
      against: ["at 150", await peak(small)],
      atMost: 1.5,
    };
  }
}

import { join } from "node:path";
import { AGENT, BIN, interleave, program, runNode } from "../measure.js";
import { tenfoldRows } from "../rows.js";

export default async function* stream({ dir }) {
  const agent = `'${process.execPath}' '${AGENT}'`;
  const run = (chunks, memory) => () =>
    runNode([BIN, "run", "--store", join(dir, "store"), "--agent", agent, `stream ${chunks}`], {
      dir,
      memory,
    });
  const { floor, subject } = await interleave(9, {
    floor: () => runNode([program("bare-client.js"), AGENT, "stream 20000"], { dir }),
    subject: run(20_000),
  });
  if (floor.bytes < 200_000 || subject.bytes < floor.bytes) throw new Error("Some chunks were not printed.");
  yield {
    name: "A turn of 20,000 chunks",
    value: subject.ms,
    unit: "ms",
    against: ["a bare SDK client", floor.ms],
    atMost: 1.5,
  };

  const { usual, large } = await interleave(3, { usual: run(20_000, true), large: run(200_000, true) });
  if (large.bytes < 10 * usual.bytes) throw new Error("Some chunks were not printed.");
  yield* tenfoldRows("A turn of 200,000 chunks", "20,000", { usual, large });
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startCountingModel } from "../counting-model.js";
import { interleave, program, runNode } from "../measure.js";
import { lacksNodeFor, peerPath } from "../peers.js";

const RESULT = "A line of a file that the tool has read.\n".repeat(50).trim();
const STEPS = 50;
const turnsOf = (count) => Array(count).fill(`steps ${STEPS}`);

export default async function* piDurable({ dir }) {
  if (lacksNodeFor("pi-durable")) return;
  const model = await startCountingModel(RESULT);
  const [ours, peer] = [program("model-turns.js"), peerPath("pi-turns.js")];

  async function run(script, store, texts, { contextTokens = 100_000, fsync = true } = {}) {
    const report = join(dir, "report");
    const job = {
      dir: join(dir, store),
      url: model.url,
      result: RESULT,
      texts,
      contextTokens,
      fsync,
      report,
    };
    const { ms, mb } = await runNode([script, JSON.stringify(job)], { dir, memory: true });
    if (model.counts.results !== model.counts.calls) throw new Error(`${script} lost a tool's result.`);
    return { ms, mb, perSecond: (STEPS / Number(readFileSync(report, "utf8"))) * 1000 };
  }

  /** Small requests make most of it quickly. The last 100 steps fill a context of the usual size. */
  async function withHistory(script, store, steps) {
    await run(script, store, turnsOf(steps / STEPS - 2), { contextTokens: 12_000, fsync: false });
    await run(script, store, turnsOf(2), { fsync: false });
    return () => run(script, store, ["steps 1"]);
  }

  try {
    const texts = ["steps 1", ...turnsOf(1)];
    const rate = await interleave(3, {
      ours: (round) => run(ours, `ours-${round}`, texts),
      peer: (round) => run(peer, `peer-${round}`, texts),
    });
    const versus = (figures, field) => ({
      value: figures.ours[field],
      against: ["pi-durable", figures.peer[field]],
    });
    yield { name: "Steps of the model harness", unit: "/s", ...versus(rate, "perSecond"), atLeast: 1 };

    const reopened = await interleave(5, {
      short: await withHistory(ours, "short", 100),
      ours: await withHistory(ours, "ours", 1000),
      peer: await withHistory(peer, "peer", 1000),
    });
    yield { name: "Reopening 1,000 steps, and one more", unit: "ms", ...versus(reopened, "ms"), atMost: 1 };
    yield { name: "  its peak memory", unit: "MB", ...versus(reopened, "mb"), atMost: 1 };
    const growth = (field) => ({ value: reopened.ours[field], against: ["at 100", reopened.short[field]] });
    yield { name: "The same, against a tenth of the history", unit: "ms", ...growth("ms"), atMost: 1.5 };
    yield { name: "  its peak memory", unit: "MB", ...growth("mb"), atMost: 1.5 };
  } finally {
    model.close();
  }
}

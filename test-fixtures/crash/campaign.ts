import { createHash } from "node:crypto";
import type { KillPoint } from "./command.ts";
import { scenarios } from "./scenarios.ts";
import { type StoreMaker, stores } from "./stores.ts";
import { runTrial } from "./trial.ts";

const TRIALS_AT_ONCE = 3;
/** The share of trials in which the run that recovers is killed too. */
const KILLED_TWICE = 0.25;

export interface CampaignOptions {
  kills: number;
  seed: number;
  store: string;
  onProgress?(sofar: { kills: number; faults: string[] }): void;
}

/**
 * Goes on until `kills` SIGKILLs have hit a live process. The seed picks the step of the turn and
 * how far into it; an undisturbed run tells how long each step takes on this machine.
 */
export async function runCampaign(options: CampaignOptions) {
  const maker = await stores[options.store]();
  try {
    return await runTrials(maker, options);
  } finally {
    await maker.close?.();
  }
}

async function runTrials(maker: StoreMaker, { kills, seed, onProgress }: CampaignOptions) {
  const report = {
    kills: 0,
    trials: 0,
    approvedByHand: 0,
    /** Kills by the last event that the process had printed. */
    landedAfter: {} as Record<string, number>,
    faults: [] as string[],
  };

  const timelines: number[][] = [];
  for (const scenario of scenarios) {
    const { faults, outcomes, dir } = await runTrial(scenario, maker, []);
    if (faults.length > 0)
      throw new Error(`The ${scenario.name} turn fails with no kill, in ${dir}: ${faults}`);
    timelines.push(outcomes[0].times);
  }

  let aimed = 0;
  async function work(): Promise<void> {
    while (aimed < kills) {
      const trial = report.trials++;
      const random = (use: string) =>
        createHash("sha256").update(`${seed} ${trial} ${use}`).digest().readUInt32BE() / 2 ** 32;
      const scenario = scenarios[trial % scenarios.length];
      const times = timelines[trial % scenarios.length];
      const pointFor = (run: number): KillPoint => {
        const afterLines = Math.floor(random(`step ${run}`) * times.length);
        return {
          afterLines,
          delayMs: random(`delay ${run}`) * (times[afterLines] - (times[afterLines - 1] ?? 0)),
        };
      };
      const points = (random("twice") < KILLED_TWICE ? [1, 2] : [1]).slice(0, kills - aimed).map(pointFor);
      aimed += points.length;

      const { faults, outcomes, dir, approvedByHand } = await runTrial(scenario, maker, points);
      const hits = outcomes.filter(({ killed }) => killed);
      aimed -= points.length - hits.length;
      report.kills += hits.length;
      report.approvedByHand += approvedByHand;
      for (const { printed } of hits) {
        const step = printed.at(-1)?.type ?? "start";
        report.landedAfter[step] = (report.landedAfter[step] ?? 0) + 1;
      }
      report.faults.push(
        ...faults.map((fault) => `Trial ${trial} (${scenario.name}, kept in ${dir}): ${fault}`),
      );
      onProgress?.(report);
    }
  }
  await Promise.all(Array.from({ length: TRIALS_AT_ONCE }, work));
  return report;
}

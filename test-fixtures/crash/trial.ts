import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type KillPoint, threadkeep } from "./command.ts";
import { filesIn } from "./files.ts";
import { judge } from "./judge.ts";
import type { Scenario } from "./scenarios.ts";
import type { StoreMaker } from "./stores.ts";
import { survivors } from "./survivors.ts";

const PARKED = 3;

/**
 * Runs a turn and kills it at each point in turn. Then it does what a user would: the same command
 * again, and an approval by hand where one is asked for. A trial with faults keeps its directory.
 */
export async function runTrial(scenario: Scenario, maker: StoreMaker, kills: KillPoint[]) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "crash-")));
  const place = { cwd: join(dir, "project"), home: join(dir, "home") };
  for (const path of [...Object.values(place), join(dir, "sessions")]) mkdirSync(path);
  const store = maker.create({ dir, ...place });
  const command = (args: string[], kill?: KillPoint) => threadkeep([...args, ...store.flags], place, kill);

  const outcomes: Awaited<ReturnType<typeof command>>[] = [];
  async function run(kill?: KillPoint) {
    const outcome = await command(
      ["run", "-c", "c", "--key", "k", "--approve", "all", ...(store.runFlags ?? []), ...scenario.args(dir)],
      kill,
    );
    outcomes.push(outcome);
    return outcome;
  }

  for (const kill of kills) await run(kill);
  let last = await run();
  let approvedByHand = 0;
  for (; last.code === PARKED && approvedByHand <= kills.length; approvedByHand++) {
    const [{ approvalId, digest }] = (await command(["approvals", "c"])).printed;
    await command(["approve", "c", "--approval", approvalId, "--digest", digest]);
    last = await run();
  }

  const linesIn = (path: string) =>
    existsSync(path) ? readFileSync(path, "utf8").split("\n").length - 1 : 0;
  const faults = judge({
    printed: outcomes.flatMap(({ printed }) => printed).filter((value) => "seq" in value),
    log: (await command(["events", "c"])).printed,
    runs: Object.fromEntries(scenario.actions.map((name) => [name, linesIn(join(place.cwd, name))])),
    files: filesIn(place.cwd),
    survivors: await survivors(dir),
  });
  if (last.code !== 0)
    faults.push(`the last run exited ${last.code}: ${JSON.stringify(last.printed.at(-1))} ${last.stderr}`);
  if ((await command(["verify", "c"])).code !== 0) faults.push("the chain does not verify");
  faults.push(...(store.inspect?.() ?? []));
  store.remove?.();
  if (faults.length === 0) rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  return { dir, faults, outcomes, approvedByHand };
}

// Runs a command on a conversation's files, at one checkpoint or at several, in a scratch work tree.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import {
  type BisectOptions,
  type BisectResult,
  type CommandResult,
  isOwnWork,
  ThreadkeepError,
  type TrialOptions,
} from "@threadkeep/contract";
import type { CommandAccess, Work } from "@threadkeep/contract/workspace";
import { ownIdentityEnv } from "@threadkeep/internal/git/environment";
import { withoutCheckout } from "@threadkeep/internal/process/without-checkout";
import { createFileReader } from "../checkpoints/checkout.ts";
import { openUndoRecords } from "../checkpoints/files/private-area.ts";
import { readDisk } from "../checkpoints/files/read-disk.ts";
import type { Writes } from "../checkpoints/files/write-disk.ts";
import { fetchCommits } from "../checkpoints/git/restore-commits.ts";
import { openCheckout } from "../git/checkout.ts";
import { undoAreaOf } from "../local-data.ts";
import { identifyWorkspace } from "../location.ts";
import { withProjectOf } from "../project/project.ts";
import { writeTree } from "../project/write-tree.ts";
import { runCommand } from "../worktrees/run-command.ts";
import { withScratch } from "../worktrees/scratch.ts";
import { setUpWorktree } from "../worktrees/set-up.ts";
import { filesAt } from "./files-at.ts";
import { type BisectVerdict, nextStep, verdictOf } from "./search.ts";

type Trial<Options> = Options & { work: Work; commands: CommandAccess };

export const runOnWork = (options: Trial<TrialOptions>): Promise<CommandResult> =>
  withTrials(options, (runAt) => runAt(options.work.log.lastSeq));

export function bisect(options: Trial<BisectOptions>): Promise<BisectResult> {
  const { checkpoints, log } = options.work;
  const first = checkpoints.findIndex(isOwnWork);
  if (first === -1)
    throw new ThreadkeepError("not_ready", `"${log.id}" has changed no file, so there is nothing to bisect.`);
  const steps = checkpoints
    .slice(first)
    .filter(({ files, withheldCount, git }) => files.length > 0 || withheldCount || git);
  const seqAt = (position: number) => steps[position - 1]?.seq ?? 0;

  return withTrials(options, async (runAt) => {
    const verdicts = new Map<number, BisectVerdict>();
    const outputs = new Map<number, string>();
    for (;;) {
      const next = nextStep(steps.length + 1, verdicts);
      if ("firstBad" in next) {
        const { turnId } = steps[next.firstBad - 1] ?? {};
        return {
          seq: seqAt(next.firstBad),
          turnId,
          runs: verdicts.size,
          output: outputs.get(next.firstBad) ?? "",
        };
      }
      if ("among" in next) throw undecided(next.among.map(seqAt));
      if ("none" in next)
        throw next.none === "passes at the end" ? neverFails(log.id) : alwaysFails(log.id, outputs.get(0));

      const seq = seqAt(next.run);
      const { exitCode, output } = await runAt(seq || (checkpoints[first]?.seq ?? 1) - 1);
      options.onRun?.({ seq, exitCode });
      const verdict = verdictOf(exitCode);
      if (!verdict) throw stopped(seq, { exitCode, output });
      verdicts.set(next.run, verdict);
      outputs.set(next.run, output);
    }
  });
}

/** One scratch work tree serves every run, so that it is set up once and ignored build output stays. */
async function withTrials<Result>(
  { work, dir, workspace, command, signal, ...options }: Trial<TrialOptions>,
  job: (runAt: (seq: number) => Promise<CommandResult>) => Promise<Result>,
): Promise<Result> {
  const here = await identifyWorkspace(dir, workspace);
  return withProjectOf(work, here, async (project) => {
    const { checkpoints, log } = work;
    const checkout = await openCheckout(project.top);
    if (checkout) await fetchCommits(checkout, log, checkpoints, true);
    const records = openUndoRecords(undoAreaOf(workspace, log.nonce));
    const disk = readDisk(project.top);
    const readFile = createFileReader(log, records.content);
    const commands = { ...options.commands, env: withoutCheckout(options.commands.env, project.top) };
    const empty = await project.text(["commit-tree", await project.emptyTree()], "", ownIdentityEnv(0));

    async function stateAt(seq: number): Promise<{ commit: string; tree: string }> {
      const { head = work.ref?.baseCommit ?? empty, files } = filesAt(work, seq, {
        privateOf: ({ id }) => records.get(id),
        creationOf: (path) => disk.statFile(path)?.birthtimeMs ?? 0,
      });
      const writes: Writes = new Map();
      for (const [path, version] of files) {
        const file = await readFile(version);
        if (!file || file.bytes) writes.set(path, file);
      }
      return { commit: head, tree: await writeTree(project, head, writes) };
    }

    return withScratch(project, await stateAt(log.lastSeq), async ({ top, checkOut }) => {
      await setUpWorktree(
        { top, original: project.top },
        { settings: workspace?.worktree, commands, signal },
      );
      const wanted = join(top, relative(project.top, here.cwd));
      return job(async (seq) => {
        const { commit, tree } = await stateAt(seq);
        await checkOut(commit, tree);
        return runCommand(commands, { command, top, cwd: existsSync(wanted) ? wanted : top, signal });
      });
    });
  });
}

const withOutput = (sentence: string, output?: string) => (output ? `${sentence}\n${output}` : sentence);

const neverFails = (id: string) =>
  new ThreadkeepError(
    "command_failed",
    `The command passes at the last checkpoint of "${id}", so no step broke it.`,
    {
      hint: "Give a command that fails on the files as the conversation left them.",
    },
  );

const alwaysFails = (id: string, output?: string) =>
  new ThreadkeepError(
    "command_failed",
    withOutput(`The command fails even before the first change of "${id}".`, output),
    {
      hint: 'It runs in a clean work tree: install what it needs with "worktree.setup" in the config.',
    },
  );

const undecided = (seqs: number[]) =>
  new ThreadkeepError(
    "command_failed",
    `The command skipped too much to tell. It is one of the checkpoints ${seqs.join(", ")}, if any.`,
    {
      hint: "Exit with 125 only where the files cannot be tested.",
    },
  );

function stopped(seq: number, { exitCode, output }: CommandResult): ThreadkeepError {
  const how = exitCode === null ? "ran past its time limit" : `exited with code ${exitCode}`;
  return new ThreadkeepError(
    "command_failed",
    withOutput(`The command ${how} at checkpoint ${seq}, which ends the search.`, output),
    {
      hint: "It must exit with 0 for good, 125 to skip, or another code up to 127 for bad.",
    },
  );
}

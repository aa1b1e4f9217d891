import { findProject } from "../config/project.ts";
import type { Context } from "../context.ts";
import { exitCodes } from "../exit-codes.ts";
import { printResult } from "../report.ts";
import { findRun } from "../work/find-run.ts";

export async function workCancel(context: Context, { run }: { run?: string }): Promise<number> {
  const { backend, runId } = await findRun(context, run);
  const { root, commonGitDir } = findProject(context.cwd);
  const { cancelWork } = await context.parts.work();
  const { cancelled } = await cancelWork({ backend, runId, root: commonGitDir && root });
  const sentence =
    cancelled.length > 0
      ? `Cancelled "${runId}". What was accepted stays.`
      : `Nothing to cancel in "${runId}".`;
  await printResult(context, { runId, cancelled }, sentence);
  return exitCodes.done;
}

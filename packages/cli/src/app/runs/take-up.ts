import { resolve } from "node:path";
import { type Conversation, hasCode, ignoreCodes, ThreadkeepError, toErrorInfo } from "@threadkeep/contract";
import { type RunOrigin, type RunView, WORK_DECLINED, WORK_DENIED } from "@threadkeep/contract/work";
import { isWithin } from "@threadkeep/internal/paths";
import type { AppContext } from "../context.ts";
import { runnerOptions } from "../runner/runner-options.ts";
import type { Setup } from "../runner/setup.ts";
import { isControllersTurn, refuseIfCrashing } from "./eligibility.ts";

interface Server extends Setup {
  workspaceRoots: string[];
  signal: AbortSignal;
}

/** Becomes the controller of an approved run, if this server has its work file as it was approved. */
export async function takeUpRun(context: AppContext, server: Server, runId: string, held: Conversation) {
  const { backend, signal } = server;
  const work = await context.modules.work();
  const state = await work.readWork(backend, runId).catch(ignoreCodes("not_found"));
  const view = state?.view;
  if (!view || !(await isControllersTurn(backend, runId, state, held))) return;
  if (view.denied && held.id === runId && held.turnId === state.plan?.turnId)
    return void (await backend.cancel(runId, { turnId: held.turnId, reason: WORK_DENIED }));
  const { origin } = view;
  const place = view.approved && origin && (await findWorkFile(context, server, origin));
  if (!place) return;

  /** Reading the work file takes time, in which a person may cancel the run or put up another plan. */
  const shouldStart = async () => {
    const now = await work.readWork(backend, runId);
    if (now.plan?.turnId !== state.plan?.turnId) return false;
    if (!(await isControllersTurn(backend, runId, now, await backend.getConversation(held.id)))) return false;
    await refuseIfCrashing(backend, runId);
    return true;
  };

  try {
    const prepared = await work.planWork({ ...place, env: context.env });
    requireAsApproved(prepared.plan, { runId, ...view });
    const { createRunner } = await context.modules.engine();
    const runner = runnerOptions(context, server);
    const onWait = () => "wait" as const;
    await work.runWork({
      prepared: {
        ...prepared,
        plan: { ...prepared.plan, parallel: origin.parallel ?? prepared.plan.parallel },
      },
      backend,
      createRunner,
      runner,
      signal,
      origin,
      depth: origin.depth,
      onWait,
      shouldStart,
    });
  } catch (error) {
    // Another controller was quicker.
    if (hasCode(error, "busy") || signal.aborted) return;
    // Each new event makes the other servers try again, so two that cannot run it would never stop.
    const [last] = (await backend.getEvents(runId, { last: 1 })).events;
    if (last?.type !== WORK_DECLINED)
      await backend.emitEvent(runId, { type: WORK_DECLINED, data: toErrorInfo(error) });
    throw error;
  }
}

async function findWorkFile(
  context: AppContext,
  { config, workspaceRoots }: Server,
  { workspace, file }: RunOrigin,
) {
  const { describeWorkspace } = await context.modules.engine();
  for (const dir of workspaceRoots) {
    const found = await describeWorkspace(dir, { roots: config.roots }).catch(() => undefined);
    const cwd = found?.name === workspace ? found.root : undefined;
    if (cwd && isWithin(resolve(cwd, file), cwd)) return { cwd, file };
  }
  return undefined;
}

function requireAsApproved(
  plan: { runId: string; revision: string },
  approved: RunView & { runId: string },
): void {
  if (plan.runId === approved.runId && plan.revision === approved.revision) return;
  throw new ThreadkeepError("conflict", "The work file has changed since its plan was approved.", {
    hint: "Run it again, to put the new plan up for approval.",
  });
}

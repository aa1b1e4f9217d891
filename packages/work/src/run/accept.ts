import { resultOf, type Task, type WorkReceipt } from "@threadkeep/contract/work";
import { digestOfJson } from "../plan/digest.ts";
import { moveBranch } from "./branch.ts";
import { runGates } from "./gates.ts";
import { listPaths } from "./git/changes.ts";
import { gatesId } from "./names.ts";
import type { Run } from "./run.ts";
import { commitOf, failed, type Stage } from "./stages.ts";

/** Merges an attempt, and moves the branch if the gates still pass. Only one may be under way until its event is on record. */
export const accept: Stage = async (run, task, attempt) => {
  const { runId, branch, repository } = run;
  const onto = run.state().head as string;
  const merged = await repository.merge(onto, commitOf(attempt), `Merge task ${task.id}\n`);
  if ("conflicts" in merged)
    return failed(task, attempt, "conflict", `These files conflict:\n${listPaths(merged.conflicts)}`);

  const { commit } = merged;
  const { results, failure } = await runGates(run, { task, id: gatesId(attempt.conversationId), commit });
  if (failure) return failed(task, attempt, "merge_gate", failure);

  const receipt: WorkReceipt = {
    runId,
    taskId: task.id,
    taskDigest: task.digest,
    revision: run.prepared.plan.revision,
    attempt: attempt.number,
    branch,
    commit,
    attemptCommit: commitOf(attempt),
    gates: results,
    review: attempt.review ?? null,
    conversations: {
      writer: attempt.conversationId,
      gates: attempt.gatesConversationId,
      reviewer: attempt.reviewConversationId,
    },
  };
  // A controller that was fenced out fails here, before it can move the branch.
  await run.record({ type: "work.landing", data: { receipt } });
  await moveBranch(run, onto, commit);
  return { type: "work.accepted", data: { receipt } };
};

/** Tells a task's source of its result, unless that is on record. A repeat after a crash has the same key. */
export async function deliver(run: Run, task: Task): Promise<void> {
  const result = resultOf(run.state().histories.get(task.id), task);
  if (!result || result.delivery) return;
  const { runId, taskId, taskDigest, branch, commit } = result.receipt;
  const key = digestOfJson([runId, taskId, taskDigest, commit]).slice(0, 32);
  const outcome = await run.prepared.deliver(
    { runId, taskId, origin: task.origin, key, branch, commit },
    run.signal,
  );
  await run.record({ type: "work.delivered", data: { taskId, taskDigest, outcome } });
}

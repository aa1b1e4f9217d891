import type { Pack, Task } from "@threadkeep/contract/work";
import type { SourceTask } from "../sources/source.ts";
import { digestOfJson } from "./digest.ts";

/** What is asked for and how it is checked. Context and the number of tries do not make a result another. */
export function taskDigest(task: SourceTask): string {
  return digestOfJson([
    task.id,
    task.goal,
    task.criteria,
    [...task.needs, ...(task.metNeeds ?? [])].sort(),
    task.needsReceipts.map(({ runId, taskId }) => `${runId}/${taskId}`).sort(),
    task.paths ?? null,
    task.gates,
    task.writer,
    task.reviewer,
    task.documents,
  ]);
}

export function revisionOf(tasks: Task[], packs: Pack[]): string {
  return digestOfJson([
    tasks.map((task) => [task.digest, task.needs.toSorted(), task.packs, task.maxAttempts, task.origin.ref]),
    packs.map((pack) => [pack.id, pack.digest]),
  ]);
}

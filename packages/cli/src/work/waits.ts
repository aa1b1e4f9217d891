import { type Backend, type ErrorInfo, hasCode } from "@threadkeep/contract";
import type { RunView, TaskStatus, TaskView } from "@threadkeep/contract/work";

/** What a person must do before a task goes on. */
export type Wait =
  { kind: "decision"; conversationId: string } | { kind: "fix"; conversationId: string; error?: ErrorInfo };

export type ShownTask = TaskView & { waitsFor?: Wait };
export type ShownRun = Omit<RunView, "tasks"> & { tasks: ShownTask[] };

const CONVERSATION_OF: Partial<
  Record<TaskStatus, "conversationId" | "gatesConversationId" | "reviewConversationId">
> = {
  writing: "conversationId",
  checking: "gatesConversationId",
  reviewing: "reviewConversationId",
  merging: "gatesConversationId",
};

/** A run's log has each task's stage, but only the stage's own conversation knows that it is held up. */
export async function withWaits(backend: Backend, view: RunView): Promise<ShownRun> {
  const tasks = view.tasks.map(async (task) => ({ ...task, waitsFor: await waitOf(backend, task) }));
  return { ...view, tasks: await Promise.all(tasks) };
}

async function waitOf(backend: Backend, { status, attempts }: TaskView): Promise<Wait | undefined> {
  const field = CONVERSATION_OF[status];
  const conversationId = field && attempts.at(-1)?.[field];
  if (!conversationId) return undefined;
  // A stage is recorded before its conversation is made.
  const conversation = await backend.getConversation(conversationId).catch((error) => {
    if (!hasCode(error, "not_found")) throw error;
  });
  if (conversation?.status === "waiting") return { kind: "decision", conversationId };
  if (conversation?.status === "blocked") return { kind: "fix", conversationId, error: conversation.error };
  return undefined;
}

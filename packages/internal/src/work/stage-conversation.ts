import type { TaskView } from "@threadkeep/contract/work";

/** The conversation in which a task's present stage runs. */
export function stageConversation({ status, attempts }: TaskView): string | undefined {
  const last = attempts.at(-1);
  if (status === "writing") return last?.conversationId;
  if (status === "reviewing") return last?.reviewConversationId;
  return status === "checking" || status === "merging" ? last?.gatesConversationId : undefined;
}

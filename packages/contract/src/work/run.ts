export type TaskStatus =
  | "pending"
  | "writing"
  | "checking"
  | "reviewing"
  | "merging"
  | "accepted"
  | "failed"
  /** Something that it needs has failed. */
  | "blocked";

export interface AttemptView {
  /** From 1. */
  number: number;
  conversationId: string;
  reviewConversationId?: string;
  /** Why it did not pass. */
  failure?: { cause: "writer" | "paths" | "gate" | "review" | "conflict" | "merge_gate"; detail: string };
}

export interface TaskView {
  id: string;
  /** One line of its goal. */
  title: string;
  needs: string[];
  status: TaskStatus;
  maxAttempts: number;
  attempts: AttemptView[];
  /** Once accepted: the merged commit. */
  commit?: string;
}

/** A run as people see it. */
export interface RunView {
  revision: string;
  approved: boolean;
  branch: string;
  /** Each comes after those that it needs. */
  tasks: TaskView[];
}

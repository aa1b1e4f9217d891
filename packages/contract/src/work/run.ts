import type { AttemptFailure, DeliveryOutcome, RunOrigin } from "./events.ts";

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

/** Whether nothing more will be tried for a task, as the plan stands. */
export const isTaskSettled = ({ status }: { status: TaskStatus }): boolean =>
  status === "accepted" || status === "failed" || status === "blocked";

export interface AttemptView {
  /** From 1. */
  number: number;
  conversationId: string;
  gatesConversationId?: string;
  reviewConversationId?: string;
  /** Why it did not pass. */
  failure?: AttemptFailure;
  /** Why it ended with no result. It does not count towards the limit. */
  abandoned?: string;
  /** It was accepted, and this is how its gates fail on a later commit. It does not count towards the limit. */
  broken?: string;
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
  /** Once its source was told. */
  delivery?: DeliveryOutcome;
}

/** A run as people see it. */
export interface RunView {
  revision: string;
  approved: boolean;
  /** Who denied the plan, if that is why it is not approved. */
  denied?: { by: string; reason?: string };
  origin?: RunOrigin;
  branch: string;
  /** Each comes after those that it needs. */
  tasks: TaskView[];
}

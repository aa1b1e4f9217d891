import type { RunWorkOptions, WorkEvent, WorkState } from "@threadkeep/contract/work";
import type { RunRepository } from "./git/repository.ts";
import type { Worktrees } from "./git/worktrees.ts";

/** A run's options and local resources. */
export interface RunContext extends RunWorkOptions {
  runId: string;
  branch: string;
  repository: RunRepository;
  worktrees: Worktrees;
}

/** A run while its controller holds the turn. */
export interface Run extends RunContext {
  /** Aborts when the controller must stop. */
  signal: AbortSignal;
  state(): WorkState;
  /** Resolves once the events are durable and in the state. It rejects for a controller that is fenced out. */
  record(...events: WorkEvent[]): Promise<void>;
}

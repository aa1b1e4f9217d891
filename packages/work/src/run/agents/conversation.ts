import {
  type Backend,
  type Conversation,
  type DriveResult,
  foldToolCall,
  ignoreCodes,
  isTurnEnd,
  type Lease,
  type LogEvent,
  type RunnerOptions,
  type SendRequest,
  steeredInto,
  ThreadkeepError,
  type ToolCallState,
  type TurnEnd,
} from "@threadkeep/contract";
import { type Task, workLabels } from "@threadkeep/contract/work";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import { oneLine } from "@threadkeep/internal/text/one-line";
import { readEvents } from "../read-work.ts";
import type { Run, RunContext } from "../run.ts";

/** The newest turn of a conversation. A steer that another turn took does not count. */
export interface LastTurn {
  id: string;
  events: LogEvent[];
  end?: TurnEnd;
}

/** A workspace name that no other runner has, so that none can run the turn in a user's checkout. */
export const workspaceOf = (id: string) => ({ name: `work:${id}`, path: "." });

export function findConversation(backend: Backend, id: string): Promise<Conversation | undefined> {
  return backend.getConversation(id).catch(ignoreCodes("not_found"));
}

export async function lastTurnOf(backend: Backend, id: string): Promise<LastTurn | undefined> {
  if (!(await findConversation(backend, id))) return undefined;
  for (let before: number | undefined; ; ) {
    const [message] = (await backend.getEvents(id, { type: "message.admitted", last: 1, before })).events;
    if (!message?.turnId) return undefined;
    const later = await readEvents(backend, id, { after: message.seq });
    const events = later.filter(({ turnId }) => turnId === message.turnId);
    if (!events.some(steeredInto)) return { id: message.turnId, events, end: events.find(isTurnEnd) };
    before = message.seq;
  }
}

/** Whether a checkpoint has changes, which would be restored to any work tree that the conversation gets. */
export async function hasSavedWork(backend: Backend, id: string): Promise<boolean> {
  const events = await readEvents(backend, id, { type: "workspace.checkpoint" });
  return events.some((event) => event.type === "workspace.checkpoint" && event.data.source !== "base");
}

/** Sends the next message of one of a task's conversations, which is made if it is new. */
export async function sendTo(
  { backend, runId, depth, signal }: Run,
  { id, task, role }: { id: string; task: Task; role: "writer" | "gates" | "reviewer" },
  request: SendRequest,
): Promise<void> {
  signal.throwIfAborted();
  const { lastTurnId = "start" } = await backend.createConversation({
    id,
    title: oneLine(`${task.id} (${role}): ${task.goal}`),
    labels: { [workLabels.run]: runId, [workLabels.task]: task.id, [workLabels.role]: role },
  });
  await backend.send(id, {
    ...request,
    key: `after-${lastTurnId}`,
    workspace: workspaceOf(id),
    worktree: false,
    depth,
    chargeTo: runId,
  });
}

/** Cancels the turns before the last, which replaces them. */
export async function dropEarlierTurns(backend: Backend, id: string): Promise<void> {
  for (;;) {
    const { turnId, lastTurnId } = await backend.getConversation(id);
    if (turnId === undefined || turnId === lastTurnId) return;
    await backend.cancel(id, { turnId, reason: "It starts again, in a clean work tree." });
  }
}

/** Runs a conversation's turns in a directory, on a runner of its own. */
export async function driveIn(
  context: RunContext & { signal: AbortSignal },
  { id, dir, lease }: { id: string; dir: string; lease?: Lease },
  { workspace, ...options }: Partial<RunnerOptions>,
): Promise<DriveResult> {
  const { signal, takeover, onWait } = context;
  const runner = context.createRunner({
    ...context.runner,
    claim: "none",
    keepWarmMs: 0,
    workspace: {
      ...context.runner.workspace,
      cwd: undefined,
      project: dir,
      roots: { [workspaceOf(id).name]: dir },
      confined: true,
      saveWork: false,
      ...workspace,
    },
    ...options,
  });
  const unlisten = onAbort([signal], () => void runner.close());
  try {
    return await runner.drive(id, { takeover, onWait, lease, maxSleepMs: Infinity });
  } finally {
    unlisten();
    await runner.close();
  }
}

/** Runs a task's conversation until its turn ends. Undefined if it parks; throws if it is blocked. */
export async function finishTurn(
  run: Run,
  id: string,
  options: Partial<RunnerOptions>,
): Promise<Required<LastTurn> | undefined> {
  const result = await driveIn(run, { id, dir: run.worktrees.pathOf(id) }, options);
  run.signal.throwIfAborted();
  if (result.outcome === "blocked") throw ThreadkeepError.from(result.error);
  const turn = result.outcome === "done" ? await lastTurnOf(run.backend, id) : undefined;
  return turn?.end && { ...turn, end: turn.end };
}

/** Why a turn did not complete, if it did not. */
export function failureReasonOf(end: TurnEnd): string | undefined {
  if (end.type === "turn.completed") return undefined;
  return end.type === "turn.failed"
    ? end.data.error.message
    : `It was cancelled. ${end.data.reason ?? ""}`.trim();
}

const OUTPUT_CHARS = 8000;

/** The end of what a turn's last tool call printed. It comes from the log, so it was masked before it is cut. */
export function lastOutputOf(events: LogEvent[]): string {
  let call: ToolCallState | undefined;
  for (const event of events)
    if (event.type === "tool.called" || event.type === "tool.updated") call = foldToolCall(call, event);
  const output = call?.output ?? "";
  return output.length > OUTPUT_CHARS ? `[…]${output.slice(-OUTPUT_CHARS).toWellFormed()}` : output;
}

// Whether a server may go on with a run that has no controller.
import {
  type Backend,
  type Conversation,
  type KnownEventType,
  limits,
  ThreadkeepError,
  turnEndTypes,
} from "@threadkeep/contract";
import { WORK_TAKEN_UP, type WorkEvent, type WorkState } from "@threadkeep/contract/work";
import { stageConversation } from "@threadkeep/internal/work/stage-conversation";

const STAGE_ENDS: WorkEvent["type"][] = [
  "work.committed",
  "work.checked",
  "work.reviewed",
  "work.accepted",
  "work.failed",
];
/** `turn.cancelled` is not among them, since the next controller writes that after a crash too. */
const CLEAN_STOPS: KnownEventType[] = ["turn.parked", "turn.interrupted", "turn.completed", "turn.failed"];

/** A message that someone else has sent to one of a run's conversations must not start it again. */
export async function isControllersTurn(
  backend: Backend,
  runId: string,
  { plan, view }: WorkState,
  { id, turnId }: Conversation,
): Promise<boolean> {
  if (id !== runId) return view?.tasks.some((task) => stageConversation(task) === id) ?? false;
  if (turnId === undefined) return false;
  if (turnId === plan?.turnId) return true;
  // A controller may have died after it replaced the plan's turn, and before it wrote `work.opened`.
  const [end] = (await backend.getEvents(runId, { type: [...turnEndTypes], last: 1 })).events;
  return end?.type === "turn.cancelled" && end.data.reason === WORK_TAKEN_UP;
}

/**
 * Each controller has a new turn, so the engine's count of a turn's crashes never adds up. Call this under
 * the run's lease: a turn that started and has not stopped has then lost its controller.
 */
export async function refuseIfCrashing(backend: Backend, runId: string): Promise<void> {
  const limit = limits.crashesPerTurn;
  const type = ["turn.started", ...CLEAN_STOPS, ...STAGE_ENDS];
  const { events } = await backend.getEvents(runId, { type, last: limit });
  if (events.filter((event) => event.type === "turn.started").length < limit) return;
  throw new ThreadkeepError("agent_failed", `The run lost its controller ${limit} times in a row.`, {
    hint: "It may be what brings the server down. Look at its tasks and gates, then run it again yourself.",
  });
}

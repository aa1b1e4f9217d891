import * as z from "zod";
import { approvalShape, decisionSchema, diffSchema, toolKinds } from "./approval.ts";
import { budgetSchema, budgetStatusSchema } from "./budgets.ts";
import { checkpointDataSchema } from "./checkpoints.ts";
import { parentSchema } from "./conversation.ts";
import { errorInfoSchema } from "./errors.ts";
import { landingSchema } from "./landing.ts";
import { imageSchema, partSchema, turnSettingsShape } from "./message.ts";
import { answerValuesSchema, questionShape } from "./questions.ts";
import { rememberedRuleSchema } from "./rules.ts";
import { savedWorkspaceSchema } from "./saved-workspace.ts";
import { usageReportSchema } from "./usage.ts";

/**
 * The `v` that this release writes. A writer refuses a log that holds a newer one. An event needs a
 * newer one if it does not fit its schema here, as with a new value of an enumeration or a new kind of part.
 */
export const FORMAT_VERSION = 1;

const labels = z.record(z.string(), z.string());

const toolDetails = {
  input: z.record(z.string(), z.unknown()).optional(),
  status: z.enum(["pending", "running", "completed", "failed"]).optional(),
  diffs: z.array(diffSchema).optional(),
  images: z.array(imageSchema).optional(),
  output: z.string().optional().describe("Replaces the output so far"),
  outputDelta: z.string().optional().describe("Adds to the output so far"),
  exitCode: z.int().optional(),
  cut: z.boolean().optional().describe("Part of the result was left out, to fit the limit"),
};

const resources = z
  .record(z.string(), z.string())
  .optional()
  .describe("SHA-256 of the turn's profile, and of each file that it names");
const resourcesChanged = z
  .array(z.string())
  .optional()
  .describe("Those that differ from the record, or cannot be read");

const waits = z
  .array(z.object({ title: z.string(), from: z.string(), to: z.string() }))
  .optional()
  .describe("In a fork's history, which has no approvals: when the turn waited for a decision");

/** The `data` of each event, in the order in which things happen. */
export const eventDataSchemas = {
  "conversation.created": z.object({
    nonce: z.string().describe("Random, so that an id that is used again starts another chain"),
    title: z.string().optional(),
    labels: labels.optional(),
    parent: parentSchema.optional().describe("What this was forked from"),
    historyEnd: z.int().optional().describe("In a fork, the events up to this seq are copied history"),
    harness: z.string().optional().describe("In a fork, the harness for the next message"),
    worktree: z.boolean().optional().describe("A fork that has a work tree of its own"),
    workspace: turnSettingsShape.workspace.describe("In such a fork, the parent's workspace"),
  }),
  "conversation.updated": z.object({
    title: z.string().optional(),
    labels: labels.optional(),
    dismissed: z.string().optional().describe("A failed turn that needs nobody any more"),
  }),
  "conversation.rewound": z.object({
    to: z.int().describe("The seq that the talk went back, or forward, to"),
    hiddenTurns: z.array(z.string()).describe("All turns that no agent is told of from here on"),
  }),
  "conversation.closed": z.object({}),
  "control.acquired": z.object({ controlEpoch: z.int(), expiresAt: z.string() }),
  "control.released": z.object({ controlEpoch: z.int() }),

  "message.admitted": z.object({
    key: z.string().optional().describe("Absent in a fork's history"),
    contentHash: z.string().optional().describe("Of the parts, and the harness if one was named"),
    parts: z.array(partSchema),
    harness: z.string(),
    ...turnSettingsShape,
    approveAll: z.boolean().optional().describe("Allow whatever no rule answers, unless only a person may"),
    adopted: z.boolean().optional().describe("It ran in the agent's own command, and never runs here"),
    profileHarness: z
      .string()
      .optional()
      .describe("The harness that the profile's model and mode are for, if it is not this turn's"),
    cannotApprove: z.boolean().optional().describe("Its sender may not approve"),
  }),
  "wake.requested": z.object({
    due: z
      .boolean()
      .optional()
      .describe("A sleeping turn's time has come. Otherwise somebody wants it tried now"),
    acceptResources: z.boolean().optional().describe("The blocked turn's `resources` become the record"),
  }),

  "runner.attached": z.object({ epoch: z.int(), runnerId: z.string(), machine: z.string() }),
  "turn.blocked": z.object({ error: errorInfoSchema, resources, resourcesChanged }),
  "turn.started": z.object({
    attempt: z.int().describe("From 1"),
    operationId: z.string().describe("The same in every attempt"),
    harness: z.string(),
    context: z
      .enum(["fresh", "resumed", "briefed"])
      .describe("There was no history; the agent's own session went on; a new session was told the history"),
    cwd: z.string(),
    resources,
    steerable: z.boolean().optional().describe("The agent takes messages while it works"),
    notes: z
      .array(z.string())
      .optional()
      .describe("What a person should know, such as a workspace that moved"),
  }),

  "agent.text": z.object({ text: z.string(), images: z.array(imageSchema).optional() }),
  "agent.thought": z.object({ text: z.string() }),
  "agent.plan": z.object({
    entries: z.array(z.object({ text: z.string(), status: z.enum(["pending", "running", "completed"]) })),
  }),
  "agent.usage": usageReportSchema,
  "agent.other": z.object({ kind: z.string(), value: z.unknown().optional() }),
  "agent.host_refused": z.object({
    host: z.string().describe("`host:port`, which the sandbox does not allow. Once for each host and turn"),
    last: z.boolean().optional().describe("Further hosts are refused in this turn with no record"),
  }),
  "tool.called": z.object({
    toolCallId: z.string(),
    kind: z.enum(toolKinds),
    title: z.string(),
    ...toolDetails,
  }),
  "tool.updated": z.object({
    toolCallId: z.string(),
    kind: z.enum(toolKinds).optional(),
    title: z.string().optional(),
    ...toolDetails,
  }),

  "approval.requested": z.object({ ...approvalShape, toolCallId: z.string() }),
  "approval.decided": z.object({
    approvalId: z.string(),
    digest: z.string(),
    decision: decisionSchema,
    reason: z.string().optional(),
    automatic: z.boolean().optional().describe("By a rule or a flag; no person looked"),
  }),
  "approval.used": z.object({ approvalId: z.string(), digest: z.string(), toolCallId: z.string() }),
  "approval.withdrawn": z.object({ approvalId: z.string() }),

  "rule.added": rememberedRuleSchema.extend({ approvalId: z.string() }),
  "rule.removed": rememberedRuleSchema,

  "question.asked": z.object({ ...questionShape, toolCallId: z.string().optional() }),
  "question.answered": z.object({
    questionId: z.string(),
    values: answerValuesSchema.optional().describe("Absent if it was declined"),
  }),
  "question.withdrawn": z.object({ questionId: z.string() }),

  "budget.set": z.object({ budget: budgetSchema.optional().describe("Absent if it is removed") }),
  "budget.reached": budgetStatusSchema.extend({ waitId: z.string() }),
  "budget.released": z.object({ waitId: z.string() }),

  "harness.checkpoint": z.object({
    harness: z.string(),
    sessionId: z.string().describe("The agent's own"),
    coversSeq: z.int().describe("The session surely knows the turns that ended up to this seq"),
    fingerprint: z.string().describe("Of the command, the machine and the path"),
    commands: z
      .array(z.object({ name: z.string(), description: z.string().optional() }))
      .optional()
      .describe("The agent's own commands, without their slash, whenever they have changed"),
  }),
  "workspace.checkpoint": checkpointDataSchema,
  "workspace.landed": landingSchema,
  "workspace.saved": savedWorkspaceSchema.describe("Only read: checkpoints have taken its place"),

  "turn.parked": z.object({
    approvalId: z.string().describe("The id of what it waits for, which need not be an approval"),
  }),
  "turn.slept": z.object({
    wakeAt: z.string().describe("In UTC"),
    error: errorInfoSchema.describe("What the provider said"),
    untried: z.boolean().optional().describe("Another turn had met this limit on the same login"),
  }),
  "turn.switched": z.object({
    harness: z.string().describe("It takes the turn over. In a second such event, it takes it back"),
    profile: z.string().optional().describe("Its rules hold beside the turn's own"),
    model: z.string().optional(),
    error: errorInfoSchema.describe(
      "The limit that the first harness met, or why the second hands the turn back",
    ),
  }),
  "turn.interrupted": z.object({
    cause: z.enum(["crash", "shutdown"]).describe("Only crashes count towards the limit"),
  }),
  "turn.completed": z.object({
    stopReason: z.string(),
    steeredInto: z
      .string()
      .optional()
      .describe("The message was a steer, and this turn's agent has taken it"),
    resourcesChanged,
    waits,
  }),
  "turn.failed": z.object({
    error: errorInfoSchema,
    stopReason: z.string().optional(),
    resourcesChanged,
    discardSession: z.boolean().optional().describe("The agent's own session is not to be resumed"),
    waits,
  }),
  "turn.cancelled": z.object({ reason: z.string().optional(), waits }),
};

export type KnownEventType = keyof typeof eventDataSchemas;
export type EventData<Type extends KnownEventType> = z.infer<(typeof eventDataSchemas)[Type]>;

type Body<Type extends KnownEventType> = { [T in Type]: { type: T; data: EventData<T> } }[Type];

/** An event's type and data, before the engine gives it a place in a log. */
export type EventBody = Body<KnownEventType> | { type: `x.${string}` | `work.${string}`; data: unknown };

/** What a harness may report. */
export type AgentEvent = Body<Extract<KnownEventType, `agent.${string}` | `tool.${string}`>>;

export const envelopeSchema = z.looseObject({
  v: z.int().positive(),
  conversationId: z.string(),
  seq: z.int().positive().describe("Dense from 1"),
  at: z.string(),
  type: z.string(),
  turnId: z.string().optional(),
  actor: z.string(),
  data: z.unknown(),
  hash: z.string().regex(/^[0-9a-f]{64}$/),
});

/** An event in a log. A later release may add types and fields: pass over those you do not know. */
export type LogEvent = EventBody & {
  v: number;
  conversationId: string;
  seq: number;
  at: string;
  turnId?: string;
  actor: string;
  hash: string;
};

export type EventOf<Type extends KnownEventType> = Extract<LogEvent, { type: Type }>;

export const turnEndTypes = ["turn.completed", "turn.failed", "turn.cancelled"] as const;
export type TurnEnd = EventOf<(typeof turnEndTypes)[number]>;

export function isTurnEnd(event: LogEvent): event is TurnEnd {
  return event.type === "turn.completed" || event.type === "turn.failed" || event.type === "turn.cancelled";
}

/** If the event says that a steer was taken, the turn that took it. The steer has no work of its own. */
export const steeredInto = (event: LogEvent): string | undefined =>
  event.type === "turn.completed" ? event.data?.steeredInto : undefined;

/**
 * The event on a stored line, or undefined if the line holds none. This is {@link envelopeSchema}
 * by hand, since every read of a log goes through it.
 */
export function parseLine(line: string): LogEvent | undefined {
  try {
    const event = JSON.parse(line);
    const whole =
      Number.isInteger(event.v) &&
      Number.isInteger(event.seq) &&
      typeof event.conversationId === "string" &&
      typeof event.at === "string" &&
      typeof event.type === "string" &&
      typeof event.actor === "string" &&
      typeof event.hash === "string" &&
      event.hash.length === 64;
    return whole ? event : undefined;
  } catch {
    return undefined;
  }
}

import * as z from "zod";
import { limits } from "./limits.ts";

export const toolKinds = [
  "read",
  "edit",
  "delete",
  "move",
  "search",
  "execute",
  "think",
  "fetch",
  "other",
] as const;
export type ToolKind = (typeof toolKinds)[number];

/** Whether an action of this kind changes nothing. */
export const onlyReads = (kind: ToolKind | undefined): boolean =>
  kind === "read" || kind === "search" || kind === "think";

export const diffSchema = z.object({
  path: z.string(),
  oldText: z.string().nullable().describe("Null for a new file, or when the agent does not say"),
  newText: z.string(),
});
export type Diff = z.infer<typeof diffSchema>;

export const actionSchema = z.object({
  kind: z.enum(toolKinds),
  tool: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional().describe("For `execute`, it holds `command`"),
  cwd: z.string().optional(),
  diffs: z.array(diffSchema).optional(),
});

/** What will happen if an approval is allowed. The digest covers all of it, and nothing else. */
export type Action = z.infer<typeof actionSchema>;

/** The `tool` of an action that asks to carry out a plan. Its `input.plan` is the plan, in Markdown. */
export const PLAN_TOOL = "switch_mode";

/** The plan, if the action is to carry one out and holds nothing else. */
export function planOf({ kind, tool, input = {}, cwd, diffs }: Action): string | undefined {
  const isPlan = kind === "other" && tool === PLAN_TOOL && Object.keys(input).length === 1 && !cwd && !diffs;
  return isPlan && typeof input.plan === "string" ? input.plan : undefined;
}

export const decisionSchema = z.enum(["allow", "deny"]);
export type Decision = z.infer<typeof decisionSchema>;

export const rememberScopes = ["conversation", "project"] as const;
export type RememberScope = (typeof rememberScopes)[number];

/** An allow rule that was worked out from an action. */
export const proposedRuleSchema = z.object({ kind: z.enum(toolKinds), match: z.string() });
export type ProposedRule = z.infer<typeof proposedRuleSchema>;

/** A remembered rule holds only for turns like the one that it was made in. */
export const ruleConditionsShape = {
  profile: z.string().optional().describe("Only with this profile; if absent, only with none"),
  sandbox: z.boolean().optional().describe("Only in a sandbox; if absent, only outside one"),
  sender: z.string().optional().describe("Also for this sender, who may not approve"),
};

export const ruleOfferSchema = z.object({
  rules: z.array(proposedRuleSchema).describe("Empty if there is a refusal"),
  refusal: z.string().optional().describe("Why the action cannot be remembered"),
  project: z.string().optional().describe("The name of the turn's workspace"),
  ...ruleConditionsShape,
});
export type RuleOffer = z.infer<typeof ruleOfferSchema>;

export const approvalShape = {
  approvalId: z.string(),
  digest: z.string().describe("SHA-256 of the action's canonical JSON (RFC 8785)"),
  title: z.string().describe("One line, made from the action"),
  action: actionSchema,
  needsPerson: z.string().optional().describe("Why no automatic answer may allow it"),
  remember: ruleOfferSchema.optional().describe("The rules that a decision with `remember` would add"),
};

export const pendingApprovalSchema = z.object({
  conversationId: z.string(),
  turnId: z.string(),
  ...approvalShape,
  seq: z.int().describe("Of its `approval.requested`"),
  requestedAt: z.string(),
});
export type PendingApproval = z.infer<typeof pendingApprovalSchema>;

export const decideRequestSchema = z.strictObject({
  approvalId: z.string().min(1).max(limits.idChars),
  digest: z.string().min(1).max(limits.idChars),
  decision: decisionSchema,
  reason: z.string().max(limits.reasonChars).optional(),
  automatic: z.boolean().optional().describe("No person looked at this action"),
  remember: z.enum(rememberScopes).optional().describe("With an allow: also add the approval's rules"),
  controlEpoch: z.int().positive().optional(),
});
export type DecideRequest = z.input<typeof decideRequestSchema>;

export const decisionReceiptSchema = z.object({
  conversationId: z.string(),
  turnId: z.string(),
  approvalId: z.string(),
  decision: decisionSchema,
  duplicate: z.boolean(),
  rules: z
    .array(proposedRuleSchema.extend({ id: z.string() }))
    .optional()
    .describe("What `remember` added"),
});
export type DecisionReceipt = z.infer<typeof decisionReceiptSchema>;

export const ruleSchema = z.strictObject({
  kind: z.enum(toolKinds).optional().describe("The kind of action; any, if left out"),
  tool: z.string().min(1).max(1024).optional().describe("A pattern for the tool's name"),
  match: z
    .string()
    .min(1)
    .max(1024)
    .optional()
    .describe("A pattern for the command, path or URL; * is any text"),
  decision: z.enum(["allow", "deny", "ask"]),
  repeatable: z.boolean().optional().describe("Safe to allow again when an earlier outcome is unknown"),
});
export type Rule = z.infer<typeof ruleSchema>;

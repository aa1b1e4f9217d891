export * from "./acp-agent.ts";
export { commandOf, describeAction, isPathField, isUnknownAction, oneLine, pathsOf } from "./action.ts";
export {
  type Action,
  actionSchema,
  type DecideRequest,
  type Decision,
  type DecisionReceipt,
  type Diff,
  decideRequestSchema,
  decisionReceiptSchema,
  type PendingApproval,
  pendingApprovalSchema,
  type Rule,
  ruleSchema,
  type ToolKind,
  toolKinds,
} from "./approval.ts";
export * from "./backend.ts";
export * from "./client-setup.ts";
export {
  type CancelRequest,
  type Control,
  type ControlRequest,
  type Conversation,
  type ConversationPage,
  type ConversationStatus,
  type CreateRequest,
  cancelRequestSchema,
  controlRequestSchema,
  controlSchema,
  conversationPageSchema,
  conversationSchema,
  conversationStatuses,
  createRequestSchema,
  type ForkRequest,
  forkRequestSchema,
  type ListRequest,
  listRequestSchema,
  type UpdateRequest,
  updateRequestSchema,
} from "./conversation.ts";
export * from "./cursor.ts";
export * from "./descriptor.ts";
export * from "./engine.ts";
export * from "./errors.ts";
export * from "./events.ts";
export type * from "./harness.ts";
export * from "./http.ts";
export * from "./ids.ts";
export * from "./installation.ts";
export * from "./limits.ts";
export * from "./mcp.ts";
export {
  type Part,
  partSchema,
  type Receipt,
  receiptSchema,
  type SendRequest,
  sendRequestSchema,
  textOf,
  type Workspace,
} from "./message.ts";
export * from "./parse.ts";
export * from "./profile.ts";
export type { SavedWorkspace } from "./saved-workspace.ts";
export * from "./search.ts";
export * from "./store.ts";
export * from "./transcript.ts";
export * from "./webhooks.ts";

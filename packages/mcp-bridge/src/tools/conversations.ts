import { type Conversation, conversationStatuses } from "@threadkeep/contract";
import * as z from "zod";
import { shownToModel } from "../approvals.ts";
import { DEFAULT_BYTES, fitting, pieceOf } from "../result-size.ts";
import { objects, text, tool } from "../tool.ts";
import { latestTurn } from "../turn-watch.ts";

const ROOM = DEFAULT_BYTES - 400;
const conversationId = text;
const conversation = { id: text, status: text, title: text, lastSeq: z.int() };

/** An error may quote pages of an agent's output. */
function brief({ error, ...rest }: Conversation) {
  return {
    ...rest,
    ...(error && {
      error: { code: error.code, class: error.class, message: pieceOf(error.message, 0, 400).text },
    }),
  };
}

export const conversationTools = [
  tool({
    name: "create_conversation",
    description: "Create an empty conversation, to give it a title or labels. An id that exists returns it.",
    effect: "adds",
    input: {
      conversationId: text.optional(),
      title: text.optional(),
      labels: z.record(text, text).optional(),
    },
    output: conversation,
    run: async ({ conversationId: id, ...details }, { bridge }) =>
      brief(await bridge.backend.createConversation({ id, ...details })),
  }),
  tool({
    name: "list_conversations",
    description:
      "List conversations, the last changed first. Use it to find work that you delegated earlier.",
    effect: "reads",
    input: {
      status: z.enum(conversationStatuses).optional(),
      prefix: text.optional(),
      limit: z.int().optional(),
      after: text.optional().describe("The `next` of the page before"),
    },
    output: { next: text, conversations: objects },
    async run({ status, limit = 20, ...query }, { bridge: { backend } }) {
      for (let count = limit; ; ) {
        const page = await backend.listConversations({ ...query, status: status && [status], limit: count });
        const conversations = page.conversations.map(brief);
        const fit = fitting(conversations, ROOM).length;
        // Ask again with a smaller limit, since only the backend can give the cursor for a shorter page.
        if (fit === conversations.length || count === 1) return { next: page.next, conversations };
        count = Math.max(fit, 1);
      }
    },
  }),
  tool({
    name: "get_conversation",
    description: "Get one conversation's status, harness and latest turn, without waiting.",
    effect: "reads",
    input: { conversationId },
    output: conversation,
    run: async (input, { bridge }) => brief(await bridge.backend.getConversation(input.conversationId)),
  }),
  tool({
    name: "list_approvals",
    description: "List the actions that wait for a decision, oldest first, in one conversation or in all.",
    effect: "reads",
    input: { conversationId: text.optional() },
    output: { total: z.int(), approvals: objects },
    async run(input, { bridge }) {
      const approvals = await bridge.backend.listApprovals(input.conversationId);
      return { total: approvals.length, approvals: fitting(approvals.map(shownToModel), ROOM) };
    },
  }),
  tool({
    name: "cancel_turn",
    description: "Stop a turn and its agent. What it has already changed stays.",
    effect: "ends",
    input: {
      conversationId,
      turnId: text.optional().describe("Default: the latest"),
      reason: text.optional(),
    },
    output: { cancelled: z.array(text) },
    async run({ conversationId: id, turnId, reason }, { bridge: { backend } }) {
      return backend.cancel(id, { turnId: turnId ?? (await latestTurn(backend, id)), reason });
    },
  }),
  tool({
    name: "fork_conversation",
    description: "Copy a conversation's finished turns into a new one, to try another way or another agent.",
    effect: "adds",
    idempotent: true,
    input: {
      conversationId,
      newId: text,
      at: z.int().optional().describe("A seq to cut at"),
      harness: text.optional(),
      worktree: z.boolean().optional().describe("Give it a work tree of its own, with the files as of `at`"),
    },
    output: conversation,
    run: async ({ conversationId: id, newId, ...request }, { bridge }) =>
      brief(await bridge.backend.fork(id, { id: newId, ...request })),
  }),
  tool({
    name: "close_conversation",
    description: "Cancel what is unfinished, and refuse further messages for good. The log stays.",
    effect: "ends",
    idempotent: true,
    input: { conversationId },
    output: conversation,
    run: async (input, { bridge }) => brief(await bridge.backend.closeConversation(input.conversationId)),
  }),
  tool({
    name: "take_control",
    description:
      "Keep other clients from sending to a conversation for a time. Pass the `controlEpoch` that you get with each message. Rarely needed.",
    effect: "adds",
    input: {
      conversationId,
      action: z.enum(["acquire", "renew", "release"]).optional(),
      ttlMs: z.int().optional().describe("Default: 5 minutes"),
      controlEpoch: z.int().optional(),
    },
    output: { controlEpoch: z.int(), expiresAt: text },
    run(
      { conversationId: id, action = "acquire", ttlMs = 300_000, controlEpoch = 0 },
      { bridge: { backend } },
    ) {
      if (action === "acquire") return backend.control(id, { action, ttlMs });
      return backend.control(
        id,
        action === "renew" ? { action, ttlMs, controlEpoch } : { action, controlEpoch },
      );
    },
  }),
];

export const decideApproval = tool({
  name: "decide_approval",
  description:
    "Allow once, or deny, an action that a delegate asked for. Read the action first, and pass its digest.",
  effect: "ends",
  idempotent: true,
  meta: { "anthropic/requiresUserInteraction": true },
  input: {
    conversationId,
    approvalId: text,
    digest: text,
    decision: z.enum(["allow", "deny"]),
    reason: text.optional(),
    controlEpoch: z.int().optional(),
  },
  output: { turnId: text, decision: text, duplicate: z.boolean() },
  async run({ conversationId: id, ...decision }, { bridge }) {
    // The decision is marked as automatic, so a model cannot allow an action that may already have run.
    const receipt = await bridge.backend.decide(id, { ...decision, automatic: true });
    bridge.run?.(receipt.conversationId, receipt.turnId).catch((error) => bridge.onError?.(error));
    return receipt;
  },
});

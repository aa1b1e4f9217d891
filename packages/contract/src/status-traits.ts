import { type ConversationStatus, conversationStatuses } from "./conversation.ts";

/** What code may ask about a status, in place of listing statuses. */
export interface StatusTraits {
  /** A turn has not ended. */
  unfinished: boolean;
  /** A runner could take the turn, or take it over from one that died. */
  claimable: boolean;
  /** Nothing keeps the turn from running but that no runner has taken it. */
  needsRunner: boolean;
  /** `resume` has something to do: to run the turn, or to put its wait to a person. */
  resumable: boolean;
  /** It goes no further until a person acts. */
  needsPerson: boolean;
  /** It may have a `wakeAt`, at which it goes on by itself. */
  mayWake: boolean;
}

export const statusTraits = {
  idle: {
    unfinished: false,
    claimable: false,
    resumable: false,
    needsRunner: false,
    needsPerson: false,
    mayWake: false,
  },
  queued: {
    unfinished: true,
    claimable: true,
    resumable: true,
    needsRunner: true,
    needsPerson: false,
    mayWake: false,
  },
  blocked: {
    unfinished: true,
    claimable: true,
    resumable: true,
    needsRunner: false,
    needsPerson: true,
    mayWake: false,
  },
  running: {
    unfinished: true,
    claimable: true,
    resumable: false,
    needsRunner: false,
    needsPerson: false,
    mayWake: false,
  },
  waiting: {
    unfinished: true,
    claimable: false,
    resumable: true,
    needsRunner: false,
    needsPerson: true,
    mayWake: true,
  },
  sleeping: {
    unfinished: true,
    claimable: false,
    resumable: true,
    needsRunner: false,
    needsPerson: false,
    mayWake: true,
  },
  interrupted: {
    unfinished: true,
    claimable: true,
    resumable: true,
    needsRunner: true,
    needsPerson: false,
    mayWake: false,
  },
  closed: {
    unfinished: false,
    claimable: false,
    resumable: false,
    needsRunner: false,
    needsPerson: false,
    mayWake: false,
  },
} as const satisfies Record<ConversationStatus, StatusTraits>;

/** @example backend.listConversations({ status: statusesWith("unfinished") }) */
export function statusesWith(trait: keyof StatusTraits): ConversationStatus[] {
  return conversationStatuses.filter((status) => statusTraits[status][trait]);
}

// A key, an approval or a question must be known for ever. Only the latest are held whole. Of the others
// the state keeps a line each, `FINGERPRINT SEQ…`, which says where in the log to look.
import { cursorOf, type LogEvent, type Steering } from "@threadkeep/contract";
import type { Command } from "./commands.ts";
import { sha256 } from "./hashing.ts";
import type { State } from "./state.ts";
import { entriesOf, lookUp, sizeOf, withEntry } from "./table.ts";
import { settledApproval, settledQuestion } from "./waits/apply-waits.ts";

export const MOST_HELD = 128;
const TABLES = ["keys", "approvals", "questions"] as const;

/** An entry of one of the state's tables. */
export interface Reference {
  table: (typeof TABLES)[number];
  id: string;
}

export interface ArchivedEntry {
  seqs: number[];
  /** Kept in the archive, since it cannot be read back from the events. */
  steering?: Steering;
}

/** 36 bits. A collision does no harm, since `restore` checks the events themselves. */
const fingerprintOf = ({ table, id }: Reference) =>
  Buffer.from(sha256(`${table} ${id}`).slice(0, 10), "hex")
    .toString("base64url")
    .slice(0, 6);

/** The entry that a command will look up. */
export function referenceOf(command: Command | undefined): Reference | undefined {
  if (command?.type === "send" || command?.type === "adopt") return { table: "keys", id: command.key };
  if (command?.type === "decide" || command?.type === "remember")
    return { table: "approvals", id: command.approvalId };
  return command?.type === "answer" ? { table: "questions", id: command.questionId } : undefined;
}

/** Empties the tables into the archive, once they hold too much. */
export function compact(state: State): State {
  if (TABLES.reduce((sum, table) => sum + sizeOf<unknown>(state[table]), 0) <= MOST_HELD) return state;
  const lineOf = (reference: Reference, seqs: number[], steering?: Steering) =>
    `\n${fingerprintOf(reference)} ${seqs.map((seq) => seq.toString(36))}${steering ? ` ${JSON.stringify(steering)}` : ""}`;
  const lines = TABLES.flatMap((table) =>
    entriesOf<{ seq: number; requestSeq?: number; steering?: Steering; recalled?: true }>(state[table])
      .filter(([, { recalled }]) => !recalled)
      .map(([id, { seq, requestSeq, steering }]) =>
        lineOf({ table, id }, requestSeq ? [seq, requestSeq] : [seq], steering),
      ),
  );
  return {
    ...state,
    keys: {},
    approvals: {},
    questions: {},
    archive: [...(state.archive ?? []), lines.join("")],
  };
}

/** Where an entry that is not held may be, the latest first. */
export function locate(state: State, reference: Reference): ArchivedEntry[] {
  if (!state.archive || lookUp<unknown>(state[reference.table], reference.id)) return [];
  const start = `\n${fingerprintOf(reference)} `;
  const lines = state.archive.flatMap((part) => (part.includes(start) ? part.split(start).slice(1) : []));
  return lines.reverse().map((rest) => {
    const [, seqs = "", steering] = /^(\S+)(?: ([^\n]*))?/.exec(rest) ?? [];
    return {
      seqs: seqs.split(",").map((seq) => Number.parseInt(seq, 36)),
      steering: steering && JSON.parse(steering),
    };
  });
}

/** The state with the entry held again, or undefined if the events at a location are about another. */
export function restore(
  state: State,
  { table, id }: Reference,
  { steering }: ArchivedEntry,
  [event, request]: (LogEvent | undefined)[],
): State | undefined {
  const recalled = true as const;
  switch (event?.type) {
    case "message.admitted": {
      if (table !== "keys" || event.data.key !== id) return undefined;
      const {
        seq,
        turnId = "",
        data: { contentHash = "" },
      } = event;
      return {
        ...state,
        keys: withEntry(state.keys, id, {
          contentHash,
          turnId,
          seq,
          cursor: cursorOf(event),
          steering,
          recalled,
        }),
      };
    }
    case "approval.decided":
    case "approval.withdrawn": {
      if (table !== "approvals" || event.data.approvalId !== id || request?.type !== "approval.requested")
        return undefined;
      const approval = settledApproval(
        { ...request.data, turnId: request.turnId ?? "", seq: request.seq },
        event,
      );
      return { ...state, approvals: withEntry(state.approvals, id, { ...approval, recalled }) };
    }
    case "question.answered":
    case "question.withdrawn":
      if (table !== "questions" || event.data.questionId !== id) return undefined;
      return { ...state, questions: withEntry(state.questions, id, { ...settledQuestion(event), recalled }) };
    default:
      return undefined;
  }
}

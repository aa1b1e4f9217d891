import type { Part } from "@threadkeep/contract";
import type { ModelMessage } from "ai";
import {
  type Block,
  blocksOf,
  clippedMessageBlock,
  messageBlock,
  noteBlock,
  type Reader,
  UNREAD,
} from "./blocks.ts";
import { clip, sum } from "./clip.ts";
import type { TurnRecord } from "./history.ts";
import type { Frame } from "./marks.ts";

const LEFT_OUT = "Earlier parts of this conversation are left out, for length.";
const SUMMARY_TOKENS = 4000;
/** The most history that is read, as a multiple of the budget. Only other agents' turns can add that much. */
const MOST_READ = 2;

/** What a request leaves out that the last one held. */
export interface Cut {
  dropped: Block[];
  /** The messages that stay, and that say what the work is for. */
  pinned: Block[];
  earlierSummary?: string;
  budget: number;
}

export interface ModelContext {
  messages: ModelMessage[];
  tokens: number;
  frame: Frame;
  /** Present until a summary for this frame is in the log. */
  cut?: Cut;
  /** No event before this one was needed. */
  firstSeq: number;
}

interface LogRange {
  turns: TurnRecord[];
  /** It begins where the log begins. */
  whole: boolean;
  /** The conversation's first message, which holds the task. It is sent even if it is not in `turns`. */
  first?: TurnRecord["message"];
}

interface CurrentTurn {
  turnId: string;
  parts: Part[];
  /** Those that it has taken, by their own turn ids. */
  steers: ReadonlyMap<string, Part[]>;
}

export const summaryTokens = (budget: number) => Math.min(SUMMARY_TOKENS, Math.ceil(budget / 8));

/**
 * What to send the model next, or undefined if more of the log must be read to say.
 *
 * A request begins where the last one began for as long as that fits, which keeps a prompt cache
 * warm. Then it is cut to half the budget, so that the next cut is a long way off.
 */
export function contextOf(range: LogRange, current: CurrentTurn, settings: Reader): ModelContext | undefined {
  const { turns, first } = range;
  if (turns.at(-1)?.id !== current.turnId) return undefined;
  const last = turns.findLast(({ frame }) => frame)?.frame;
  const limit = last?.model === settings.model ? last.limit : undefined;
  const budget = Math.min(settings.budget, limit ?? Infinity);
  const all = turns.flatMap((turn) => blocksOf(turn, { ...settings, budget }));
  const blocks = all.slice(all.lastIndexOf(UNREAD) + 1).filter((block) => block !== UNREAD);
  // What lies before the first message was taken back, as by `/clear`, and need not be read.
  const whole = range.whole || (blocks.length === all.length && turns[0]?.id === first?.turnId);

  const cost = (block: Block) => (block.key === current.turnId ? 0 : block.tokens);
  const start = blocks.findIndex(({ key }) => key === last?.from);
  const wanted = blocks.slice(Math.max(0, start));
  const size = sum(wanted.map(cost));
  if (start < 0 && !whole && size <= MOST_READ * budget) return undefined;

  const summary = turns.findLast((turn) => turn.summary)?.summary;
  const message = messageBlock(current.turnId, 0, current.parts);
  const task =
    first?.turnId && first.turnId !== current.turnId
      ? [clippedMessageBlock(first.turnId, first.data.parts, budget / 4)]
      : [];
  const steers = [...current.steers].map(([key, parts]) =>
    clippedMessageBlock(key, parts, budget / 8 / current.steers.size),
  );
  const note = leftOutNote(summary, budget);
  const pinned = sum([...task, note, message, ...steers].map(({ tokens }) => tokens));

  const fits = (start < 0 ? message.tokens : pinned) + size <= budget;
  const kept = fits ? wanted : newest(wanted, budget / 2 - pinned, cost);
  const dropped = wanted.slice(0, wanted.length - kept.length);
  const trimmed = start >= 0 || dropped.length > 0 || !whole;
  const isGone = (block: Block) => !kept.some(({ key }) => key === block.key);
  const sent = [
    ...task.filter(isGone),
    ...(trimmed ? [note] : []),
    ...[message, ...steers].filter(isGone),
    ...kept,
  ];
  return {
    messages: sent.flatMap((block) => block.messages()),
    tokens: sum(sent.map(({ tokens }) => tokens)),
    frame: { model: settings.model, from: trimmed ? kept[0]?.key : undefined, limit },
    cut:
      dropped.length > 0
        ? { dropped, pinned: [...task, message], earlierSummary: summary, budget }
        : undefined,
    firstSeq: wanted.reduce((least, { seq }) => Math.min(least, seq), Infinity),
  };
}

function leftOutNote(summary: string | undefined, budget: number): Block {
  if (!summary) return noteBlock("", 0, LEFT_OUT);
  const text = clip(summary, summaryTokens(budget));
  return noteBlock("", 0, `${LEFT_OUT} These are your own notes on them, not the user's words:\n${text}`);
}

/** As many of the last blocks as there is room for, and one at least. */
function newest(blocks: Block[], room: number, cost: (block: Block) => number): Block[] {
  let used = 0;
  const tooMuch = blocks.findLastIndex((block) => {
    used += cost(block);
    return used > room;
  });
  return blocks.slice(Math.min(tooMuch + 1, blocks.length - 1));
}

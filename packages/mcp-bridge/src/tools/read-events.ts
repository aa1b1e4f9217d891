import { cursorOf, type LogEvent, ThreadkeepError } from "@threadkeep/contract";
import * as z from "zod";
import { bytesAllowed, fitting, maxBytes, pieceOf, sizeOf } from "../result-size.ts";
import { objects, text, tool } from "../tool.ts";

/** Room for the cursor and the field names. */
const FRAME_BYTES = 160;
const PREVIEW_BYTES = 500;

export const readEvents = tool({
  name: "read_events",
  description:
    "Read a page of a conversation's log, oldest first. While `more`, pass `cursor` as `after`. An event too large for a page comes `cut`: read its data in pieces with `seq` and `offset`.",
  effect: "reads",
  input: {
    conversationId: text,
    after: text.optional().describe("A cursor or a seq"),
    last: z.int().optional().describe("Start this many from the end"),
    limit: z.int().optional().describe("500 at most"),
    type: text.optional().describe("Like agent.text or tool.*"),
    seq: z.int().positive().optional(),
    offset: z.int().nonnegative().optional(),
    maxBytes,
  },
  output: { cursor: text, more: z.boolean(), events: objects, piece: text, nextOffset: z.int() },
  async run({ conversationId, seq, offset = 0, maxBytes, ...query }, { bridge: { backend } }) {
    const room = bytesAllowed(maxBytes) - FRAME_BYTES;
    if (seq !== undefined) {
      const { events, cursor, more } = await backend.getEvents(conversationId, { after: seq - 1, limit: 1 });
      if (!events[0]) throw new ThreadkeepError("not_found", `There is no event ${seq} yet.`);
      const { text: piece, nextOffset } = pieceOf(JSON.stringify(events[0].data), offset, room);
      return { cursor, more, events: [], nextOffset, piece };
    }
    const page = await backend.getEvents(conversationId, query);
    const events = fitting(
      page.events.map((event) => (sizeOf(event) < room ? event : cut(event))),
      room,
    );
    const last = events.at(-1);
    const whole = !last || events.length === page.events.length;
    return { cursor: whole ? page.cursor : cursorOf(last), more: page.more || !whole, events };
  },
});

function cut({ v, conversationId, seq, at, type, turnId, hash, data }: LogEvent) {
  const json = JSON.stringify(data);
  const preview = pieceOf(json, 0, PREVIEW_BYTES).text;
  return {
    v,
    conversationId,
    seq,
    at,
    type: type.slice(0, 128),
    turnId,
    hash,
    cut: { chars: json.length, preview },
  };
}

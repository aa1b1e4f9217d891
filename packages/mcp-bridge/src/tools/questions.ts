import type { AnswerValues, PendingQuestion } from "@threadkeep/contract";
import * as z from "zod";
import { DEFAULT_BYTES, fitting, pieceOf, sizeOf } from "../result-size.ts";
import { objects, text, tool } from "../tool.ts";

/** A question as shown to a model. A form that is too large is left out: `read_events` can fetch it by its `seq`. */
export function questionForModel(
  { askedAt: _, schema, message, ...question }: PendingQuestion,
  bytes: number,
) {
  const shown = { ...question, message: pieceOf(message, 0, bytes / 2).text };
  return sizeOf(schema) <= bytes / 2 ? { ...shown, schema } : shown;
}

export const questionTools = [
  tool({
    name: "list_questions",
    description: "List the agents' questions that wait for an answer, in one conversation or in all.",
    effect: "reads",
    input: { conversationId: text.optional() },
    output: { total: z.int(), questions: objects },
    async run(input, { bridge }) {
      const questions = await bridge.backend.listQuestions(input.conversationId);
      const room = DEFAULT_BYTES * 0.9;
      return {
        total: questions.length,
        questions: fitting(
          questions.map((it) => questionForModel(it, room / 2)),
          room,
        ),
      };
    },
  }),
  tool({
    name: "answer_question",
    description:
      "Answer an agent's question with `values` that fit its schema, or `decline`. Then call wait_for_turn.",
    effect: "adds",
    idempotent: true,
    input: {
      conversationId: text,
      questionId: text,
      values: z.looseObject({}).optional(),
      decline: z.boolean().optional(),
    },
    output: { turnId: text, duplicate: z.boolean() },
    run: ({ conversationId, questionId, values, decline }, { bridge }) =>
      bridge.backend.answer(conversationId, {
        questionId,
        values: values as AnswerValues | undefined,
        decline: decline || undefined,
      }),
  }),
];

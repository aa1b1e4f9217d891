import type { PendingQuestion } from "@threadkeep/contract";
import { type Field, fieldsOf } from "@threadkeep/internal/question/form";
import { visible, visibleLine } from "../../app/text/visible.ts";
import type { Context } from "../context.ts";
import type { Style } from "../terminal/style.ts";
import { commandLine } from "./command-line.ts";
import { boxWidth, wrapWords } from "./wrap-words.ts";

/** A question with its whole form. Every line starts with a bar, so an agent's text cannot pass for ours. */
export function formatQuestion(
  { conversationId, turnId, message, schema }: PendingQuestion,
  style: Style,
): string {
  const heading = `${style.bold("The agent asks")} ${style.dim(visibleLine(`${conversationId} ${turnId}`))}`;
  const lines = [
    ...visible(message).split("\n"),
    ...fieldsOf(schema).flatMap((field) => fieldLines(field, style)),
  ];
  const body = lines
    .flatMap((line) => wrapWords(line, boxWidth()))
    .map((line) => `${style.cyan("│")} ${line}\n`);
  return `${style.cyan("╭")} ${heading}\n${body.join("")}${style.cyan("╰")}\n`;
}

function fieldLines(
  { name, title, description, type, required, choices = [] }: Field,
  style: Style,
): string[] {
  const kind = {
    string: [],
    number: "a number",
    integer: "a whole number",
    boolean: "yes or no",
    array: "any of these",
  };
  const notes = [kind[type], required ? "required" : []].flat().join(", ");
  const words = visibleLine([title, description].filter(Boolean).join(": "));
  return [
    [style.cyan(visibleLine(name)), words, notes && style.dim(`(${notes})`)].filter(Boolean).join("  "),
    ...choices.map(({ value, title, description }, at) => {
      const more = [title === value ? undefined : title, description].filter(Boolean).join(": ");
      return `  ${at + 1}. ${visibleLine(value)}${more && `  ${style.dim(visibleLine(more))}`}`;
    }),
  ];
}

/** The commands that answer a question. Only the one that shows the form need not name it. */
export function answerHint(context: Context, { conversationId, questionId }: PendingQuestion): string {
  const line = (...flags: string[]) => commandLine(context, "answer", conversationId, ...flags);
  const named = ["--question", questionId];
  const answer = context.terminal.interactive ? line() : line(...named, "--set", "FIELD=VALUE");
  return `  Answer:  ${answer}\n  Decline: ${line(...named, "--decline")}`;
}

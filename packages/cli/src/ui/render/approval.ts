import { type Action, type Diff, type PendingApproval, planOf } from "@threadkeep/contract";
import { isUnknownAction } from "@threadkeep/internal/approval/action";
import { inputParts } from "@threadkeep/internal/approval/action-parts";
import { changedLines } from "@threadkeep/internal/text/changed-lines";
import { exact, exactLine, visibleLine } from "../../app/text/visible.ts";
import type { Context } from "../context.ts";
import type { Style } from "../terminal/style.ts";
import { commandLine } from "./command-line.ts";
import { planLines } from "./plan.ts";
import { boxWidth } from "./wrap-words.ts";

/** The whole of an action, drawn from what its digest covers. Every line starts with a bar, so an agent's text cannot pass for ours. */
export function formatApproval(
  { action, needsPerson, conversationId, turnId }: PendingApproval,
  style: Style,
): string {
  const tool = action.tool === undefined ? action.kind : `${action.kind} (${action.tool})`;
  const what = planOf(action) === undefined ? tool : "a plan";
  const heading = `${style.bold(`Approval needed: ${exactLine(what)}`)} ${style.dim(visibleLine(`${conversationId} ${turnId}`))}`;
  const warning =
    needsPerson === undefined
      ? []
      : [style.yellow(`Only a person may allow this. ${visibleLine(needsPerson)}`)];
  const body = [...actionLines(action, style), ...warning].map((line) => `${style.yellow("│")} ${line}\n`);
  return `${style.yellow("╭")} ${heading}\n${body.join("")}${style.yellow("╰")}\n`;
}

function actionLines(action: Action, style: Style): string[] {
  const plan = planOf(action);
  if (plan !== undefined) return planLines(plan, style, boxWidth());
  const { cwd, diffs = [] } = action;
  const { command, warning, fields } = inputParts(action);
  return [
    ...(isUnknownAction(action) ? [style.red("The agent did not say what it will do.")] : []),
    ...(command === undefined ? [] : labelled("$", command, style).map(style.bold)),
    ...(cwd === undefined || cwd === "." ? [] : labelled("in", cwd, style)),
    ...fields.flatMap(({ name, text }) => labelled(`${exactLine(name)}:`, text, style)),
    ...(warning === undefined ? [] : [style.yellow(warning)]),
    ...diffs.flatMap((diff) => diffLines(diff, style)),
  ];
}

function labelled(label: string, text: string, style: Style): string[] {
  return exact(text)
    .split("\n")
    .map((line, at) => (at === 0 ? `${style.cyan(label)} ${line}` : `  ${line}`));
}

/** The commands that decide an approval. Away from a terminal they must name it. */
export function decisionHint(
  context: Context,
  { conversationId, approvalId, digest }: PendingApproval,
): string {
  const naming = context.terminal.interactive ? [] : ["--approval", approvalId, "--digest", digest];
  const line = (verb: string) => commandLine(context, verb, conversationId, ...naming);
  return `  Allow: ${line("approve")}\n  Deny:  ${line("deny")}`;
}

/** One file's change, with no changed line left out. */
export function diffLines(diff: Diff, style: Style): string[] {
  const { path, oldText } = diff;
  const paint = (line: string) => {
    const text = exact(line);
    return line.startsWith("+")
      ? style.green(text)
      : line.startsWith("-")
        ? style.red(text)
        : style.dim(text);
  };
  const body = changedLines(diff).map(paint);
  const note = oldText === null ? " (its whole content)" : body.length === 0 ? " (no change)" : "";
  return [style.bold(exactLine(path)) + style.dim(note), ...body];
}

import { describeLeftOutReason, type LandResult } from "@threadkeep/contract";
import type { Step } from "./drive.ts";
import type { StepResult } from "./step-result.ts";

/** GitHub drops a step's summary of more than 1 MiB. These add up to less, once escaped. */
const BYTES = {
  action: 400_000,
  diff: 250_000,
  transcript: 300_000,
  problem: 20_000,
  landing: 20_000,
  name: 1000,
};

/** Human-readable output, cut to fit the summary. */
export interface Views
  extends Partial<Record<"action" | "question" | "diff" | "transcript" | "landing", string>> {
  /** The remote that the reader's clone needs, if that is not origin. */
  remote?: string;
  /** The command with which the reader gets a whole view. */
  commandFor?(verb: string): string;
}

/** Without `mayShow`, the page is public and the conversation is not. */
export async function readViews(
  { command, conversation: id, inputs }: Step,
  { pending, question, landing }: StepResult,
  mayShow: boolean,
): Promise<Views> {
  async function view(verb: string, bytes: number, keep: "start" | "end"): Promise<string> {
    let text = "";
    const { code, stderrTail } = await command.call(verb, id, {
      onLine(line) {
        if (keep === "end" || text.length <= bytes) text += `${line}\n`;
        if (keep === "end" && text.length > 3 * bytes) text = text.slice(-2 * bytes);
      },
    });
    return code === 0 ? text : stderrTail;
  }
  const always = {
    remote: inputs.remote === "origin" ? undefined : inputs.remote,
    commandFor: (verb: string) => command.forReader(verb, id),
    landing: landing && describeLanding(landing, mayShow),
  };
  if (!mayShow) {
    const action = `This page is public. Before you decide, read the action: ${always.commandFor("approvals")}`;
    const asked = `This page is public. Read the question: ${always.commandFor("questions")}`;
    return { ...always, action: pending && action, question: question && asked };
  }
  return {
    ...always,
    action: pending && (await view("approvals", BYTES.action, "start")),
    question: question && (await view("questions", BYTES.action, "start")),
    diff: (pending ?? question) && (await view("diff", BYTES.diff, "start")),
    transcript: await view("show", BYTES.transcript, "end"),
  };
}

function describeLanding({ commit, branch, leftOut, unnamed }: LandResult, mayShow: boolean): string {
  const count = leftOut.length + unnamed;
  return [
    commit ? `The work is on ${branch}, in ${commit}.` : "There is no work to land.",
    ...(count > 0 ? [`Changed too, and not committed: ${count}`] : []),
    ...(mayShow ? leftOut.map(({ path, reason }) => `  ${path}: ${describeLeftOutReason(reason)}`) : []),
  ].join("\n");
}

/** The step's summary, in Markdown. */
export function renderSummary({ status, conversation, pending, problem }: StepResult, views: Views): string {
  const command = (verb: string) => `\`${views.commandFor?.(verb)}\``;
  const sections = [
    `## Threadkeep: ${status}`,
    conversation && `Conversation \`${conversation}\``,
    views.remote && `The commands on this page need a clone that has the job's remote \`${views.remote}\`.`,
    problem && block(problem, BYTES.problem, "start", "The job's log has the rest."),
    views.landing && "### Commit",
    views.landing &&
      block(views.landing, BYTES.landing, "start", `For the other files: ${command("checkpoints")}.`),
    pending && "### Waiting for a decision",
    pending && block(`Approval ${pending.approvalId}\nDigest   ${pending.digest}`, BYTES.name, "start", ""),
    views.action &&
      block(
        views.action,
        BYTES.action,
        "start",
        `Before you decide, read all of it: ${command("approvals")}.`,
      ),
    views.question && "### Waiting for an answer",
    views.question && block(views.question, BYTES.action, "start", `For all of it: ${command("questions")}.`),
    views.diff && "### Work so far",
    views.diff && block(views.diff, BYTES.diff, "start", `For all of it: ${command("diff")}.`),
    views.transcript && "### Transcript",
    views.transcript &&
      block(views.transcript, BYTES.transcript, "end", `For its start: ${command("show")}.`),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

/** Markdown reads nothing inside `<pre>`, and escaped text cannot end it. Unlike a fence, it can be cut anywhere. */
function block(text: string, bytes: number, keep: "start" | "end", whereElse: string): string {
  const escaped = Buffer.from(text.trimEnd().replaceAll("&", "&amp;").replaceAll("<", "&lt;"));
  if (escaped.length <= bytes) return `<pre>\n${escaped}\n</pre>`;
  const kept = keep === "start" ? escaped.subarray(0, bytes) : escaped.subarray(-bytes);
  return `**This is cut.** ${whereElse}\n\n<pre>\n${kept}\n</pre>`;
}

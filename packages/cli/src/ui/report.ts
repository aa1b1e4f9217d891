import { type ErrorInfo, isThreadkeepError, toErrorInfo } from "@threadkeep/contract";
import { visible, visibleLine } from "../app/text/visible.ts";
import type { Context } from "./context.ts";
import { exitCodeOf } from "./exit-codes.ts";
import { withLocation } from "./render/command-line.ts";
import { type Cell, formatTable } from "./render/table.ts";

type Reporter = Pick<Context, "json" | "terminal" | "env" | "overrides">;

/** A command's result: the value with `--json`, else the sentence. */
export function printResult({ json, terminal }: Reporter, value: unknown, sentence: string): Promise<void> {
  return json ? terminal.json([value]) : terminal.out.write(`${visibleLine(sentence)}\n`);
}

export async function printError(context: Reporter, error: ErrorInfo): Promise<void> {
  const { json, terminal, overrides } = context;
  terminal.progress(undefined);
  if (json && !terminal.out.closed.aborted) {
    return terminal.json([{ error: { ...error, hint: error.hint ?? "" } }]);
  }
  const { red, bold, dim } = terminal.err.style;
  await terminal.err.write(
    `${red(bold("error"))} ${visible(error.message)} ${dim(`(${visibleLine(error.code)})`)}\n`,
  );
  if (error.hint) await terminal.err.write(`${visible(withLocation(error.hint, overrides))}\n`);
}

/** Prints what was thrown, and returns the exit code for it. */
export async function reportFailure(context: Reporter, thrown: unknown): Promise<number> {
  const error = toErrorInfo(thrown);
  if (!isThreadkeepError(thrown)) error.hint = "Set THREADKEEP_DEBUG=1 to see where this happened.";
  await printError(context, error);
  if (context.env.THREADKEEP_DEBUG) console.error(thrown);
  return exitCodeOf(error.class);
}

/** Does a job for each id; one that fails stops no other. Returns the highest exit code. */
export async function forEachId(
  context: Reporter,
  ids: string[],
  job: (id: string, position: string) => Promise<void>,
): Promise<number> {
  let code = 0;
  for (const [index, id] of ids.entries()) {
    try {
      await job(id, ids.length > 1 ? ` (${index + 1} of ${ids.length})` : "");
    } catch (error) {
      code = Math.max(code, await reportFailure(context, error));
    }
  }
  return code;
}

/** A hint that `--json` leaves out, such as the next step. */
export async function hintUnlessJson({ json, terminal }: Reporter, text: string): Promise<void> {
  if (!json) await terminal.hint(text);
}

/** A list: its values with `--json`, else a table, or the hint `ifEmpty` if there is one and no rows. */
export function printList(
  { json, terminal }: Reporter,
  values: readonly unknown[],
  { headings, rows, ifEmpty }: { headings: string[]; rows: Cell[][]; ifEmpty?: string },
): Promise<void> {
  if (json) return terminal.json(values);
  if (ifEmpty && rows.length === 0) return terminal.hint(ifEmpty);
  return terminal.out.write(formatTable([headings.map((name) => [name, terminal.out.style.bold]), ...rows]));
}

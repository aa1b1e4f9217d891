import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { ThreadkeepError } from "@threadkeep/contract";
import * as z from "zod";
import { makeDirectoryDurably, syncDirectory, writeDurably } from "../fs/durable-write.ts";
import { waitForLock } from "../fs/file-lock.ts";
import { storageFailure } from "../fs/system-error.ts";
import { createDraft, type Draft } from "./draft.ts";
import { inverseOf, JOURNAL_LIMITS, type Step, statIfAny, stepSchema, takeStep, tempOf } from "./steps.ts";

const LOCK_TIMEOUT_MS = 60_000;

const journalSchema = z.object({ v: z.literal(1), steps: z.array(stepSchema).max(JOURNAL_LIMITS.steps) });

export interface PlannedChange<Result> {
  /** Undoes what an interrupted operation had done. */
  undo: Step[];
  /** Files that it had written, and that someone has edited since. They stay. */
  kept: string[];
  steps: Step[];
  result: Result;
}

const journalIn = (home: string) => join(home, "journal.json");

/** What `transact` would do. It writes nothing. */
export function plan<Result>(home: string, build: (draft: Draft) => Result): PlannedChange<Result> {
  const planner = createDraft();
  const kept = planUndoing(readJournal(home) ?? [], planner);
  const undo = planner.takeSteps();
  const result = build(planner.draft);
  const steps = planner.takeSteps();
  if (steps.length > JOURNAL_LIMITS.steps || JSON.stringify(steps).length > JOURNAL_LIMITS.totalBytes) {
    throw new ThreadkeepError(
      "too_large",
      `The change is past the journal's limit of ${JOURNAL_LIMITS.steps} steps or ${JOURNAL_LIMITS.totalBytes / 2 ** 20} MiB.`,
      {
        hint: "Do it in parts.",
      },
    );
  }
  return { undo, kept, steps, result };
}

/**
 * Does all of a change or none of it. The steps are on disk, in `home`, before the first is taken;
 * if the process dies, the next transaction undoes those that were. With nothing to do, it writes nothing.
 */
export async function transact<Result>(
  home: string,
  build: (draft: Draft) => Result,
): Promise<PlannedChange<Result>> {
  try {
    if (!statIfAny(journalIn(home))) {
      const unlocked = plan(home, build);
      if (unlocked.steps.length === 0 && !statIfAny(journalIn(home))) return unlocked;
    }
    await makeDirectoryDurably(home);
    const lock = await waitForLock(join(home, "journal.lock"), { timeoutMs: LOCK_TIMEOUT_MS });
    try {
      const planned = plan(home, build);
      await undo(home, planned.undo);
      await commit(home, planned.steps);
      return planned;
    } finally {
      lock.release();
    }
  } catch (error) {
    throw storageFailure(error, "make the change");
  }
}

async function commit(home: string, steps: Step[]): Promise<void> {
  if (steps.length === 0) return;
  await writeDurably(journalIn(home), JSON.stringify({ v: 1, steps }), { temp: tempOf(journalIn(home)) });
  try {
    for (const step of steps) await takeStep(step);
  } catch (error) {
    // If undoing fails too, the journal stays for the next run.
    await undo(home, plan(home, () => {}).undo).catch(() => {});
    throw error;
  }
  await forget(home);
}

async function undo(home: string, steps: Step[]): Promise<void> {
  if (!statIfAny(journalIn(home))) return;
  for (const step of steps) await takeStep(step);
  await forget(home);
}

async function forget(home: string): Promise<void> {
  rmSync(journalIn(home));
  await syncDirectory(home);
}

/** A step is undone only if what it wrote is still there, so this may itself be interrupted and repeated. */
function planUndoing(steps: Step[], { draft, add }: ReturnType<typeof createDraft>): string[] {
  const kept = new Set<string>();
  for (const step of steps.toReversed()) {
    // Its directory was never made, or someone has deleted it since.
    if (!draft.isDirectory(dirname(step.path))) continue;
    if (step.kind === "directory") {
      if (step.change === "make") draft.removeDirectory(step.path);
      else if (!draft.isDirectory(step.path)) add(inverseOf(step));
      continue;
    }
    try {
      draft.delete(tempOf(step.path));
      const now = draft.read(step.path)?.toString("base64");
      if (now === step.after?.base64) add(inverseOf(step));
      if (now === step.after?.base64 || now === step.before?.base64) kept.delete(step.path);
      else kept.add(step.path);
    } catch {
      // Someone has put something else there.
      kept.add(step.path);
    }
  }
  return [...kept];
}

function readJournal(home: string): Step[] | undefined {
  const path = journalIn(home);
  const stats = statIfAny(path);
  try {
    if (stats && stats.size > JOURNAL_LIMITS.totalBytes + 1024) throw new Error("it is too large");
    return stats && journalSchema.parse(JSON.parse(readFileSync(path, "utf8"))).steps;
  } catch (cause) {
    throw new ThreadkeepError("corrupt", `${path}, the record of an interrupted change, cannot be read.`, {
      hint: "It holds each file as it was, in Base64. If all looks well, delete it.",
      cause,
    });
  }
}

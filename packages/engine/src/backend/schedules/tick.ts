// A due time takes three writes: a claim in the schedule's record, the message, and the outcome. The claim is a
// compare-and-set, so all processes agree on what is to be sent. The message's conversation and key follow from
// the claim, so whoever finds one can finish it, and the log admits it once.

import {
  type BackendOptions,
  type Clock,
  hasCode,
  isThreadkeepError,
  SCHEDULE_RECORDS,
  type ScheduleRun,
  type Store,
  type StoredRecord,
  ThreadkeepError,
  toErrorInfo,
} from "@threadkeep/contract";
import { digestOf } from "../../core/hashing.ts";
import { invariant } from "../../core/invariant.ts";
import { findTurn } from "../../core/state.ts";
import { lookUp } from "../../core/table.ts";
import type { Logs } from "../../log/logs.ts";
import { readEvent } from "../../log/scan.ts";
import { toSendCommand } from "../admission.ts";
import { releaseAll } from "../budgets.ts";
import { findLapse } from "./author.ts";
import { dueTimesOf } from "./due-times.ts";
import { parseSchedule, type StoredSchedule, writeSchedule } from "./records.ts";

interface Ticker extends Pick<BackendOptions, "profiles" | "requireSandbox"> {
  store: Store;
  logs: Logs;
  clock: Clock;
}

const iso = (time: number) => new Date(time).toISOString();

/** Sends what is due. A schedule that fails stops no other. */
export async function tickSchedules(ticker: Ticker): Promise<ScheduleRun[]> {
  const runs: ScheduleRun[] = [];
  for (const record of await ticker.store.records.list(SCHEDULE_RECORDS)) {
    try {
      await advance(ticker, record, (run) => runs.push(run));
    } catch (error) {
      const stored = parseSchedule(record);
      const dueAt = stored?.sending ?? stored?.nextAt ?? iso(ticker.clock.now());
      runs.push({ outcome: "failed", schedule: record.key, dueAt, error: toErrorInfo(error) });
    }
  }
  return runs;
}

/** Takes steps until nothing is due. Only the process that records an outcome reports it. */
async function advance(ticker: Ticker, first: StoredRecord, report: (run: ScheduleRun) => void) {
  const { store, clock } = ticker;
  const now = clock.now();
  let record: StoredRecord | undefined = first;
  for (; record; record = await store.records.get(SCHEDULE_RECORDS, first.key)) {
    const schedule = parseSchedule(record);
    if (!schedule) throw unreadable(record.key);
    const { sending, nextAt } = schedule;
    let next: StoredSchedule;
    if (sending) next = await finishClaim(ticker, schedule, sending);
    else if (nextAt && Date.parse(nextAt) <= now)
      next = await claim(ticker, schedule, Date.parse(nextAt), now);
    else return;
    if ((await writeSchedule(store, next, record.version)) && !next.sending && next.last) report(next.last);
  }
}

/** Of the times that have passed, only the last is claimed. */
async function claim({ logs }: Ticker, schedule: StoredSchedule, nextAt: number, now: number) {
  const times = await dueTimesOf(schedule);
  const dueAt = iso(Math.max(nextAt, times.upTo(now) ?? nextAt));
  const moved = { ...schedule, nextAt: await nextAfter(schedule, now) };
  const unfinished = await findUnfinished(logs, schedule);
  if (!unfinished) return { ...moved, sending: dueAt };
  return { ...moved, last: { outcome: "skipped" as const, schedule: schedule.name, dueAt, ...unfinished } };
}

async function nextAfter(schedule: StoredSchedule, time: number): Promise<string | undefined> {
  const next = (await dueTimesOf(schedule)).after(time);
  return next === undefined ? undefined : iso(next);
}

async function findUnfinished(logs: Logs, { lastSent }: StoredSchedule) {
  const state =
    lastSent && (await logs.open(lastSent.conversationId).current({ table: "keys", id: lastSent.key }));
  const admission = state && lookUp(state.keys, lastSent.key);
  const turn = admission && findTurn(state, admission);
  return turn && { conversationId: state.id, turnId: turn.id };
}

async function finishClaim(ticker: Ticker, claimed: StoredSchedule, dueAt: string): Promise<StoredSchedule> {
  const schedule = { ...claimed, sending: undefined };
  const occurrence = { schedule: schedule.name, dueAt };
  const place = placeOf(schedule, dueAt);
  const { conversationId } = place;
  try {
    const { turnId, admittedAt } = await send(ticker, schedule, place);
    // If downtime delayed this send past later due times, skip those, so that the schedule catches up with
    // one run.
    const isLate = schedule.nextAt !== undefined && Date.parse(schedule.nextAt) <= admittedAt;
    return {
      ...schedule,
      nextAt: isLate ? await nextAfter(schedule, admittedAt) : schedule.nextAt,
      last: { outcome: "sent", ...occurrence, conversationId, turnId },
      lastSent: place,
    };
  } catch (error) {
    // After any other error the message may be in the log, so the claim stays.
    if (!isRefusal(error)) throw error;
    return {
      ...schedule,
      nextAt:
        hasCode(error, "unauthorized") && (await hasLapsed(ticker, schedule)) ? undefined : schedule.nextAt,
      last: { outcome: "failed", ...occurrence, error: toErrorInfo(error) },
    };
  }
}

const hasLapsed = ({ store, clock }: Ticker, { author }: StoredSchedule) =>
  findLapse(store, author, clock.now());

const isRefusal = (error: unknown) =>
  (isThreadkeepError(error) && error.class === "request") || hasCode(error, "forbidden", "unauthorized");

function placeOf({ name, nonce, conversationId }: StoredSchedule, dueAt: string) {
  const stamp = dueAt.slice(0, 16).replace(/[-:]/g, "").replace("T", "-");
  const id = `${name}-${stamp}-${digestOf([nonce, dueAt]).slice(0, 8)}`;
  return { conversationId: conversationId ?? id, key: `schedule:${id}` };
}

async function send(
  ticker: Ticker,
  schedule: StoredSchedule,
  { conversationId, key }: ReturnType<typeof placeOf>,
): Promise<{ turnId: string; admittedAt: number }> {
  const { store, logs, clock } = ticker;
  const { message, author, defaults, lastSent } = schedule;
  const log = logs.open(conversationId);
  let state = await log.current({ table: "keys", id: key });
  if (!state || !lookUp(state.keys, key)) {
    const lapse = await hasLapsed(ticker, schedule);
    if (lapse) throw lapse;
    const request = {
      ...message,
      key,
      // A run starts from the files as they are, and not from the commit of the day it was scheduled.
      workspace: message.workspace && { ...message.workspace, baseCommit: undefined },
      // A conversation gets the budget once. After that it is a person's to change.
      budget: state && lastSent ? undefined : message.budget,
    };
    const sandbox = author.limits.sandbox || (ticker.requireSandbox && author.limits.cannotApprove);
    const command = {
      ...toSendCommand(request, clock.randomId, { ...defaults.profiles, ...ticker.profiles }),
      limits: { ...author.limits, sandbox },
      fallback: { harness: defaults.harness },
    };
    const wasThere = state !== undefined;
    ({ state } = await log.submit(command, author.actor));
    if (wasThere && command.budget)
      await releaseAll(
        ticker,
        { kind: "conversation", id: state.id },
        { now: clock.now(), actor: author.actor },
      );
  }
  const { turnId, seq } = invariant(lookUp(state.keys, key), "an admitted key is in the state");
  const admitted = await readEvent(store, conversationId, seq);
  return { turnId, admittedAt: admitted ? Date.parse(admitted.at) : clock.now() };
}

function unreadable(name: string): ThreadkeepError {
  return new ThreadkeepError("corrupt", `The schedule "${name}" is damaged, or is from a later release.`, {
    hint: `Upgrade, or remove it: threadkeep schedule rm ${name}`,
  });
}

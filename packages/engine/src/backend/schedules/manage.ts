import {
  type BackendOptions,
  type Clock,
  limits,
  SCHEDULE_RECORDS,
  type Schedule,
  type ScheduleRequest,
  type SenderLimits,
  type Store,
  ThreadkeepError,
  toErrorInfo,
} from "@threadkeep/contract";
import type { SendCommand } from "../../core/commands.ts";
import { decide } from "../../core/decide.ts";
import { digestOf } from "../../core/hashing.ts";
import { resolveSettings } from "../../core/turn-settings.ts";
import type { Logs } from "../../log/logs.ts";
import { refuseIfTooLarge, toSendCommand } from "../admission.ts";
import { describeAuthor, findLapse } from "./author.ts";
import { dueTimesOf, invalidCron } from "./due-times.ts";
import { parseSchedule, type StoredSchedule, writeSchedule } from "./records.ts";

interface Sender {
  store: Store;
  logs: Logs;
  clock: Clock;
  actor: string;
  senderLimits?: SenderLimits;
  profiles: BackendOptions["profiles"];
  findFallback(): Promise<SendCommand["fallback"]>;
}

export async function addSchedule(sender: Sender, request: ScheduleRequest): Promise<Schedule> {
  const { store, clock } = sender;
  const { name, cron, timeZone = "UTC" } = request;
  refuseIfTooLarge(request.message, "A schedule's message", limits.scheduleBytes);
  const now = clock.now();
  const nextAt = (await dueTimesOf({ cron, timeZone })).after(now);
  if (nextAt === undefined) throw invalidCron(cron, "It names no time that will come.");
  const schedule: StoredSchedule = {
    ...request,
    timeZone,
    nonce: clock.randomId(),
    author: await describeAuthor(store, sender.actor, sender.senderLimits),
    createdAt: new Date(now).toISOString(),
    defaults: await tryMessage(sender, request),
    nextAt: new Date(nextAt).toISOString(),
  };

  for (;;) {
    const records = await store.records.list(SCHEDULE_RECORDS);
    const record = records.find(({ key }) => key === name);
    const existing = parseSchedule(record);
    if (existing && identityOf(existing) === identityOf(schedule)) return show(store, existing, now);
    if (record) {
      throw new ThreadkeepError("already_exists", `There is another schedule "${name}" already.`, {
        hint: `Use another name, or remove it first: threadkeep schedule rm ${name}`,
      });
    }
    if (records.length >= limits.schedules) {
      throw new ThreadkeepError("too_large", `There are ${limits.schedules} schedules, which is the limit.`, {
        hint: "Remove one first: threadkeep schedule rm NAME",
      });
    }
    if (await writeSchedule(store, schedule, null)) return show(store, schedule, now);
  }
}

/** Decides the message as if it were sent now, and writes nothing. So a bad message is refused at once. */
async function tryMessage(
  { logs, clock, senderLimits, profiles = {}, findFallback }: Sender,
  { name, conversationId, message }: ScheduleRequest,
): Promise<StoredSchedule["defaults"]> {
  const state = conversationId === undefined ? undefined : await logs.open(conversationId).current();
  const command = {
    ...toSendCommand(message, clock.randomId, profiles),
    limits: senderLimits,
    fallback: message.harness === undefined ? await findFallback() : undefined,
  };
  decide(state, command, {
    conversationId: conversationId ?? name,
    now: clock.now(),
    randomId: clock.randomId,
  });
  const settings = resolveSettings(state, command);
  // Only what admission reads of the profile is kept. The rest may hold secrets.
  const used = Object.entries(profiles)
    .filter(([name]) => name === settings.profile)
    .map(([name, { harness, model, timeoutMs, worktree, sandbox }]) => [
      name,
      { harness, model, timeoutMs, worktree, sandbox: sandbox ? true : undefined },
    ]);
  return { harness: settings.harness, profiles: Object.fromEntries(used) };
}

/** The same request from the same author is a retry, also after a commit. */
function identityOf({ cron, timeZone, conversationId, message, author }: StoredSchedule): string {
  const workspace = { ...message.workspace, baseCommit: undefined };
  return digestOf([cron, timeZone, conversationId, { ...message, workspace }, author]);
}

async function show(store: Store, stored: StoredSchedule, now: number): Promise<Schedule> {
  const { name, cron, timeZone, conversationId, message, author, createdAt, nextAt, last } = stored;
  const lapse = await findLapse(store, author, now);
  return {
    name,
    cron,
    timeZone,
    ...(conversationId && { conversationId }),
    message,
    author: author.actor,
    createdAt,
    ...(lapse ? { error: toErrorInfo(lapse) } : nextAt && { nextAt }),
    ...(last && { last }),
  };
}

export async function listSchedules(store: Store, now: number): Promise<Schedule[]> {
  const stored = (await store.records.list(SCHEDULE_RECORDS)).flatMap((it) => parseSchedule(it) ?? []);
  return Promise.all(stored.map((schedule) => show(store, schedule, now)));
}

export async function removeSchedule(store: Store, name: string): Promise<void> {
  if (!(await store.records.get(SCHEDULE_RECORDS, name))) {
    throw new ThreadkeepError("not_found", `There is no schedule "${name}".`, {
      hint: "See them: threadkeep schedule ls",
    });
  }
  await store.records.delete(SCHEDULE_RECORDS, name);
}

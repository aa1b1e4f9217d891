import { type Backend, hasCode, type LogEvent, textOf } from "@threadkeep/contract";
import { STEPS } from "./agent.ts";
import type { Model } from "./model.ts";
import type { Situation } from "./situations.ts";
import type { Process, World } from "./world.ts";

/** What a client has on its own disk, and so still knows after a crash. */
export interface FollowerState {
  following: string;
  seen?: LogEvent;
}

export interface Client {
  world: World;
  models: Map<string, Model>;
  process: Process;
  backend: Backend;
  /** Every message that any client has tried to send. */
  messages: { id: string; key: string; text: string }[];
}

const KEPT = "nothing acknowledged is lost";

const REFUSALS: Record<string, Situation | undefined> = {
  key_conflict: "key used for another message",
  digest_mismatch: "wrong digest refused",
  already_decided: "decision came too late",
  forbidden: "automatic allow refused",
  stale_epoch: "control refused a client",
  unavailable: undefined,
  not_found: undefined,
  closed: undefined,
};

function noteRefusal({ world, process }: Client, error: Error & { code?: string }): void {
  const { code = "" } = error;
  world.check(code in REFUSALS, "every error is a known one", `${process.name}: ${error.stack}`);
  const situation = REFUSALS[code];
  if (situation) world.reach(situation, process.name);
}

async function send({ world, models, process, backend, messages }: Client, target: string): Promise<void> {
  const { random } = world;
  const compose = () => Array.from({ length: random.between(1, 3) }, () => random.pick(STEPS)).join(" ");
  const repeat = messages.length > 0 && random.chance(0.35);
  if (!repeat) messages.push({ id: target, key: `key${messages.length}`, text: compose() });
  const {
    id,
    key,
    text: first,
  } = repeat ? random.pick(messages) : (messages.at(-1) as Client["messages"][0]);
  const text = repeat && random.chance(0.3) ? compose() : first;
  const timeoutMs = random.chance(0.08) ? random.between(50, 1500) : undefined;
  const steer = random.chance(0.3);
  const once = () => backend.send(id, { key, text, timeoutMs, steer, questions: true, harness: "agent" });

  const receipt = await once().catch((error) =>
    hasCode(error, "unavailable") ? once() : Promise.reject(error),
  );
  world.trace?.(process.name, `${id} ${key} acknowledged as ${receipt.turnId}`);
  const event = models.get(id)?.entries[receipt.seq - 1]?.event;
  const admitted =
    event?.type === "message.admitted" && event.turnId === receipt.turnId ? event.data : undefined;
  world.check(admitted?.key === key, KEPT, `The receipt for ${key} names no such message.`);
  world.check(
    textOf(admitted?.parts ?? []) === text,
    "a key is admitted once",
    `${key} stands for two texts.`,
  );
  if (receipt.duplicate) world.reach("key repeated", process.name);
}

async function decide({ world, models, process, backend }: Client, id: string): Promise<void> {
  const { random, calm } = world;
  const [pending] = await backend.listApprovals(id);
  if (!pending) return;
  const { approvalId } = pending;
  const digest = !calm && random.chance(0.15) ? "0".repeat(64) : pending.digest;
  // An approval that needs a person is rare, so an automatic decision is nearly always tried on one.
  const automatic = !calm && random.chance(pending.needsPerson ? 0.9 : 0.3);
  const decision = random.chance(0.85) ? "allow" : "deny";
  await process.sleep(random.between(0, calm ? 10 : 400));

  const { duplicate } = await backend.decide(id, { approvalId, digest, decision, automatic });
  world.check(
    digest === pending.digest,
    "a decision matches its digest",
    `${approvalId} took a wrong digest.`,
  );
  const onRecord = models
    .get(id)
    ?.entries.some(
      ({ event: { type, data } }) =>
        type === "approval.decided" && data.approvalId === approvalId && data.decision === decision,
    );
  world.check(onRecord, KEPT, `The decision on ${approvalId} is not in the log.`);
  if (duplicate) world.reach("decision repeated", process.name);
}

async function answer({ world, models, process, backend }: Client, id: string): Promise<void> {
  const { random, calm } = world;
  const [pending] = await backend.listQuestions(id);
  if (!pending) return;
  const { questionId } = pending;
  const values = random.chance(0.2) ? undefined : { n: random.between(1, 3) };
  await process.sleep(random.between(0, calm ? 10 : 400));

  const { duplicate } = await backend.answer(id, {
    questionId,
    ...(values ? { values } : { decline: true }),
  });
  const onRecord = models.get(id)?.questions.get(questionId);
  const isKept = onRecord?.status === "answered" && onRecord.values?.n === values?.n;
  world.check(isKept, KEPT, `The answer to ${questionId} is not in the log.`);
  if (duplicate) world.reach("answer repeated", process.name);
}

async function cancel({ world, models, backend }: Client, id: string): Promise<void> {
  const request = world.random.pick([{}, {}, { all: true }, { turnId: `t${world.random.between(1, 4)}` }]);
  for (const turnId of (await backend.cancel(id, request)).cancelled)
    world.check(models.get(id)?.turns.get(turnId)?.phase === "ended", KEPT, `${turnId} was not cancelled.`);
}

async function emit({ world, models, backend }: Client, id: string): Promise<void> {
  const { seq, hash } = await backend.emitEvent(id, { type: "x.note", data: world.now });
  world.check(models.get(id)?.entries[seq - 1]?.event.hash === hash, KEPT, `Event ${seq} is not in the log.`);
}

/** Once faults stop, there is no limit. */
async function setBudget({ world: { calm, random }, backend }: Client, id: string): Promise<void> {
  if (calm && (await backend.listReachedBudgets(id)).length === 0) return;
  const budget = calm ? null : { amount: random.between(10, 80), unit: "tokens" as const };
  await backend.setBudget({ scope: { kind: "conversation", id }, budget });
}

async function wakeEarly({ backend }: Client, id: string): Promise<void> {
  if ((await backend.getConversation(id)).status === "sleeping") await backend.wake(id);
}

async function takeControl({ backend }: Client, id: string): Promise<void> {
  await backend.control(id, { action: "acquire", ttlMs: 1000 });
}

async function close({ world, backend }: Client, id: string): Promise<void> {
  if (world.random.chance(0.2)) await backend.closeConversation(id);
}

/** Only a blocked turn is woken: a wake at any other time could hide work that no runner would have found. */
async function unblock({ models, backend }: Client, id: string): Promise<void> {
  if (models.get(id)?.currentTurn()?.phase === "blocked") await backend.wake(id);
}

const times = <Item>(count: number, item: Item): Item[] => Array(count).fill(item);
const BUSY = [
  times(9, send),
  times(18, decide),
  times(7, answer),
  times(2, cancel),
  times(3, unblock),
  times(2, setBudget),
  wakeEarly,
  emit,
  takeControl,
  close,
].flat();
const CALM = [decide, decide, answer, setBudget, unblock];

/** Makes requests, some at once, for as long as its process lives. Once faults stop it only answers. */
export async function work(client: Client): Promise<void> {
  const { world, models, process } = client;
  const { random } = world;
  const ids = [...models.keys()];
  for (let request = send; ; request = random.pick(world.calm ? CALM : BUSY)) {
    request(client, random.pick(ids)).catch((error) => noteRefusal(client, error));
    await process.sleep(random.chance(0.2) ? 0 : random.between(0, 700));
  }
}

/** Follows one conversation from where this follower left off. */
export async function follow(client: Client, follower: FollowerState): Promise<void> {
  const { world, models, process, backend } = client;
  const { entries } = models.get(follower.following) as Model;
  for (; ; await process.sleep(300)) {
    const { seen } = follower;
    if (seen) world.reach("follower resumed", process.name);
    try {
      const after = seen && `${seen.seq}.${seen.hash.slice(0, 16)}`;
      for await (const event of backend.follow(follower.following, { after })) {
        const due = follower.seen?.seq ?? 0;
        world.check(
          event.hash === entries[due]?.event.hash,
          "followers see the log's order",
          `${process.name} got event ${event.seq} after ${due}.`,
        );
        follower.seen = event;
        if (world.random.chance(0.05)) await process.sleep(world.random.between(0, 500));
      }
    } catch (error) {
      noteRefusal(client, error as Error);
    }
  }
}

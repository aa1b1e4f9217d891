import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  type AgentEvent,
  type ApprovalAnswer,
  type ApprovalRequest,
  actionSchema,
  eventDataSchemas,
  type Harness,
  type HarnessSession,
  harnessDescriptorSchema,
} from "@threadkeep/contract";
import { isUnknownAction } from "@threadkeep/internal/approval/action";
import {
  type Case,
  type Cases,
  type Defer,
  deferred,
  scratchDirectory,
  toSuite,
  whenAborted,
} from "./suite.ts";

/** Messages that make your agent do certain things. What is left out is not tested. */
export interface HarnessSuiteOptions {
  /** Called once for each case. */
  create(): Harness | Promise<Harness>;
  /** The agent's environment, besides `PATH` and a throwaway `HOME`. */
  env?: Record<string, string>;
  /** The turn ends well, and its text or a tool's output holds `says`. Approvals are allowed. */
  reply: { message: string; says: string };
  /** The agent asks, and only if allowed makes the file `creates` in its working directory. */
  approval?: { message: string; creates: string };
  /** The agent gives some output that holds `says`, and then never ends. Approvals are allowed. */
  hang?: { message: string; says: string };
  /** Whether a session can be resumed once it is closed. Default: false, which is checked too. */
  resume?: boolean;
}

/** What a runner relies on in a `Harness`. The cases stand in for the runner, so they need no store. */
export function harnessSuite(options: HarnessSuiteOptions): Case[] {
  return toSuite((defer) => setUp(options, defer), {
    ...replyCases(options),
    ...(options.approval && approvalCases(options.approval)),
    ...(options.hang && hangCases(options.hang)),
    ...(options.resume ? resumeCases(options) : freshSessionCases),
  });
}

type HarnessSubject = Awaited<ReturnType<typeof setUp>>;
type Answer = (request: ApprovalRequest) => Promise<ApprovalAnswer>;

async function setUp({ create, env: given }: HarnessSuiteOptions, defer: Defer) {
  const cwd = scratchDirectory(defer);
  const env = { PATH: process.env.PATH ?? "", HOME: scratchDirectory(defer), ...given };
  const harness = await create();
  const exclusionKey = randomUUID().replaceAll("-", "");

  async function open(resumeSessionId?: string): Promise<HarnessSession> {
    const session = await harness.open({
      conversationId: "suite",
      exclusionKey,
      cwd,
      env,
      resumeSessionId,
      untrustedFiles: [],
      signal: new AbortController().signal,
      emitEvent() {},
    });
    defer(() => session.close());
    return session;
  }

  return { harness, env, open, exists: (name: string) => existsSync(join(cwd, name)) };
}

function startTurn(
  session: HarnessSession,
  text: string,
  answer: Answer = async () => ({ decision: "allow" }),
) {
  const turn = new AbortController();
  const events: AgentEvent[] = [];
  const requests: ApprovalRequest[] = [];
  let emitted = deferred();
  const output = () => events.map(outputOf).join("");

  const result = session.prompt({
    conversationId: "suite",
    turnId: randomUUID(),
    operationId: randomUUID(),
    attempt: 1,
    parts: [{ type: "text", text }],
    earlierCalls: [],
    signal: turn.signal,
    emitEvent(event) {
      events.push(event);
      emitted.resolve();
      emitted = deferred();
    },
    record: async () => turn.signal.throwIfAborted(),
    flush: async () => {},
    requestApproval(request) {
      requests.push(request);
      const aborted = whenAborted(turn.signal).then(() => Promise.reject(turn.signal.reason));
      return Promise.race([answer(request), aborted]);
    },
    getEvents: async () => ({ events: [], cursor: "0", more: false }),
  });
  // A turn that is cut short may resolve or reject.
  const settled = Promise.allSettled([result]);

  return {
    result,
    settled,
    events,
    requests,
    output,
    abort: () => turn.abort(),
    /** Waits for something that must happen before the turn ends. */
    before: (happens: Promise<unknown>, what: string) =>
      Promise.race([happens, settled.then(() => assert.fail(`The turn ended before ${what}.`))]),
    async hasSaid(says: string): Promise<void> {
      while (!output().includes(says)) await emitted.promise;
    },
  };
}

function outputOf(event: AgentEvent): string {
  if (event.type === "agent.text") return event.data.text;
  if (event.type !== "tool.called" && event.type !== "tool.updated") return "";
  return (event.data.output ?? "") + (event.data.outputDelta ?? "");
}

async function assertReplies(session: HarnessSession, { message, says }: HarnessSuiteOptions["reply"]) {
  const turn = startTurn(session, message);
  const { stopReason, error } = await turn.result;
  assert.deepEqual({ stopReason, error }, { stopReason: "end_turn", error: undefined });
  assert.ok(turn.output().includes(says), `Expected "${says}" in the output: ${turn.output()}`);
  return turn.events;
}

function assertWellFormed(events: AgentEvent[]): void {
  const calls = new Set<string>();
  for (const event of events) {
    assert.match(event.type, /^(agent|tool)\./, "Only the runner writes other events.");
    eventDataSchemas[event.type].parse(event.data);
    if (event.type === "tool.called") calls.add(event.data.toolCallId);
    if (event.type === "tool.updated")
      assert.ok(calls.has(event.data.toolCallId), "An update came before its call.");
  }
}

const replyCases = ({ reply }: HarnessSuiteOptions): Cases<HarnessSubject> => ({
  async "the descriptor is valid, and the harness is ready"({ harness, env }) {
    harnessDescriptorSchema.parse(harness.descriptor);
    assert.equal((await harness.check?.(env))?.ready ?? true, true);
  },

  async "a turn reports its output in well-formed events before it ends"({ open }) {
    const session = await open();
    assert.equal(session.resumed, false);
    assertWellFormed(await assertReplies(session, reply));
  },

  async "a session takes one turn after another, each with its own events"({ open }) {
    const session = await open();
    const first = await assertReplies(session, reply);
    const count = first.length;
    await assertReplies(session, reply);
    assert.equal(first.length, count);
  },

  async "a session id that the agent does not know still gives a session that works"({ open }) {
    await assertReplies(await open(randomUUID()), reply);
  },

  async "a session may be closed twice, and another opened after it"({ open }) {
    const session = await open();
    await Promise.all([session.close(), session.close()]);
    await assertReplies(await open(), reply);
  },
});

const approvalCases = ({
  message,
  creates,
}: NonNullable<HarnessSuiteOptions["approval"]>): Cases<HarnessSubject> => ({
  async "an action is asked about, in full, before it runs"({ open, exists }) {
    let ranEarly = false;
    const turn = startTurn(await open(), message, async () => {
      ranEarly ||= exists(creates);
      return { decision: "allow" };
    });
    assert.equal((await turn.result).stopReason, "end_turn");
    assert.equal(turn.requests.length, 1);
    assert.ok(
      !isUnknownAction(actionSchema.parse(turn.requests[0]?.action)),
      "The action does not say what it does.",
    );
    assert.ok(!ranEarly, "The action ran before it was allowed.");
    assert.ok(exists(creates), "The action was allowed, and did not run.");
    assertWellFormed(turn.events);
  },

  async "a denied action does not run"({ open, exists }) {
    const session = await open();
    const turn = startTurn(session, message, async () => ({ decision: "deny", reason: "Not now" }));
    await turn.result;
    await session.close();
    assert.ok(turn.requests.length > 0, "Nothing was asked.");
    assert.ok(!exists(creates), "The action ran though it was denied.");
  },

  async "an allow is good for one call, so the same action is asked about again"({ open }) {
    const session = await open();
    await startTurn(session, message).result;
    const again = startTurn(session, message);
    await again.result;
    assert.equal(again.requests.length, 1);
  },

  async "a turn that is parked while it asks ends without acting"({ open, exists }) {
    const session = await open();
    const asked = deferred();
    const turn = startTurn(session, message, () => new Promise(() => asked.resolve()));
    await turn.before(asked.promise, "it asked");
    turn.abort();
    await turn.settled;
    await session.close();
    assert.ok(!exists(creates), "The action ran with no answer.");
  },
});

const hangCases = ({ message, says }: NonNullable<HarnessSuiteOptions["hang"]>): Cases<HarnessSubject> => ({
  async "output streams while a turn runs, and the turn ends when its signal aborts"({ open }) {
    const turn = startTurn(await open(), message);
    await turn.before(turn.hasSaid(says), `it said "${says}"`);
    turn.abort();
    await turn.settled;
  },

  async "a session closes while a cancelled turn is still ending"({ open }) {
    const session = await open();
    const turn = startTurn(session, message);
    await turn.before(turn.hasSaid(says), `it said "${says}"`);
    turn.abort();
    await Promise.all([session.close(), turn.settled]);
  },
});

const resumeCases = ({ reply }: HarnessSuiteOptions): Cases<HarnessSubject> => ({
  async "a closed session is resumed by its id, without repeating its history"({ open }) {
    const first = await open();
    const before = await assertReplies(first, reply);
    assert.ok(first.sessionId, "The session has no id.");
    await first.close();
    const second = await open(first.sessionId);
    assert.equal(second.resumed, true);
    const after = await assertReplies(second, reply);
    const times = (events: AgentEvent[]) => events.map(outputOf).join("").split(reply.says).length;
    assert.equal(times(after), times(before));
  },
});

const freshSessionCases: Cases<HarnessSubject> = {
  async "a harness that cannot resume never says that it did"({ open }) {
    const first = await open();
    await first.close();
    assert.equal((await open(first.sessionId ?? randomUUID())).resumed, false);
  },
};

import assert from "node:assert/strict";
import { type AgentEvent, type LogEvent, type TurnContext, textOf } from "@threadkeep/contract";
import { scriptedHarness } from "../scripted-harness.ts";
import { deferred, failsWith } from "../suite.ts";
import { crashableStore } from "./crashable-store.ts";
import type { BackendSubject } from "./subject.ts";

export interface Trace {
  title: string;
  steps: {
    /** What happens, with at most one quoted text: `the agent says 'Done.'` */
    when: string;
    /** All the events that follow from it: `TYPE [TURN] [FIELD=VALUE …]`. */
    log?: string[];
    /** The conversation's status after them. */
    status?: string;
  }[];
}

const ID = "story";

/** Acts out each step, and fails at the first event that is not the next in the trace. */
export async function replayTrace({ steps }: Trace, subject: BackendSubject): Promise<void> {
  const { actions, stopRunner } = createActions(subject);
  let seq = 0;
  for (const { when, log = [], status } of steps) {
    const [, action = "", text = ""] = /^(.*?)(?: '(.*)')?$/.exec(when) ?? [];
    assert.ok(actions[action], `No such step: ${when}`);
    await actions[action](text);
    for (const expected of log) {
      const follower = subject.backend.follow(ID, { after: seq++ })[Symbol.asyncIterator]();
      const { value } = await follower.next();
      await follower.return?.();
      const actual = describeLike(expected, value);
      assert.equal(actual, expected, `When ${when}, expected "${expected}" but the log has "${actual}".`);
    }
    if (status)
      assert.equal(await subject.status(ID), status, `When ${when}, the status should be ${status}.`);
  }
  await stopRunner();
  assert.deepEqual(await subject.events(ID, { after: seq }), []);
  await subject.backend.verify(ID);
}

function describeLike(expected: string, { type, turnId, data }: LogEvent): string {
  const fields = [...expected.matchAll(/(\w+)=/g)].map(([, name = ""]) => `${name}=${Object(data)[name]}`);
  return [type, turnId ?? [], fields].flat().join(" ");
}

/** Sets up a client, runners and an agent that do only what the trace says. */
function createActions({ backend, store, startRunner }: BackendSubject) {
  let prompted = deferred<{ turn: TurnContext; end(): void }>();
  const harness = scriptedHarness({
    script: (turn) => new Promise<void>((end) => prompted.resolve({ turn, end })),
  });
  let runner: { park(): void; die(): Promise<void>; stopped: Promise<unknown>; close(): Promise<void> };
  let cancelled: TurnContext | undefined;
  let answer: Promise<string> | undefined;
  let calls = 0;

  const toolCallId = () => `call-${calls}`;
  async function emit(event: AgentEvent): Promise<void> {
    const { turn } = await prompted.promise;
    turn.emitEvent(event);
    await turn.flush();
  }
  async function leaveAttempt() {
    const attempt = await prompted.promise;
    prompted = deferred();
    return attempt;
  }
  async function allow(automatic: boolean) {
    const [approval] = await backend.listApprovals(ID);
    assert.ok(approval, "No approval is pending.");
    const { approvalId, digest } = approval;
    return backend.decide(ID, { approvalId, digest, decision: "allow", automatic });
  }

  const actions: Record<string, (text: string) => Promise<unknown>> = {
    "the client sends": (text) => backend.send(ID, { text }),
    "a person allows it": () => allow(false),
    "an automatic allow is refused": () => failsWith("forbidden", () => allow(true)),
    async "the client cancels"() {
      cancelled = (await leaveAttempt()).turn;
      await backend.cancel(ID);
    },

    async "a runner starts"() {
      const crashable = crashableStore(store);
      const parking = deferred<"park">();
      const started = startRunner({ store: crashable.store, harnesses: [harness] });
      const stopped = started.drive(ID, { onWait: () => parking.promise });
      stopped.catch(() => {});
      runner = {
        park: () => parking.resolve("park"),
        die: crashable.die,
        stopped,
        close: () => started.close(),
      };
    },
    async "the runner parks the turn"() {
      await leaveAttempt();
      runner.park();
      await runner.stopped;
      assert.equal(await store.isLeased(ID), false, "Parking must free the lease.");
    },
    async "the runner is killed"() {
      await leaveAttempt();
      await runner.die();
    },

    async "the agent is told"(text) {
      const { briefing = "", parts } = (await prompted.promise).turn;
      assert.ok(`${briefing}\n${textOf(parts)}`.includes(text), `The agent was not told "${text}".`);
    },
    "the agent says": (text) => emit({ type: "agent.text", data: { text } }),
    "the cancelled agent says": async (text) => cancelled?.emitEvent({ type: "agent.text", data: { text } }),
    async "the agent asks to run"(command) {
      calls++;
      await emit({
        type: "tool.called",
        data: { toolCallId: toolCallId(), kind: "execute", title: command },
      });
      const { turn } = await prompted.promise;
      answer = turn
        .requestApproval({ toolCallId: toolCallId(), action: { kind: "execute", input: { command } } })
        .then(
          ({ decision }) => decision,
          () => "nothing",
        );
    },
    "the agent hears": async (decision) => assert.equal(await answer, decision),
    "the command finishes": () =>
      emit({ type: "tool.updated", data: { toolCallId: toolCallId(), status: "completed" } }),
    "the agent ends its turn": async () => (await leaveAttempt()).end(),
  };

  return {
    actions,
    async stopRunner(): Promise<void> {
      await runner.stopped;
      await runner.close();
    },
  };
}

import assert from "node:assert/strict";
import { type Change, conversationSchema, negotiationSchema, PROTOCOL_VERSION } from "@threadkeep/contract";
import { type Cases, failsWith, ODD_TEXT, range } from "../suite.ts";
import { assertHas, type BackendSubject, collect } from "./subject.ts";

export const conversationCases: Cases<BackendSubject> = {
  async "negotiate gives the highest shared version, with what is on offer"({ backend }) {
    const offer = negotiationSchema.parse(await backend.negotiate({ versions: [PROTOCOL_VERSION, 9999] }));
    assert.equal(offer.version, PROTOCOL_VERSION);
    assert.deepEqual(offer.harnesses, await backend.listHarnesses());
    assert.deepEqual(
      offer.harnesses.map(({ id, ready }) => [id, ready]),
      [
        ["scripted", true],
        ["second", true],
      ],
    );
    await backend.negotiate({ versions: [PROTOCOL_VERSION], require: offer.capabilities });
    await failsWith("unsupported", () => backend.negotiate({ versions: [9999] }));
    await failsWith("unsupported", () =>
      backend.negotiate({ versions: [PROTOCOL_VERSION], require: ["teleport"] }),
    );
  },

  async "negotiate answers a later client, whose request has more fields"({ backend }) {
    const request = { versions: [PROTOCOL_VERSION, 9999], novel: true };
    assert.equal((await backend.negotiate(request)).version, PROTOCOL_VERSION);
  },

  async "creating an id that exists returns that conversation unchanged"({ backend }) {
    const first = await backend.createConversation({ id: "PR-42", title: "First", labels: { team: "a" } });
    assertHas(conversationSchema.parse(first), { id: "pr-42", status: "idle", title: "First", lastSeq: 1 });
    assert.deepEqual(await backend.createConversation({ id: "pr-42", title: "Second" }), first);
    assert.deepEqual(await backend.getConversation("Pr-42"), first);
    assert.notEqual((await backend.createConversation()).id, (await backend.createConversation()).id);
  },

  async "an update replaces the title or all labels, and leaves the other"({ backend }) {
    await backend.createConversation({ id: "a", title: "Old", labels: { x: "1", y: "2" } });
    assertHas(await backend.updateConversation("a", { title: ODD_TEXT }), {
      title: ODD_TEXT,
      labels: { x: "1", y: "2" },
    });
    await backend.updateConversation("a", { labels: { z: ODD_TEXT } });
    assertHas((await backend.listConversations()).conversations[0], {
      title: ODD_TEXT,
      labels: { z: ODD_TEXT },
    });
  },

  async "changing what a call returned changes nothing in the backend"({ backend }) {
    (await backend.createConversation({ id: "a", labels: { x: "1" } })).labels.x = "changed";
    assert.deepEqual((await backend.getConversation("a")).labels, { x: "1" });
  },

  async "a missing conversation is not_found and a bad id is invalid, in every call"({ backend }) {
    const calls = (id: string) => [
      () => backend.getConversation(id),
      () => backend.updateConversation(id, { title: "x" }),
      () => backend.closeConversation(id),
      () => backend.removeConversation(id),
      () => backend.fork(id, { id: "copy" }),
      () => backend.cancel(id),
      () => backend.wake(id),
      () => backend.control(id, { action: "acquire", ttlMs: 1000 }),
      () => backend.listApprovals(id),
      () => backend.decide(id, { approvalId: "x", digest: "x", decision: "allow" }),
      () => backend.getEvents(id),
      () => backend.emitEvent(id, { type: "x.note" }),
      () => collect(backend.follow(id)),
      () => backend.search({ text: "x", conversationId: id }),
      () => backend.verify(id),
      () => collect(backend.exportLog(id)),
    ];
    for (const call of calls("missing")) await failsWith("not_found", call);
    for (const call of calls("../x")) await failsWith("invalid", call);
    for (const id of ["", "..", "-a", "a b", "a.", "a.lock", "con", "é", "a".repeat(129)]) {
      await failsWith("invalid", () => backend.createConversation({ id }));
      await failsWith("invalid", () => backend.send(id, { text: "hi" }));
    }
    assert.deepEqual((await backend.listConversations()).conversations, []);
  },

  async "upper case in an id is folded in every call"({ backend }) {
    const receipt = await backend.send("PR-1", { text: "hi" });
    assert.equal(receipt.conversationId, "pr-1");
    assert.equal((await collect(backend.follow("PR-1", { after: 1 }), 1))[0]?.seq, 2);
    assert.equal((await collect(backend.exportLog("PR-1"))).length, 2);
    assert.equal((await backend.verify("PR-1")).conversationId, "pr-1");
    assert.equal((await backend.listConversations({ prefix: "PR" })).conversations.length, 1);
  },

  async "the list has the last changed first, filters, and pages without gaps"({ backend, appendRaw }) {
    for (const n of range(1, 5))
      await appendRaw(`old-${n}`, [{ at: `2020-01-0${Math.min(n, 3)}T00:00:00.000Z` }]);
    await backend.send("old-1", { text: "hi" });
    const idsOf = async (request = {}): Promise<string[]> => {
      const { conversations, next } = await backend.listConversations(request);
      return [
        ...conversations.map(({ id }) => id),
        ...(next ? await idsOf({ ...request, after: next }) : []),
      ];
    };
    const order = ["old-1", "old-3", "old-4", "old-5", "old-2"];
    assert.deepEqual(await idsOf(), order);
    assert.deepEqual(await idsOf({ limit: 2 }), order);
    assert.equal((await backend.listConversations({ limit: 2 })).conversations.length, 2);
    assert.equal((await backend.listConversations({ limit: 5 })).next, undefined);
    assert.deepEqual(await idsOf({ status: ["queued"] }), ["old-1"]);
    assert.deepEqual(await idsOf({ status: ["idle"], limit: 1 }), order.slice(1));
    assert.deepEqual(await idsOf({ prefix: "old-4" }), ["old-4"]);
    await failsWith("invalid_cursor", () => backend.listConversations({ after: "nonsense" }));
  },

  async "changes tells of conversations as they are made, changed and removed"({ backend, defer }) {
    const stop = new AbortController();
    defer(() => stop.abort());
    const changes = backend.changes({ signal: stop.signal })[Symbol.asyncIterator]();
    async function until(wanted: (change: Change) => boolean): Promise<void> {
      for (let next = await changes.next(); !next.done; next = await changes.next()) {
        if (next.value.id === "a" && wanted(next.value)) return;
      }
      assert.fail("The changes ended by themselves.");
    }
    await backend.createConversation({ id: "a" });
    await until(({ conversation }) => conversation?.status === "idle");
    await backend.send("a", { text: "hi" });
    await until(({ conversation }) => conversation?.status === "queued");
    await backend.removeConversation("a");
    await until(({ conversation }) => conversation === undefined);
    stop.abort();
    assert.equal((await changes.next()).done, true);
  },

  async "closing cancels what is unfinished, refuses more, and still answers a retry"({ backend, types }) {
    const receipt = await backend.send("a", { text: "one", key: "k" });
    await backend.send("a", { text: "two" });
    const closed = await backend.closeConversation("a");
    assertHas(closed, { status: "closed", unfinishedTurns: 0 });
    assert.deepEqual(await backend.closeConversation("a"), closed);
    await failsWith("closed", () => backend.send("a", { text: "three" }));
    assert.deepEqual(await backend.send("a", { text: "one", key: "k" }), { ...receipt, duplicate: true });
    assert.deepEqual((await types("a")).slice(3), [
      "turn.cancelled",
      "turn.cancelled",
      "conversation.closed",
    ]);
  },

  async "removing is busy while a runner holds the conversation"({ backend, startRunner, waitFor }) {
    await backend.send("a", { text: "hang" });
    const runner = startRunner();
    const driving = runner.drive("a");
    await waitFor("a", "turn.started");
    await failsWith("busy", () => backend.removeConversation("a"));
    await backend.cancel("a");
    await driving;
    await runner.close();
    await backend.removeConversation("a");
    await failsWith("not_found", () => backend.getConversation("a"));
  },

  async "an id that is removed and used again has no keys and no cursors of the old one"({ backend, store }) {
    const old = await backend.send("a", { text: "hi", key: "k" });
    await store.remove("a");
    assertHas(await backend.send("a", { text: "hi", key: "k" }), { seq: old.seq, duplicate: false });
    await failsWith("invalid_cursor", () => backend.getEvents("a", { after: old.cursor }));
  },
};

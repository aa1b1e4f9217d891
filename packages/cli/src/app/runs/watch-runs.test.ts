import { workLabels } from "@threadkeep/contract/work";
import { createBackend, createRunner } from "@threadkeep/engine";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { createMemoryStore, scriptedHarness } from "@threadkeep/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { watchRuns } from "./watch-runs.ts";

vi.mock("@threadkeep/internal/async/pause", () => ({ pause: () => new Promise(setImmediate) }));

/** The run "r", whose queued turn asks for an approval once it is driven. */
async function queuedRun() {
  const store = createMemoryStore();
  const backend = createBackend({ store });
  const action = { kind: "other" as const, input: {} };
  const harness = scriptedHarness({
    script: async (turn) => void (await turn.requestApproval({ toolCallId: "plan", action })),
  });
  const workspace = { project: tempDir() };
  const runner = createRunner({ store, harnesses: [harness], claim: "none", workspace });
  onTestFinished(() => runner.close().then(backend.close));
  async function queue(id) {
    await backend.createConversation({ id, labels: { [workLabels.run]: id } });
    await backend.send(id, { text: "Run.", harness: "scripted" });
  }
  await queue("r");
  return {
    store,
    backend,
    queue,
    park: () => runner.drive("r"),
    async approve() {
      const [{ approvalId, digest }] = await backend.listApprovals("r");
      await backend.decide("r", { approvalId, digest, decision: "allow" });
    },
    watch(onAbandoned) {
      const stop = new AbortController();
      const watching = watchRuns({
        backend,
        store,
        onAbandoned,
        onError: console.error,
        signal: stop.signal,
      });
      onTestFinished(() => {
        stop.abort();
        return watching;
      });
    },
  };
}

const until = (check) => vi.waitFor(check, { timeout: 10_000, interval: 10 });

test("a plan that is approved just as a server is done with its run is taken up", async () => {
  const { watch, park, approve } = await queuedRun();
  const onAbandoned = vi.fn(async () => {}).mockImplementationOnce(() => park().then(approve));
  watch(onAbandoned);
  await until(() => expect(onAbandoned).toHaveBeenCalledTimes(2));
});

test("a run is taken up when the controller that was quicker dies without having written", async () => {
  const { watch, store } = await queuedRun();
  const onAbandoned = vi.fn(async () => {});
  onAbandoned.mockImplementationOnce(async () => {
    const lease = await store.lease("r");
    vi.spyOn(store, "isLeased").mockImplementationOnce(() => lease.release().then(() => true));
  });
  watch(onAbandoned);
  await until(() => expect(onAbandoned).toHaveBeenCalledTimes(2));
});

test("what a server itself writes to a run does not make it try again", async () => {
  const { watch, backend, queue } = await queuedRun();
  const seen = [];
  watch(async (id) => {
    await backend.emitEvent(id, { type: "x.tried", data: {} });
    seen.push(id);
  });
  await until(() => expect(seen).toContain("r"));
  await queue("later");
  await until(() => expect(seen).toContain("later"));
  expect(seen).toEqual(["r", "later"]);
});

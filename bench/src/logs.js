import { createBackend, createRunner } from "@threadkeep/engine";
import { createFileStore } from "@threadkeep/store-file";
import { scriptedHarness } from "@threadkeep/testkit";

const EVENTS_PER_TURN = 500;
/** The message, the runner, the start, two checkpoints and the end. */
const FRAME_EVENTS = 6;

export const messageOf = (turn) => ({ key: `key-${turn}`, text: `Message ${turn}`, harness: "scripted" });

/** Makes the conversation `c` as a user would: through the engine, one turn of 500 events after another. */
export async function buildLog(dir, events) {
  const perTurn = Math.min(events, EVENTS_PER_TURN);
  const harness = scriptedHarness({
    async script(turn) {
      for (let n = 0; n < (perTurn - FRAME_EVENTS) / 2; n++) {
        turn.emitEvent({ type: "agent.text", data: { text: `Now I will read file number ${n}.` } });
        const call = { toolCallId: `call-${n}`, kind: "read", title: `src/${n}.ts`, status: "completed" };
        turn.emitEvent({ type: "tool.called", data: call });
      }
    },
  });
  const store = createFileStore({ dir });
  const backend = createBackend({ store });
  const runner = createRunner({ store, harnesses: [harness], claim: "none", env: {} });
  for (let turn = 1; turn <= events / perTurn; turn++) {
    await backend.send("c", messageOf(turn));
    await runner.drive("c");
    harness.sessions.length = 0;
  }
  const { lastSeq } = await backend.getConversation("c");
  for (const part of [runner, backend, store]) await part.close();
  if (lastSeq < events) throw new Error(`The log has ${lastSeq} events, not ${events}.`);
  return dir;
}

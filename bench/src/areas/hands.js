import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { isTurnEnd } from "@threadkeep/contract";
import { createBackend, createRunner } from "@threadkeep/engine";
import { sandboxHands } from "@threadkeep/hands";
import { skipWithout } from "@threadkeep/test-fixtures/system-programs.js";
import { createMemoryStore, scriptedHarness } from "@threadkeep/testkit";
import { interleave, repeat } from "../measure.js";

const command = "echo hi";
const TURNS = 10;

export default async function* hands({ dir }) {
  if (!(await sandboxHands().check()).ready) return skipWithout("bubblewrap");
  const workspace = join(dir, "workspace");
  mkdirSync(workspace);
  const sandbox = sandboxHands().provision({ resources: { workspace } });
  const checked = (run) => async () => {
    const output = await run();
    if (output !== "hi\n") throw new Error(output);
  };
  try {
    const { floor, subject } = await interleave(21, {
      floor: () => repeat(50, checked(bareSpawn)),
      subject: () =>
        repeat(
          50,
          checked(() => sandbox.execute("run", { command })),
        ),
    });
    yield {
      name: "A command in a warm sandbox",
      value: subject.microseconds,
      unit: "µs",
      against: ["a bare spawn", floor.microseconds],
      atMost: 2,
    };
  } finally {
    await sandbox.close();
  }

  if ((await sandboxesIn(workspace, { callsTool: true })) !== 1) throw new Error("A sandbox went uncounted.");
  let spared = 0;
  for (let turn = 0; turn < TURNS; turn++) if ((await sandboxesIn(workspace, {})) === 0) spared++;
  yield {
    name: `Turns of ${TURNS} with no tool that start no sandbox`,
    value: spared,
    unit: "turns",
    atLeast: TURNS,
  };
}

/** Runs one sandboxed turn, and counts the sandboxes on its workspace as it ends. */
async function sandboxesIn(workspace, { callsTool }) {
  let count;
  const harness = scriptedHarness({
    async script(turn, { sandbox }) {
      if (callsTool) await sandbox.execute("run", { command });
      turn.emitEvent({ type: "agent.text", data: { text: "Done." } });
      count = readdirSync("/proc").filter((pid) => isSandbox(pid, workspace)).length;
    },
  });
  const store = createMemoryStore();
  const backend = createBackend({ store });
  const runner = createRunner({
    store,
    harnesses: [{ ...harness, usesSandbox: true }],
    hands: { isolated: sandboxHands },
    workspace: { cwd: workspace },
  });
  try {
    const { cursor } = await backend.send("bench", { text: "Hello", harness: "scripted", sandbox: true });
    for await (const event of backend.follow("bench", { after: cursor })) {
      if (event.type === "turn.completed") return count;
      if (event.type === "turn.blocked" || isTurnEnd(event)) throw new Error(JSON.stringify(event.data));
    }
  } finally {
    for (const part of [runner, backend, store]) await part.close();
  }
}

/** Whether it is process 1 of a sandbox on this workspace. */
function isSandbox(pid, workspace) {
  try {
    const read = (name) => readFileSync(`/proc/${pid}/${name}`, "utf8");
    return read("cmdline").split("\0").includes(workspace) && /^NSpid:.*\t1$/m.test(read("status"));
  } catch {
    return false;
  }
}

async function bareSpawn() {
  const child = spawn("/bin/sh", ["-c", command], { env: {}, stdio: ["ignore", "pipe", "ignore"] });
  const [output] = await Promise.all([text(child.stdout), once(child, "close")]);
  return output;
}

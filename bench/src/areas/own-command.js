import { join } from "node:path";
import { startStandInModel } from "@threadkeep/test-fixtures/real-agents/stand-in-model.ts";
import { openChat } from "../chat.js";
import { TOKEN } from "../load.js";
import { BIN, interleave, runNode } from "../measure.js";
import { contendersFor, withCpu } from "../real-agents.js";
import { makeRepository } from "../repositories.js";
import { serveProject } from "../servers.js";

const TEXT = "Say hello, please.";
const REPLY = "Hello.";
const NAMES = { claude: ["Claude Code", "claude -p"], codex: ["Codex", "codex exec"] };

export default async function* ownCommand({ dir }) {
  const model = await startStandInModel(() => REPLY);
  try {
    for (const id of Object.keys(NAMES)) yield* shortTurns(id, join(dir, id), model.url);
  } finally {
    await model.close();
  }
}

async function* shortTurns(id, parent, modelUrl) {
  const dir = await makeRepository(join(parent, "project"), 100);
  const { own, bare, ours, env } = contendersFor(id, { dir, home: join(parent, "home"), modelUrl });
  const cold = await interleave(7, {
    own: () => withCpu(() => own(TEXT)),
    bare: () => withCpu(() => bare(TEXT)),
    ours: () => withCpu(() => ours(TEXT)),
  });
  const server = await serveProject(dir, env);
  const served = [
    BIN,
    "run",
    "--url",
    `http://127.0.0.1:${server.port}`,
    "--harness",
    id,
    "-c",
    "warm",
    TEXT,
  ];
  const chat = await openChat(id, { dir, env });
  const warm = await interleave(7, {
    own: () => own(TEXT),
    chat: () => chat.say(TEXT, REPLY),
    ours: () => runNode(served, { dir, env: { THREADKEEP_TOKEN: TOKEN } }),
  }).finally(() => Promise.all([server.stop(), chat.leave()]));
  if ([...Object.values(cold), warm.ours, warm.chat].some(({ bytes }) => bytes < REPLY.length))
    throw new Error("A reply was not printed.");

  const [name, command] = NAMES[id];
  const unit = "ms";
  yield {
    name: `${name}: a short cold turn`,
    value: cold.ours.ms,
    unit,
    against: [command, cold.own.ms],
    atMost: 2,
  };
  yield { name: "  its adapter alone", value: cold.bare.ms, unit, against: [command, cold.own.ms] };
  yield {
    name: "  its CPU",
    value: cold.ours.cpuMs,
    unit,
    against: ["the adapter alone", cold.bare.cpuMs],
    atMost: 1.3,
  };
  yield {
    name: "  a warm turn in a chat",
    value: warm.chat.ms,
    unit,
    against: [command, warm.own.ms],
    atMost: 0.5,
  };
  yield {
    name: "  a warm turn, run --url",
    value: warm.ours.ms,
    unit,
    against: [command, warm.own.ms],
    atMost: 0.5,
  };
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { TOKEN } from "../load.js";
import { AGENT, BIN, interleave, runNode } from "../measure.js";
import { lacksNodeFor, peerPath } from "../peers.js";
import { serveAgent } from "../servers.js";

const SHORT = { text: "echo Hello", bytes: 5, rounds: 5, atMost: 0.5 };
const CHUNKS = { text: "stream 20000", bytes: 200_000, rounds: 3, atMost: 0.25 };
const HISTORY_TURNS = 10;

export default async function* acpx({ dir }) {
  if (lacksNodeFor("acpx")) return;
  const starts = join(dir, "starts");
  const countStarts = () => readFileSync(starts, "utf8").split("\n").length;
  const agent = `'${process.execPath}' '${AGENT}' --sessions '${join(dir, "sessions")}'`;
  const warmAgent = `${agent} --pids '${starts}'`;
  const cli = peerPath("node_modules/acpx/dist/cli.js");
  // Of its formats, this one prints the least: the reply alone, at the end.
  const peer = (...args) => runNode([cli, "--agent", warmAgent, "--format", "quiet", ...args], { dir });
  const ours = (...args) => runNode([BIN, "run", ...args], { dir, env: { THREADKEEP_TOKEN: TOKEN } });
  const server = await serveAgent(dir, "served", warmAgent);

  const contenders = (id, text) => ({
    peer: () => peer("prompt", "-s", id, text),
    served: () => ours("--url", `http://127.0.0.1:${server.port}`, "--harness", "custom", "-c", id, text),
    plain: () => ours("--store", "plain", "--agent", agent, "-c", id, text),
  });

  async function* compare(name, id, { text, bytes, rounds, atMost }) {
    const before = countStarts();
    const times = await interleave(rounds, contenders(id, text));
    if (countStarts() - before > 2) throw new Error("An agent was not kept warm.");
    if (Object.values(times).some((it) => it.bytes < bytes)) throw new Error("A reply was not printed.");
    const row = { unit: "ms", against: ["acpx", times.peer.ms], atMost };
    yield { ...row, name: `${name}, run --url`, value: times.served.ms };
    yield { ...row, name: `${name}, plain run`, value: times.plain.ms };
  }

  const ids = ["short", "long"];
  try {
    for (const id of ids) await peer("sessions", "new", "--name", id);
    yield* compare("A short turn", "short", SHORT);
    yield* compare("20,000 chunks", "long", CHUNKS);
    for (let turns = CHUNKS.rounds + 1; turns < HISTORY_TURNS; turns++)
      await Promise.all(Object.values(contenders("long", CHUNKS.text)).map((run) => run()));
    yield* compare("A turn in a long history", "long", { ...SHORT, rounds: 3 });
  } finally {
    await Promise.allSettled([server.stop(), ...ids.map((id) => peer("sessions", "close", id))]);
  }
}

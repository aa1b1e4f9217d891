import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { BIN } from "../measure.js";

const CALL = { index: 0, id: "c", function: { name: "run", arguments: '{"command":"true"}' } };

/** A model that makes one tool call if the message is "work", and otherwise only answers. */
async function answer(request, response) {
  const { messages } = await json(request);
  const choice =
    messages.at(-1).content === "work"
      ? { delta: { tool_calls: [CALL] }, finish_reason: "tool_calls" }
      : { delta: { content: "Done" }, finish_reason: "stop" };
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`);
}

/** A script stands before bubblewrap on PATH and notes each start, so that no short one is missed. */
export default async function* model({ dir }) {
  const [home, cwd, tally] = ["home", "project", "tally"].map((name) => join(dir, name));
  for (const path of [home, cwd]) mkdirSync(path);
  // The hands take no program from under node_modules, where `dir` may lie.
  const bin = mkdtempSync(join(tmpdir(), "bench-model-"));
  const bubblewrap = execFileSync("sh", ["-c", "command -v bwrap"], { encoding: "utf8" }).trim();
  const script = `#!/bin/sh
for last; do :; done
if [ "$last" = : ]; then echo probe; else echo sandbox; fi >> '${tally}'
exec '${bubblewrap}' "$@"
`;
  writeFileSync(join(bin, "bwrap"), script, { mode: 0o755 });

  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  const env = {
    PATH: `${bin}:/usr/bin:/bin`,
    HOME: home,
    GIT_CEILING_DIRECTORIES: dir,
    OPENAI_COMPATIBLE_BASE_URL: `http://127.0.0.1:${server.address().port}`,
  };
  async function startsFor(message) {
    writeFileSync(tally, "");
    const turn = ["--harness", "model", "--model", "compatible/bench", "--sandbox", "--approve", "all"];
    const running = promisify(execFile)(process.execPath, [BIN, "run", ...turn, message], { cwd, env });
    running.child.stdin.end();
    await running;
    const starts = readFileSync(tally, "utf8").split("\n");
    return (kind) => starts.filter((start) => start === kind).length;
  }

  try {
    const [talk, work] = [await startsFor("talk"), await startsFor("work")];
    yield {
      name: "Sandboxes for a turn with no tool call",
      value: talk("sandbox"),
      unit: "started",
      atMost: 0,
    };
    yield { name: "Probes that bubblewrap works, for that turn", value: talk("probe"), unit: "started" };
    yield { name: "Sandboxes for a turn with one", value: work("sandbox"), unit: "started", atLeast: 1 };
  } finally {
    server.close();
    rmSync(bin, { recursive: true });
  }
}

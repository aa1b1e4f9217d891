// An ACP agent with no model, for tests and benchmarks. README.md lists what a message can tell it to do.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";
import { frame, request, send, serve } from "./wire.js";

const { values: flags } = parseArgs({
  options: { sessions: { type: "string" }, pids: { type: "string" } },
  allowPositionals: true,
});
const notePid = (pid) => flags.pids && appendFileSync(flags.pids, `${pid}\n`);
notePid(process.pid);

let sessionId;
let cancel = () => {};
let stubborn = false;
const notification = (update) => ({ method: "session/update", params: { sessionId, update } });
const chunk = (text) =>
  notification({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
const say = (text) => void send(chunk(text));
const cancelled = () => new Promise((resolve) => (cancel = () => resolve("cancelled")));

/** Asks for approval of a call, and if it is allowed, does the work. */
async function ask(call, work) {
  const toolCallId = randomUUID();
  const finish = (status) => send(notification({ sessionUpdate: "tool_call_update", toolCallId, status }));
  send(notification({ sessionUpdate: "tool_call", toolCallId, status: "pending", ...call }));
  const { outcome } = await request("session/request_permission", {
    sessionId,
    toolCall: { toolCallId },
    options: ["allow_always", "allow_once", "reject_once"].map((kind) => ({
      optionId: kind,
      name: kind,
      kind,
    })),
  });
  if (outcome?.outcome !== "selected") return "cancelled";
  const allowed = outcome.optionId === "allow_once";
  if (allowed) work();
  finish(allowed ? "completed" : "failed");
  say(allowed ? "done" : "denied");
}

const commands = {
  echo: (words) => say(words.join(" ")),
  prompt: (_words, _briefing, whole) => say(whole),
  env: ([name]) => say(process.env[name] ?? "unset"),
  stream([count]) {
    let lines = "";
    for (let index = 0; index < Number(count); index++) lines += frame(chunk(`chunk ${index}\n`));
    process.stdout.write(lines);
  },
  sleep: ([ms]) => Promise.race([delay(Number(ms)), cancelled()]),
  async until([file]) {
    const stopped = cancelled();
    while (!existsSync(file)) if (await Promise.race([delay(20), stopped])) return "cancelled";
  },
  append([file, ...words], briefing) {
    const text = words.join(" ");
    const command = `echo ${text} >> ${file}`;
    // A model would read in the briefing that an earlier attempt did this.
    const reports = briefing.split("\n").filter((line) => line.includes(command));
    if (reports.some((line) => /\b(completed|finished)\b/.test(line))) return say("already done");
    const call = { kind: "execute", title: command, rawInput: { command } };
    return ask(call, () => appendFileSync(file, `${text}\n`));
  },
  write([file, ...words]) {
    const diff = { type: "diff", path: resolve(file), oldText: null, newText: `${words.join(" ")}\n` };
    return ask({ kind: "edit", title: `Write ${file}`, content: [diff] }, () =>
      writeFileSync(file, diff.newText),
    );
  },
  wait() {
    say("waiting");
    return cancelled();
  },
  async child() {
    const script = "trap '' TERM HUP INT; echo; exec sleep 600";
    const child = spawn("/bin/sh", ["-c", script], { detached: true, stdio: ["ignore", "pipe", "ignore"] });
    notePid(child.pid);
    await new Promise((resolve) => child.stdout.once("data", resolve));
    say(`child ${child.pid}\n`);
  },
  async hang() {
    stubborn = true;
    process.on("SIGTERM", () => {});
    await commands.child();
    await delay(600_000);
  },
  stop: ([reason]) => reason,
  fail(words) {
    throw new Error(words.join(" "));
  },
  exit([code]) {
    process.stderr.write("exiting on request\n", () => process.exit(Number(code)));
    return new Promise(() => {});
  },
};

const modes = {
  currentModeId: "default",
  availableModes: ["default", "read-only"].map((id) => ({ id, name: id })),
};

serve(
  {
    initialize: () => ({
      protocolVersion: 1,
      agentCapabilities: { loadSession: Boolean(flags.sessions), promptCapabilities: { image: true } },
    }),
    "session/new"() {
      sessionId = randomUUID();
      if (flags.sessions) mkdirSync(join(flags.sessions, sessionId), { recursive: true });
      return { sessionId, modes };
    },
    "session/load"(params) {
      if (!existsSync(join(flags.sessions, params.sessionId)))
        throw { code: -32002, message: "No such session" };
      sessionId = params.sessionId;
      say("replayed history");
      return { modes };
    },
    "session/set_mode": () => ({}),
    "session/cancel": () => cancel(),
    async "session/prompt"({ prompt }) {
      const texts = prompt.filter(({ type }) => type === "text").map(({ text }) => text);
      const message = texts.at(-1) ?? "";
      for (const step of message.split("; ")) {
        const [name, ...words] = step.split(" ");
        const stopReason = Object.hasOwn(commands, name)
          ? await commands[name](words, texts.slice(0, -1).join("\n"), texts.join("\n"))
          : say(step);
        if (stopReason) return { stopReason };
      }
      return { stopReason: "end_turn" };
    },
  },
  () => stubborn || process.exit(0),
);

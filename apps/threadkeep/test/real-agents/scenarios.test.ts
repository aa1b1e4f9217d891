// The same scenarios for every real agent. Only the model behind it is a stand-in.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isRunning } from "@threadkeep/test-fixtures/processes.ts";
import { realAgents } from "@threadkeep/test-fixtures/real-agents/agents.ts";
import { createProject } from "@threadkeep/test-fixtures/real-agents/project.ts";
import { describe, expect, test, vi } from "vitest";

const set = process.env.THREADKEEP_TEST_AGENTS ?? "main";
const agents = Object.values(realAgents).filter((agent) => agent.set === set);

/** Runs until it is killed. Claude Code refuses a long bare `sleep`. */
const ENDLESS = "sh -c 'echo $$ > pid; until false; do sleep 1; done'";

const dataOf = ({ lines }, type) => lines.filter((line) => line.type === type).map(({ data }) => data);
const textOf = (run) =>
  dataOf(run, "agent.text")
    .map(({ text }) => text)
    .join("");
const expectExit = (run, code) => expect(run.code, run.printed).toBe(code);
const until = (condition) => vi.waitUntil(condition, { timeout: 90_000, interval: 50 });

describe.each(agents)("$id", { timeout: 180_000 }, (agent) => {
  /** `act` answers a prompt that says "Do the task"; the model greets any other, and reports after a tool. */
  async function setUp(act?) {
    const project = await createProject(agent, (request) => {
      if (request.prompt.includes("Do the task")) return act(request);
      return request.afterTool ? "The tool has answered." : "Hello from the stand-in model.";
    });
    const path = (name) => join(project.dir, name);
    const read = (name) => (existsSync(path(name)) ? readFileSync(path(name), "utf8") : undefined);
    const start = (...args) => project.start("run", "-c", "c", "--harness", agent.id, ...args);
    return { ...project, path, read, start, run: (...args) => start(...args).done };
  }

  test("streams a reply from the model that was asked for", async () => {
    const { run, model } = await setUp();
    const turn = await run("--model", agent.otherModel, "Greet me");
    expectExit(turn, 0);
    expect(textOf(turn)).toBe("Hello from the stand-in model.");
    const asked = model.requests.filter(({ prompt }) => prompt.includes("Greet me"));
    expect(asked.map(({ model }) => model)).toContainEqual(
      expect.stringContaining(agent.otherModel.split("/").at(-1)),
    );
  });

  test("asks for approval with a diff, and then writes the file", async () => {
    const { run, path, read } = await setUp(() => agent.write(path("note.txt"), "written\n"));
    const turn = await run("--approve", "all", "Do the task");
    expectExit(turn, 0);
    expect(dataOf(turn, "approval.requested")).toMatchObject([
      { action: { kind: "edit", diffs: [{ path: "note.txt", newText: "written\n" }] } },
    ]);
    expect(dataOf(turn, "approval.used")).toHaveLength(1);
    expect(read("note.txt")).toBe("written\n");
  });

  test("writes nothing when it is denied, and completes the turn", async () => {
    const { run, path, read } = await setUp(() => agent.write(path("note.txt"), "written\n"));
    const turn = await run("--approve", "none", "Do the task");
    expectExit(turn, 0);
    expect(dataOf(turn, "approval.decided")).toMatchObject([{ decision: "deny" }]);
    expect(read("note.txt")).toBeUndefined();
  });

  test("is cancelled from another process, and its command stops", async () => {
    const { start, threadkeep, read } = await setUp(() => agent.run(ENDLESS, "Wait"));
    const running = start("--approve", "all", "Do the task");
    const pid = Number(await until(() => read("pid")));
    expect(isRunning(pid)).toBe(true);
    expectExit(await threadkeep("cancel", "c"), 0);
    expectExit(await running.done, 4);
    expect(isRunning(pid)).toBe(false);
  });

  test("is killed mid-turn, and resumes its own session with the earlier turns", async () => {
    let killed = false;
    const { run, start, threadkeep, read, model } = await setUp(() =>
      killed ? "Carrying on." : agent.run(ENDLESS, "Wait"),
    );
    expectExit(await run("Remember the word quince"), 0);
    const running = start("--approve", "all", "Do the task");
    const pid = Number(await until(() => read("pid")));
    running.child.kill("SIGKILL");
    await running.done;
    killed = true;

    const resumed = await threadkeep("resume", "c");
    expectExit(resumed, 0);
    expect(isRunning(pid)).toBe(false);
    expect(dataOf(resumed, "turn.started").at(-1)).toMatchObject({ attempt: 2, context: "resumed" });
    expect(textOf(resumed)).toContain("Carrying on.");
    const { transcript } = model.requests.findLast(({ prompt }) => prompt.includes("Do the task"));
    expect(transcript).toContain("Remember the word quince");
    expect(transcript).toContain("Hello from the stand-in model.");
  });

  test("parks, is approved from another process, and acts once though the model words it anew", async () => {
    const command = "echo once >> log.txt";
    let description = "Add a line";
    const { run, threadkeep, read } = await setUp(() => agent.run(command, description));
    expectExit(await run("Do the task"), 3);
    expect(read("log.txt")).toBeUndefined();

    const [{ approvalId, digest, action }] = (await threadkeep("approvals")).lines;
    expect(action).toMatchObject({ kind: "execute", input: { command } });
    expectExit(await threadkeep("approve", "c", "--approval", approvalId, "--digest", digest), 0);
    description = "Append to the log, as was approved";
    expectExit(await threadkeep("resume", "c"), 0);
    expect(read("log.txt")).toBe("once\n");
    const log = await threadkeep("events", "c");
    expect(dataOf(log, "approval.requested")).toHaveLength(1);
    expect(dataOf(log, "approval.used")).toMatchObject([{ approvalId }]);
  });

  test("fails the turn when the model refuses the request", async () => {
    const turn = await (await setUp(() => ({ status: 400 }))).run("Do the task");
    expectExit(turn, 1);
    expect(dataOf(turn, "turn.failed")[0].error.message).toContain("The stand-in model refuses");
  });

  // opencode reports a rejected key as it does any other error.
  if (agent.id !== "opencode") {
    test("blocks the turn while its key is rejected, and runs it once that is put right", async () => {
      let accepted = false;
      const { run, threadkeep } = await setUp(() => (accepted ? "Logged in." : { status: 401 }));
      const turn = await run("Do the task");
      expectExit(turn, 1);
      expect(turn.lines.at(-1).error?.code, turn.printed).toBe("agent_login_required");
      accepted = true;
      expect(textOf(await threadkeep("resume", "c"))).toContain("Logged in.");
    });
  }

  test("starts a project's MCP server only once the project is trusted", async () => {
    // An agent starts it in the background, and the end of the turn would cut that off.
    const { run, path, read } = await setUp(() => until(() => read("started") === "").then(() => "Done."));
    const [name, content] = agent.projectServer(["touch", path("started")]);
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
    const turn = await run("--key", "k", "Greet me");
    if (agent.id === "codex") expect(turn.lines.at(-1).error.code).toBe("untrusted");
    else expectExit(turn, 0);
    expect(read("started")).toBeUndefined();

    // Gemini CLI keeps its own record of which folders are trusted.
    if (agent.id === "gemini") return;
    expectExit(await run("--trust-project", "Do the task"), 0);
    expect(read("started")).toBe("");
  });
});

import { expect, test } from "vitest";
import { agent, newProject } from "../project.ts";
import { served } from "../server/server.ts";
import { startBridge } from "./bridge.ts";

test.for([
  ["SIGKILL", (child) => child.kill("SIGKILL"), null],
  ["SIGTERM", (child) => child.kill("SIGTERM"), 0],
  ["the end of its input", (child) => child.stdin.end(), 0],
])(
  "after %s mid-turn, a new bridge returns the finished turn, and the key sends nothing new",
  async ([, end, code]) => {
    const tk = newProject();
    const first = await startBridge(tk, agent);
    const text = "append a.txt once; echo finished";
    const receipt = await first.send(text);
    const { status, approval } = await first.wait();
    expect(status).toBe("waiting");
    end(first.child);
    expect((await first.done).code).toBe(code);

    const second = await startBridge(tk, [...agent, "--allow-decide"]);
    expect(await second.send(text)).toEqual({ ...receipt, duplicate: true });
    const { approvalId, digest } = approval;
    await second.call("decide_approval", { conversationId: "c", approvalId, digest, decision: "allow" });
    expect(await second.wait()).toMatchObject({
      status: "completed",
      reply: expect.stringContaining("finished"),
    });
    expect((await tk.sh("cat a.txt")).stdout).toBe("once\n");
    expect((await tk.types("c")).filter((type) => type === "message.admitted")).toHaveLength(1);
  },
);

test("a bridge that is killed while its agent works leaves a turn that the next one finishes", async () => {
  const tk = newProject();
  const first = await startBridge(tk, agent);
  const text = "echo begun; until go; echo finished";
  await first.send(text);
  let events = [];
  while (events.length === 0)
    ({ events } = await first.call("read_events", { conversationId: "c", type: "agent.text" }));
  first.child.kill("SIGKILL");
  await first.done;
  tk.write("go", "");
  const second = await startBridge(tk, agent);
  expect(await second.wait()).toMatchObject({
    status: "completed",
    reply: expect.stringContaining("finished"),
  });
  expect((await second.send(text)).duplicate).toBe(true);
  expect(await tk.types("c")).toContain("turn.interrupted");
});

test("stdout holds only protocol, whatever code in the process prints", async () => {
  const tk = newProject();
  tk.write(
    "noisy.cjs",
    `process.on("SIGUSR2", () => { console.log("logged"); process.stdout.write("written\\n"); });`,
  );
  const bridge = await startBridge(tk, [], { env: { NODE_OPTIONS: "--require ./noisy.cjs" } });
  bridge.child.kill("SIGUSR2");
  await bridge.sees("logged\nwritten\n", "stderr");
  expect((await bridge.call("health")).status).toBe("ok");
  bridge.child.stdin.end();
  expect((await bridge.done).values.map(({ id }) => id)).toEqual([1, 2]);
});

test("a broken or untrusted config is a tool's error, and a call works once it is put right", async () => {
  const tk = newProject();
  tk.write("threadkeep.json", '{ "profles": {} }');
  const bridge = await startBridge(tk);
  expect((await bridge.call("health")).error).toMatchObject({
    code: "invalid",
    message: expect.stringContaining("profles"),
  });
  tk.write("threadkeep.json", { defaultHarness: "shell" });
  expect((await bridge.send("ls")).error).toMatchObject({
    code: "untrusted",
    hint: expect.stringContaining("threadkeep trust"),
  });
  await tk.run(["trust", "--yes"]);
  expect((await bridge.call("health")).status).toBe("ok");
});

test("a deny rule that is added while the bridge runs holds for the next turn", async () => {
  const tk = newProject();
  tk.write("config.json", { rules: [{ decision: "allow" }] }, tk.home);
  const bridge = await startBridge(tk, agent);
  expect((await bridge.ask("append a.txt x")).reply).toBe("done");
  tk.write("config.json", { rules: [{ decision: "deny" }] }, tk.home);
  expect((await bridge.ask("append a.txt y")).reply).toBe("denied");
});

test("a variable that is empty, or only its own name, is unset", async () => {
  const env = { THREADKEEP_URL: "$THREADKEEP_URL", THREADKEEP_DEPTH: `\${THREADKEEP_DEPTH}`, BLANK: "" };
  const tk = newProject();
  tk.write("config.json", { env: ["BLANK"] }, tk.home);
  const bridge = await startBridge(tk, agent, { env });
  expect((await bridge.ask("env THREADKEEP_DEPTH")).reply).toBe("1");
  expect((await bridge.ask("env BLANK")).reply).toBe("unset");
});

test("depth grows through the bridge and through the command line, and ends at the limit", async () => {
  const tk = newProject({ env: { THREADKEEP_DEPTH: "3" } });
  expect((await (await startBridge(tk, agent)).send("hi")).error.code).toBe("forbidden");
  expect(
    (await (await startBridge(tk, [...agent, "--max-depth", "4"])).ask("env THREADKEEP_DEPTH")).reply,
  ).toBe("4");
  expect((await tk.run(["run", ...agent, "env THREADKEEP_DEPTH"])).stdout.trim()).toBe("4");
});

test("with --no-runner and nobody else up, nothing is queued", async () => {
  const bridge = await startBridge(newProject(), ["--no-runner"]);
  expect((await bridge.send("ls", { harness: "shell" })).error.code).toBe("not_ready");
  expect((await bridge.call("list_conversations")).conversations).toEqual([]);
});

test("with a URL the server runs the turn, and offers no MCP of its own unasked", async () => {
  const { client, server, tk } = await served(agent);
  expect((await (await startBridge(client)).ask("echo far")).reply).toBe("far");
  expect((await fetch(`${server.url}/mcp`, { method: "POST", body: "{}" })).status).toBe(404);
  expect((await tk.json(["serve", "--port", "0", "--allow-decide"])).error.message).toContain("needs --mcp");
});

import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, request } from "node:http";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { agent, agentPath, newProject } from "../project.ts";
import { ADMIN, served } from "../server/server.ts";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

async function official(name, args, cwd) {
  const program = pathOf(`../../../../test-fixtures/real-agents/mcp-tools/node_modules/.bin/${name}`);
  if (!existsSync(program))
    throw new Error(`${name} is not installed. Run: node test-fixtures/real-agents/install.js mcp-tools`);
  const running = promisify(execFile)(process.execPath, [program, ...args], { cwd });
  onTestFinished(() => void running.child.kill());
  return (await running.catch((error) => Promise.reject(new Error(error.message + error.stdout)))).stdout;
}

/** The suite cannot send a token. This adds one, and passes all else on as it came, `Host` included. */
async function withToken(url) {
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${ADMIN}` };
    const onward = request(`${url}/mcp`, { method: incoming.method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}/mcp`;
}

test("the Inspector lists the tools on stdio, finds their schemas portable, and delegates", async () => {
  const tk = newProject();
  tk.write("config.json", { harnesses: { mine: { command: ["node", agentPath] } } }, tk.home);
  const server = [process.execPath, pathOf("../../dist/bin.js"), "mcp", "-e", `THREADKEEP_HOME=${tk.home}`];
  const inspect = async (...args) =>
    JSON.parse(await official("mcp-inspector", ["--cli", ...server, "--method", ...args], tk.dir));
  const call = (name, ...args) => inspect("tools/call", "--tool-name", name, "--tool-arg", ...args);

  const names = (await inspect("tools/list", "--strict")).tools.map(({ name }) => name);
  expect([names.includes("send_message"), names.includes("decide_approval")]).toEqual([true, false]);
  await call("send_message", "conversationId=c", "key=k", "harness=mine", "text=echo inspected");
  expect((await call("wait_for_turn", "conversationId=c")).structuredContent).toMatchObject({
    status: "completed",
    reply: "inspected",
  });
});

test("the Inspector delegates over HTTP, with a token", async () => {
  const { server, tk } = await served(["--mcp", ...agent]);
  const target = ["--cli", `${server.url}/mcp`, "--header", `Authorization: Bearer ${ADMIN}`];
  const call = (name, ...args) =>
    official(
      "mcp-inspector",
      [...target, "--method", "tools/call", "--tool-name", name, "--tool-arg", ...args],
      tk.dir,
    );
  await call("send_message", "conversationId=c", "key=k", "text=echo inspected");
  expect(JSON.parse(await call("wait_for_turn", "conversationId=c")).structuredContent.reply).toBe(
    "inspected",
  );
});

test("the conformance scenarios that apply to a tools server pass", async () => {
  const { server, tk } = await served(["--mcp", "--allow-decide"]);
  const url = await withToken(server.url);
  for (const scenario of ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"]) {
    const report = await official("conformance", ["server", "--url", url, "--scenario", scenario], tk.dir);
    expect(report, scenario).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
  }
});

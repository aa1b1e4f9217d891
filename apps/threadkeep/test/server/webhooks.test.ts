import { execFileSync } from "node:child_process";
import { lacks, startPostgres } from "@threadkeep/test-fixtures/postgres.js";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { startReceiver } from "@threadkeep/test-fixtures/webhook-receiver.ts";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { allowedShell, newProject, shell } from "../project.ts";
import { startService } from "./server.ts";

const SECRET = `whsec_${Buffer.alloc(32, 251).toString("base64")}`;
const SERVE = ["serve", "--port", "0"];

function configured(receiver, { env = {}, target = {}, settings = {} } = {}) {
  const tk = newProject({ env: { CHAT_SIGNING: SECRET, ...env } });
  const chat = { url: receiver.url, secretEnv: "CHAT_SIGNING", ...target };
  tk.write("config.json", { webhooks: { chat }, ...settings }, tk.home);
  return tk;
}

function summaryOf({ body, headers }) {
  const { type, data } = new Webhook(SECRET).verify(body, headers);
  return `${data.conversationId} ${type} ${data.title ?? data.outcome}`;
}

test("what a killed server was sending, and what happened while it was down, both arrive", async () => {
  const receiver = await startReceiver(() => undefined);
  const tk = configured(receiver, { target: { timeout: "2s" } });
  const server = await startService(tk, [...SERVE, "--no-runner"]);
  await tk.run(["run", "-c", "asks", ...shell, "echo hi"]);
  const [unanswered] = await receiver.until(1);
  await server.stop("SIGKILL");
  await tk.run(["run", "-c", "ends", ...shell, "--approve", "none", "true"]);

  receiver.requests.splice(0);
  receiver.answer = () => [200];
  await startService(tk, SERVE);
  const requests = await receiver.until((all) => new Set(all.map(summaryOf)).size === 2);
  const again = requests.find((request) => summaryOf(request) === "asks approval.pending echo hi");
  expect(again.headers["webhook-id"]).toBe(unanswered.headers["webhook-id"]);
  expect(requests.map(summaryOf)).toContainEqual(expect.stringMatching(/^ends turn.finished/));
});

test.skipIf(lacks("initdb"))("two servers on PostgreSQL send each webhook once", async () => {
  const [postgres, receiver] = [await startPostgres(), await startReceiver()];
  onTestFinished(postgres.close);
  const tk = configured(receiver, {
    env: { THREADKEEP_STORE: postgres.urlOf("postgres") },
    settings: { rules: [{ decision: "allow" }] },
  });
  const servers = await Promise.all([startService(tk, SERVE), startService(tk, SERVE)]);
  const ids = ["a", "b", "c", "d"];
  await Promise.all(ids.map((id) => tk.run(["send", id, ...shell, "true"])));
  await receiver.until(ids.length);
  await Promise.all(servers.map(({ stop }) => stop()));
  expect(receiver.requests.map(summaryOf).sort()).toEqual(ids.map((id) => `${id} turn.finished completed`));
});

test("a server on a git remote sends what another clone did while it was down", async () => {
  const [receiver, remote] = [await startReceiver(), tempDir()];
  execFileSync("git", ["init", "--quiet", "--bare", remote]);
  const env = { THREADKEEP_STORE: "git:.", THREADKEEP_REMOTE: remote };
  const tk = configured(receiver, { env });
  await (await startService(tk, SERVE)).stop();
  await newProject({ env }).run(["run", "-c", "asks", ...shell, "echo hi"]);
  const server = await startService(tk, SERVE);
  expect((await receiver.until(1)).map(summaryOf)).toEqual(["asks approval.pending echo hi"]);
  await server.stop();
  const commits = execFileSync("git", [
    "-C",
    remote,
    "rev-list",
    "--count",
    "refs/threadkeep/_records/webhooks",
  ]);
  expect(Number(commits)).toBe(3);
});

test("no list of variables gives an agent the secret, and it is masked where one finds it", async () => {
  const tk = configured(await startReceiver(), {
    env: { COPY: SECRET },
    settings: { env: ["CHAT_SIGNING", "COPY"] },
  });
  tk.write("notes", `${SECRET}\n`);
  const { stdout } = await tk.run(["run", ...allowedShell, 'echo "[$CHAT_SIGNING$COPY]"; cat notes']);
  expect(stdout).toBe("[]\n[secret:webhook-secret]\n");
});

test("serve does not start without a sound secret, and never quotes one", async () => {
  const receiver = await startReceiver();
  const pasted = `whsec_${"A".repeat(32)}`;
  for (const [options, message] of [
    [{ env: { CHAT_SIGNING: " " } }, "needs its secret in CHAT_SIGNING"],
    [{ env: { CHAT_SIGNING: pasted.slice(1) } }, 'is not "whsec_" followed by Base64'],
    [{ target: { secretEnv: pasted } }, "not be the secret"],
  ]) {
    const { code, stderr } = await configured(receiver, options).run(SERVE);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stderr).not.toContain("AAAA");
  }
});

test("a project cannot set a target, trusted or not", async () => {
  const tk = newProject();
  tk.write("threadkeep.json", { webhooks: { chat: { url: (await startReceiver()).url, secretEnv: "X" } } });
  const { code, stderr } = await tk.run([...SERVE, "--trust-project"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('sets "webhooks", which a project may not')]);
});

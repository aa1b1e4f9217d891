import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { agentPath, allowedShell, newProject, shell } from "./project.ts";

const allowEcho = { rules: [{ kind: "execute", match: "echo *", decision: "allow" }] };

test("a project's config takes effect only while that exact content is trusted in that place", async () => {
  const tk = newProject();
  const echo = (options?) => tk.json(["run", ...shell, "echo hi"], options);
  tk.write("threadkeep.json", allowEcho);
  expect((await echo()).error).toMatchObject({ code: "untrusted", class: "operator" });
  expect(await tk.json(["ls"])).toMatchObject({ code: 0, stdout: "" });
  expect((await tk.run(["run", "--trust-project", ...shell, "echo hi"])).code).toBe(0);
  expect((await echo()).error.code).toBe("untrusted");

  expect((await tk.run(["trust"])).stdout).toContain('"match":"echo *"');
  expect((await echo()).code).toBe(0);
  cpSync(tk.dir, `${tk.dir}-copy`, { recursive: true });
  expect((await echo({ cwd: `${tk.dir}-copy` })).error.code).toBe("untrusted");
  tk.write("threadkeep.json", `${JSON.stringify(allowEcho)} `);
  expect((await echo()).error.message).toContain("has changed");

  await tk.run(["trust"]);
  await tk.run(["trust", "--revoke"]);
  expect((await echo()).error.code).toBe("untrusted");
});

test("a flag beats the environment, which beats the project, which beats the user", async () => {
  const tk = newProject();
  const env = { THREADKEEP_STORE: "from-env" };
  const storesIn = async (path, args, options?) => {
    await tk.run(["send", "a", ...shell, "true", ...args], options);
    expect(existsSync(join(path, "conversations/a"))).toBe(true);
  };
  tk.write("config.json", { store: "from-user" }, tk.home);
  await storesIn(join(tk.home, "from-user"), []);
  tk.write("threadkeep.json", { store: "from-project" });
  expect((await tk.json(["ls"])).error.code).toBe("untrusted");
  tk.write("deep/file", "");
  await storesIn(join(tk.dir, "from-project"), ["--trust-project"], { cwd: join(tk.dir, "deep") });
  await storesIn(join(tk.dir, "from-env"), [], { env });
  await storesIn(join(tk.dir, "from-flag"), ["--store", "from-flag"], { env });
});

test("work trees share their repository's store; outside one it is .threadkeep", async () => {
  const tk = newProject();
  await tk.sh(
    "git -c user.name=t -c user.email=t@t commit -q --allow-empty -m x && git worktree add -q ../linked",
  );
  await tk.run(["send", "a", ...shell, "true"], { cwd: join(tk.dir, "../linked") });
  expect((await tk.json(["ls"])).values).toHaveLength(1);
  await tk.run(["send", "b", ...shell, "true"], { cwd: tk.home });
  expect(existsSync(join(tk.home, ".threadkeep/conversations/b"))).toBe(true);
});

test("a deny rule beats --approve all, whichever file it is in", async () => {
  const tk = newProject();
  const deny = (match) => ({ rules: [{ match, decision: "deny" }] });
  tk.write("config.json", deny("touch user"), tk.home);
  tk.write("threadkeep.json", deny("touch root"));
  tk.write("app/threadkeep.json", deny("touch app"));
  for (const name of ["user", "root", "app", "free"]) {
    await tk.run(["run", "--trust-project", "--cwd", "app", ...allowedShell, `touch ${name}`]);
    expect(existsSync(join(tk.dir, "app", name))).toBe(name === "free");
  }
});

test("resume applies the rules of the directory that a turn was sent from", async () => {
  const tk = newProject();
  tk.write("app/threadkeep.json", { rules: [{ match: "touch *", decision: "deny" }] });
  await tk.run(["send", "a", "--trust-project", "--cwd", "app", ...shell, "touch ran"]);
  await tk.run(["send", "a", "true"]);
  expect((await tk.json(["resume", "--approve", "all"])).error.code).toBe("untrusted");
  expect((await tk.run(["resume", "--approve", "all", "--trust-project"])).code).toBe(1);
  expect(existsSync(join(tk.dir, "app/ran"))).toBe(false);
});

test("harnesses, profiles, variables and the workspace's name come from the config", async () => {
  const tk = newProject();
  tk.write("threadkeep.json", {
    workspace: "shop",
    env: ["COLOUR"],
    idleTimeout: "10m",
    harnesses: { mine: { command: ["node", agentPath] } },
    profiles: { writer: { harness: "mine", timeout: "1h", rules: [{ kind: "edit", decision: "allow" }] } },
  });
  await tk.run(["trust"]);
  const ran = await tk.run(["run", "-c", "a", "--profile", "writer", "env COLOUR; write a x"], {
    env: { COLOUR: "teal" },
  });
  expect(ran).toMatchObject({ code: 0, stdout: "teal\ndone\n" });
  const [{ data }] = (await tk.json(["events", "a", "--type", "message.admitted"])).values;
  expect(data).toMatchObject({
    harness: "mine",
    profile: "writer",
    timeoutMs: 3_600_000,
    workspace: { name: "shop" },
  });
});

test("an agent's own project files block it until they are trusted, and again when one is added", async () => {
  const tk = newProject();
  const mine = { command: ["node", agentPath], projectFiles: [".mine"] };
  tk.write("config.json", { defaultHarness: "mine", harnesses: { mine } }, tk.home);
  tk.write(".mine/hooks/start.sh", "true");
  tk.write("deep/file", "");
  const echo = () => tk.json(["run", "-c", "a", "echo hi"], { cwd: join(tk.dir, "deep") });
  expect((await echo()).error.code).toBe("untrusted");
  expect((await tk.run(["trust"])).stdout).toContain("hooks/start.sh");
  expect((await echo()).code).toBe(0);
  tk.write(".mine/hooks/more.sh", "");
  expect((await echo()).error.code).toBe("untrusted");
});

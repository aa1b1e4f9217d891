import { acpAgentSchema } from "@threadkeep/contract";
import { expect, test } from "vitest";
import { parseDescriptor, resolveHarnesses } from "./index.ts";

const agentOf = (id, options?) => resolveHarnesses(options).find((entry) => entry.id === id).agent;
const invalid = (words) =>
  expect.objectContaining({ code: "invalid", message: expect.stringMatching(words) });

test("each built-in agent is valid, and says how to install it and log in", () => {
  const entries = resolveHarnesses();
  expect(entries.map(({ id }) => id)).toEqual([
    "claude",
    "codex",
    "gemini",
    "opencode",
    "copilot",
    "shell",
    "model",
  ]);
  for (const { agent } of entries.filter(({ kind }) => kind === "acp")) {
    expect(acpAgentSchema.parse(agent)).toMatchObject({
      install: `threadkeep harness install ${agent.id}`,
      login: { hint: expect.any(String) },
    });
  }
});

test("a built-in agent with a command of the user's is installed with npm, which puts it on PATH", () => {
  const installOf = (gemini) => agentOf("gemini", { harnesses: { gemini } }).install;
  expect(installOf({ env: ["MY_KEY"] })).toBe("threadkeep harness install gemini");
  expect(installOf({ command: ["gemini", "--acp"] })).toBe("npm install -g @google/gemini-cli@latest");
});

test("a harness from the config joins the built-in ones, under its id in lower case", () => {
  const mine = { command: ["my-agent", "--provider", "gemini"], env: ["MY_API_KEY"] };
  expect(resolveHarnesses({ harnesses: { Mine: mine } }).at(-1)).toEqual({
    id: "mine",
    source: "config",
    kind: "acp",
    agent: { id: "mine", ...mine },
  });
});

test("an entry with a built-in's id changes what it gives, and adds to the variables", () => {
  const codex = agentOf("codex");
  const harnesses = { codex: { command: ["/opt/agent"], env: ["PROXY_KEY"], setEnv: { A: "1" } } };
  expect(agentOf("codex", { harnesses })).toEqual({
    ...codex,
    command: ["/opt/agent"],
    install: "npm install -g @agentclientprotocol/codex-acp@latest",
    env: [...codex.env, "PROXY_KEY"],
    setEnv: { ...codex.setEnv, A: "1" },
  });
});

test("--agent becomes the harness custom", () => {
  expect(resolveHarnesses({ agent: ["my-agent", "--acp"] }).at(-1)).toMatchObject({
    source: "flag",
    agent: { id: "custom", command: ["my-agent", "--acp"] },
  });
});

test.each([
  ["claude", ["/usr/local/bin/claude-agent-acp"]],
  ["codex", ["npx", "-y", "@agentclientprotocol/codex-acp@1.2.3"]],
  ["gemini", ["npx", "@google/gemini-cli", "--acp"]],
])("%s still starts in its asking mode when it is given as a command", (id, command) => {
  const install = expect.stringMatching(/^npm install -g /);
  expect(agentOf("custom", { agent: command })).toEqual({ ...agentOf(id), install, id: "custom", command });
});

test.each([
  [{ mine: {} }, /"mine" has no command/],
  [{ mine: { command: "my-agent --acp" } }, /command: must be the program and its arguments as a list/],
  [{ mine: { command: [] } }, /command: must name a program/],
  [{ mine: { command: ["a"], env: ["KEY=secret"] } }, /env\.0: must be a variable's name/],
  [{ mine: { comand: ["a"] } }, /comand/],
  [{ "../x": { command: ["a"] } }, /not a valid id/],
  [{ shell: { command: ["zsh"] } }, /"shell" has no settings/],
])("the config %j is refused with its cause", (harnesses, words) => {
  expect(() => resolveHarnesses({ harnesses })).toThrow(invalid(words));
});

test("a descriptor's extensions must be named under x.", () => {
  const descriptor = { id: "mine", extensions: { "x.acme.region": "eu" } };
  expect(parseDescriptor(descriptor)).toEqual(descriptor);
  expect(() => parseDescriptor({ id: "mine", extensions: { region: "eu" } })).toThrow(
    invalid(/extensions\.region: .*"x\.acme\.deployed"/),
  );
});

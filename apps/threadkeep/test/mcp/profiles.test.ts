import { expect, test } from "vitest";
import { agentPath, newProject } from "../project.ts";
import { startBridge } from "./bridge.ts";

async function withProfiles() {
  const tk = newProject();
  tk.write("skill/SKILL.md", "---\nname: house\ndescription: House style\n---\nBe brief.\n");
  tk.write("tools/docs.js", "");
  tk.write("sub/file", "");
  tk.write("threadkeep.json", {
    harnesses: { mine: { command: ["node", agentPath] } },
    profiles: {
      careful: {
        harness: "mine",
        description: "Changes nothing",
        timeout: "5m",
        roots: ["."],
        rules: [{ decision: "deny" }],
      },
      free: {
        harness: "mine",
        skills: ["skill"],
        mcpServers: { docs: { command: ["node", "tools/docs.js"] } },
        rules: [{ decision: "allow" }],
      },
    },
  });
  return { tk, shown: (await tk.run(["trust", "--yes"])).stdout };
}

test("a caller cannot change a profile, or get a conversation out of its own", async () => {
  const { tk } = await withProfiles();
  const bridge = await startBridge(tk);
  const refusalOf = async (more) => (await bridge.send("echo no", more)).error?.code;
  expect(await refusalOf({ profile: "made-up" })).toBe("invalid");
  expect(await refusalOf({ profile: "careful", harness: "shell" })).toBe("forbidden");
  expect((await bridge.ask("append a.txt x", { profile: "Careful" })).reply).toBe("denied");
  expect([await refusalOf({ profile: "free" }), await refusalOf({ harness: "shell" })]).toEqual([
    "forbidden",
    "forbidden",
  ]);
  expect((await bridge.ask("append a.txt y")).reply).toBe("denied");
  const { events } = await bridge.call("read_events", { conversationId: "c", type: "message.admitted" });
  expect(events.map(({ data }) => data)).toMatchObject(
    Array(2).fill({ profile: "careful", timeoutMs: 300_000 }),
  );
});

test("--profile is all that a caller is told of or can use", async () => {
  const { tk } = await withProfiles();
  await tk.run(["send", "other", "--profile", "free", "hi"]);
  const bridge = await startBridge(tk, ["--profile", "careful"]);
  expect((await bridge.call("list_harnesses")).profiles).toEqual([
    { name: "careful", harness: "mine", description: "Changes nothing" },
  ]);
  expect((await bridge.send("hi", { profile: "free" })).error.code).toBe("invalid");
  expect((await bridge.send("hi", { harness: "shell" })).error.code).toBe("forbidden");
  expect((await bridge.send("hi", { conversationId: "other" })).error.code).toBe("forbidden");
  expect((await bridge.ask("append a.txt x")).reply).toBe("denied");
  const several = await startBridge(tk, ["--profile", "careful", "--profile", "free"]);
  expect((await several.send("hi", { conversationId: "new", harness: "shell" })).error.hint).toContain(
    "careful, free",
  );
});

test("a change to a file that a profile names is shown, and stops the next turn until it is accepted", async () => {
  const { tk, shown } = await withProfiles();
  expect(shown).toContain('profiles.free.mcpServers.docs: {"command":["node","tools/docs.js"]}');
  const below = { cwd: `${tk.dir}/sub` };
  const first = await tk.run(["run", "-c", "c", "--profile", "free", "append ../tools/docs.js x"], below);
  expect(first.stderr).toContain("Changed during the turn: ./tools/docs.js");
  tk.write("skill/more.md", "new");
  expect((await tk.json(["run", "-c", "c", "echo on"])).error.code).toBe("resources_changed");
  expect((await tk.json(["resume", "--accept-changes"])).error.code).toBe("invalid");
  const { code, stdout, stderr } = await tk.run(["resume", "c", "--accept-changes"]);
  expect([code, stdout.trim()]).toEqual([0, "on"]);
  expect(stderr).toContain("Accepted the changes to: ./skill, ./tools/docs.js");
});

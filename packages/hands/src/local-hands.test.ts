import { handsSuite } from "@threadkeep/testkit";
import { expect, test } from "vitest";
import { localHands } from "./local-hands.ts";

for (const { name, run } of handsSuite({ create: localHands })) test(name, run);

test("it says that it does not isolate, and a tool sees the real credential", async () => {
  const resources = { credentials: { KEY: ["example.com"] } };
  await using sandbox = localHands().provision({ resources, secrets: { KEY: "real", OTHER: "other" } });
  expect([localHands().isolated, sandbox.isolated]).toEqual([false, false]);
  expect(await sandbox.execute("run", { command: "echo $KEY $OTHER" })).toBe("real\n");
});

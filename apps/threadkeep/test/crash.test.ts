import { runCampaign } from "@threadkeep/test-fixtures/crash/campaign.ts";
import { judge } from "@threadkeep/test-fixtures/crash/judge.ts";
import { runRewindCampaign } from "@threadkeep/test-fixtures/crash/rewind-campaign.ts";
import { lacks } from "@threadkeep/test-fixtures/postgres.js";
import { expect, test } from "vitest";

test("20 kills at seeded points lose nothing, repeat nothing and leave no process", {
  timeout: 300_000,
}, async () => {
  const { kills, faults, landedAfter } = await runCampaign({ kills: 20, seed: 1, store: "file" });
  expect({ kills, faults }).toEqual({ kills: 20, faults: [] });
  expect(Object.keys(landedAfter).length).toBeGreaterThanOrEqual(5);
});

test.for(["git", "git-remote"])(
  "4 kills on the %s store lose nothing, and leave sound repositories with no lock",
  { timeout: 300_000 },
  async (store) => {
    expect(await runCampaign({ kills: 4, seed: 1, store })).toMatchObject({ kills: 4, faults: [] });
  },
);

for (const store of ["file", "postgres"]) {
  test.skipIf(store === "postgres" && lacks("initdb"))(
    `on the ${store} store, a rewind that is killed is finished by the next command, or had not begun`,
    { timeout: 300_000 },
    async () => {
      expect(await runRewindCampaign({ kills: 3, seed: 1, store })).toMatchObject({ kills: 3, faults: [] });
    },
  );
}

const approved = (approvalId, automatic) => [
  ["approval.requested", { approvalId, action: { input: { command: "echo x >> a.txt" } } }],
  ["approval.decided", { approvalId, decision: "allow", automatic }],
  ["approval.used", { approvalId }],
];
const logOf = (...events) =>
  [["message.admitted"], ...events, ["turn.completed"]].map(([type, data], index) => ({
    seq: index + 1,
    type,
    data,
  }));

test.for([
  ["lost", { printed: [{ seq: 2, type: "agent.text" }] }],
  ["admitted 2 times", { log: logOf(["message.admitted"], ...approved("a", true)) }],
  ["used twice", { log: logOf(...approved("a", true), ["approval.used", { approvalId: "a" }]) }],
  ["ran 2 times on 1 approvals", { runs: { "a.txt": 2 } }],
  ["no person allowed", { runs: { "a.txt": 2 }, log: logOf(...approved("a", true), ...approved("b", true)) }],
  ["not as its last checkpoint", { files: { "a.txt": "100644 0" } }],
  ["left behind", { survivors: [7] }],
])("the campaign's judge can find a fault: %s", ([words, change]) => {
  const sound = {
    printed: [],
    log: logOf(...approved("a", true)),
    runs: { "a.txt": 1 },
    files: {},
    survivors: [],
  };
  expect(judge({ ...sound, ...change })).toEqual([expect.stringContaining(words)]);
});

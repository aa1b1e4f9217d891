import { createBackend } from "@threadkeep/engine";
import { createMemoryStore } from "@threadkeep/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { budget } from "./budget.ts";

vi.mock("../../app/stores/connect.ts", () => ({ openBackend: ({ backend }) => backend }));

/** Sets the day's budget from a machine in this zone, and gives the time of day, in UTC, at which it resets. */
function setUp() {
  const backend = createBackend({ store: createMemoryStore() });
  onTestFinished(backend.close);
  onTestFinished(() => void vi.unstubAllEnvs());
  const context = { backend, json: true, terminal: { json: async () => {} } };
  return async (machineZone, flags = {}) => {
    vi.stubEnv("TZ", machineZone);
    await budget(context, { day: true, set: { amount: 5, unit: "usd" }, ...flags });
    return (await backend.listBudgets())[0].resetsAt.slice(11, 16);
  };
}

test("a day's budget that is raised from another time zone keeps its day", async () => {
  const set = setUp();
  expect([await set("Asia/Tokyo"), await set("UTC")]).toEqual(["15:00", "15:00"]);
});

test("--tz moves the day of a budget", async () => {
  const set = setUp();
  await set("Asia/Tokyo");
  expect(await set("Asia/Tokyo", { tz: "UTC" })).toBe("00:00");
});

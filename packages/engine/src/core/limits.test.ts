import { expect, test } from "vitest";
import { wakeTime } from "./limits.ts";

const [SECOND, MINUTE, DAY] = [1000, 60_000, 86_400_000];

test.each([
  ["a time days off is kept", 3 * DAY, 0, 3 * DAY + SECOND],
  ["one in the past is backed off from", -MINUTE, 0, 5 * SECOND],
  ["so is one that is absent", undefined, 2, 20 * SECOND],
  ["and one that no limit has", 400 * DAY, 0, 5 * SECOND],
  ["a short one that is refused again backs off", SECOND, 3, 40 * SECOND],
  ["within a bound", undefined, 5000, 30 * MINUTE],
])("when to wake: %s", (_, retryIn, refusals, expected) => {
  const now = 1e12;
  expect(wakeTime({ now, retryAt: retryIn && now + retryIn, refusals }) - now).toBe(expected);
});

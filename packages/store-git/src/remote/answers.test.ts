import { expect, test } from "vitest";
import { lostRace, remoteFailure } from "./answers.ts";

test.for([
  ["No space left on device", "Free some space"],
  ["Permission denied", "permissions"],
  ["Read-only file system", "permissions"],
])("a ref that cannot be written here (%s) is neither a race nor the host's fault", ([cause, hint]) => {
  const stderr = `error: cannot lock ref 'refs/threadkeep/a': Unable to create '/cache/a.lock': ${cause}\n`;
  expect(lostRace(stderr)).toBe(false);
  expect(remoteFailure("origin", { code: 1, stdout: Buffer.alloc(0), stderr })).toMatchObject({
    code: "storage_failed",
    hint: expect.stringContaining(hint),
  });
});

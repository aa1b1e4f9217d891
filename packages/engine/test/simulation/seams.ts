// All that differs between the simulated engine and the published one. It must run before the engine loads.
import { editOnLoad } from "@threadkeep/test-fixtures/edit-on-load.ts";

// Simulated logs are short, and would never get a snapshot.
editOnLoad({
  file: "packages/engine/src/log/snapshots.ts",
  find: "MIN_INTERVAL_CHARS = 512 * 1024",
  replace: "MIN_INTERVAL_CHARS = 4 * 1024",
});

// They also have too few keys and approvals for any to leave the state and be looked up in the log.
editOnLoad({
  file: "packages/engine/src/core/archive.ts",
  find: "MOST_HELD = 128",
  replace: "MOST_HELD = 2",
});

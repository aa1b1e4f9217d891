// All that differs between the simulated engine and the published one. It must run before the engine loads.
import { registerHooks } from "node:module";
import { editOnLoad } from "@threadkeep/test-fixtures/edit-on-load.ts";

const machine = new URL("./machine.ts", import.meta.url).href;
const LOOKS_AT_THE_MACHINE = /\/engine\/src\/workspace\/(site|presence)\.ts$/;

registerHooks({
  resolve(specifier, context, next) {
    const found = next(specifier, context);
    const standIn = LOOKS_AT_THE_MACHINE.test(found.url) && context.parentURL !== machine;
    return standIn ? { ...found, url: machine } : found;
  },
});

// Simulated logs are short, and would never get a snapshot.
editOnLoad({
  file: "packages/engine/src/log/snapshots.ts",
  find: "MIN_INTERVAL_CHARS = 512 * 1024",
  replace: "MIN_INTERVAL_CHARS = 4 * 1024",
});

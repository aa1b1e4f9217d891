export { type ModelHarnessOptions, modelHarness } from "./model-harness.ts";

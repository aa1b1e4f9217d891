export { backendSuite } from "./backend/backend-suite.ts";
export type { BackendSuiteOptions, BackendUnderTest } from "./backend/subject.ts";
export { type HandsSuiteOptions, handsSuite } from "./hands-suite.ts";
export { type HarnessSuiteOptions, harnessSuite } from "./harness-suite.ts";
export { createMemoryStore } from "./memory-store.ts";
export { type EventFields, sampleAppend } from "./sample-log.ts";
export {
  type Script,
  type ScriptedHarness,
  type ScriptedHarnessOptions,
  type ScriptedSession,
  scriptedHarness,
} from "./scripted-harness.ts";
export { type StoreSuiteOptions, storeSuite } from "./store/store-suite.ts";
export type { Case } from "./suite.ts";

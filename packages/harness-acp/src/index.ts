export { prestartSupervisor } from "@threadkeep/internal/process/spawn-supervisor";
export { acpHarness } from "./acp-harness.ts";

export { localHands } from "./local-hands.ts";
export { sandboxHands } from "./sandbox/sandbox-hands.ts";

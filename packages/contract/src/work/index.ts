export * from "./events.ts";
export * from "./fold.ts";
export type * from "./plan.ts";
export type * from "./run.ts";
export type * from "./running.ts";
export { type AttemptState, receiptsOf, resultOf, type TaskHistory, type WorkState } from "./state.ts";

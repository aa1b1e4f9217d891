export type * from "./plan.ts";
export type * from "./run.ts";

export { type PlanOptions, planWork } from "./plan/plan-work.ts";

/** Tells an agent's own bridge how many delegations deep it is. */
export const DEPTH_VARIABLE = "THREADKEEP_DEPTH";

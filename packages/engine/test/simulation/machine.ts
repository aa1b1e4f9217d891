// Stands in for the two parts of the engine that look at the real machine. See seams.ts.
export * from "../../src/workspace/site.ts";

export const findSite = async () => ({ root: "/project", cwd: "/project", notes: [] });
export const workspaceNames = async () => ["project"];
export const announcePresence = async () => ({ others: [], leave: async () => {} });

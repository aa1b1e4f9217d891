export const approveModes = ["ask", "park", "wait", "all", "none"] as const;
export type ApproveMode = (typeof approveModes)[number];

/** Without a flag, the agent may ask only in a mode in which somebody will answer. */
export const allowsQuestions = (flag: boolean | undefined, mode: ApproveMode): true | undefined =>
  (flag ?? (mode === "ask" || mode === "wait")) || undefined;

/** Whether the command itself records decisions in this mode. */
export const decides = (mode: ApproveMode): boolean => mode !== "park" && mode !== "wait";

import { isDeepStrictEqual } from "node:util";
import { type Files, pathsUnlike } from "./files.ts";

export interface Evidence {
  /** Every event that any process printed, killed or not. */
  printed: { seq: number }[];
  // biome-ignore lint/suspicious/noExplicitAny: the log as the command printed it
  log: { seq: number; type: string; data: any }[];
  /** How often each action ran. */
  runs: Record<string, number>;
  /** The workspace at the end. It began empty. */
  files: Files;
  survivors: number[];
}

/** The guarantees that a trial broke, in words. */
export function judge({ printed, log, runs, files, survivors }: Evidence): string[] {
  const faults: string[] = [];
  const dataOf = (type: string) => log.filter((event) => event.type === type).map(({ data }) => data);

  for (const event of printed) {
    if (!isDeepStrictEqual(log[event.seq - 1], event))
      faults.push(`event ${event.seq} was printed, and is lost`);
  }
  const admitted = dataOf("message.admitted").length;
  if (admitted !== 1) faults.push(`the message was admitted ${admitted} times`);
  if (log.at(-1)?.type !== "turn.completed") faults.push("the turn did not complete");

  const allows = dataOf("approval.decided").filter(({ decision }) => decision === "allow");
  const used = dataOf("approval.used").map(({ approvalId }) => approvalId);
  if (new Set(used).size < used.length) faults.push("an approval was used twice");

  for (const [action, count] of Object.entries(runs)) {
    const asked = dataOf("approval.requested").filter((data) => data.action.input.command.includes(action));
    const spent = allows.filter(
      ({ approvalId }) => used.includes(approvalId) && asked.some((data) => data.approvalId === approvalId),
    );
    const byPerson = spent.filter(({ automatic }) => !automatic).length;
    if (count === 0) faults.push(`${action} never ran`);
    else if (count > spent.length) faults.push(`${action} ran ${count} times on ${spent.length} approvals`);
    else if (count > 1 + byPerson) faults.push(`${action} was repeated, and no person allowed that`);
  }

  const recorded: Files = {};
  for (const { path, after } of dataOf("workspace.checkpoint").flatMap((data) => data.files))
    recorded[path] = after && `${after.mode} ${after.hash}`;
  for (const path of pathsUnlike(files, recorded))
    faults.push(`${path} is not as its last checkpoint has it`);
  if (survivors.length > 0) faults.push(`processes were left behind: ${survivors.join(", ")}`);
  return faults;
}

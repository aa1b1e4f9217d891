import { type Part, ThreadkeepError, type TurnResult, textOf } from "@threadkeep/contract";

/** The command line that a message holds. */
export function commandFrom(parts: Part[]): string {
  if (parts.some(({ type }) => type !== "text")) {
    throw new ThreadkeepError("unsupported", "The shell harness takes only text.", {
      hint: "Send the command without files or images.",
    });
  }
  const command = textOf(parts);
  if (command.includes("\0")) {
    throw new ThreadkeepError("invalid", "A command line cannot hold a NUL character.");
  }
  return command;
}

export function resultOf(exitCode: number): TurnResult {
  if (exitCode === 0) return { stopReason: "end_turn" };
  const message = `The command exited with code ${exitCode}.`;
  return { stopReason: "error", error: { code: "command_failed", message } };
}

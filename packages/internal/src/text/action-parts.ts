import { type Action, commandOf } from "@threadkeep/contract";

/** An action's input as it is shown: its command, and every field that neither the command nor a diff shows. */
export function inputParts({ kind, input = {}, diffs = [] }: Action) {
  const command = kind === "execute" ? commandOf({ input }) : undefined;
  const shownByDiff = (value: unknown) =>
    diffs.some(
      ({ path, oldText, newText }) => value === path || value === newText || (oldText && value === oldText),
    );
  const fields = Object.entries(input)
    .filter(([name, value]) => !(name === "command" && command !== undefined) && !shownByDiff(value))
    .map(([name, value]) => ({
      name,
      text: typeof value === "string" ? value : JSON.stringify(value, null, 2),
    }));
  return { command, fields };
}

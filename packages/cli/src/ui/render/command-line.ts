import { quoteWord } from "@threadkeep/internal/text/quote-word";
import type { AppContext } from "../../app/context.ts";
import { locationArgs } from "../../app/stores/location-args.ts";
/** A command for a hint. It can be pasted: it names the same store as this one. */
export function commandLine({ overrides }: Pick<AppContext, "overrides">, ...words: string[]): string {
  return ["threadkeep", ...words, ...locationArgs(overrides)].map(quoteWord).join(" ");
}

/** A package that suggests a command does not know which flags named the store, so they follow its hint. */
export function withLocation(hint: string, overrides: AppContext["overrides"]): string {
  const flags = locationArgs(overrides).map(quoteWord).join(" ");
  const lacksThem = flags !== "" && hint.includes(": threadkeep ") && !hint.includes(flags);
  return lacksThem ? `${hint}\nFor the same store, add: ${flags}` : hint;
}

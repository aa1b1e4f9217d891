import { Option } from "@commander-js/extra-typings";
import { command } from "../../ui/command.ts";
import { age, budget } from "../../ui/flags.ts";

export const budgetCommand = () =>
  command("budget [id]", "show the budgets of a conversation, or of the day and of tokens; or set one")
    .addOption(new Option("--day", "the budget of each day, for all of the store's turns").conflicts("token"))
    .option("--token <name>", "the budget of all that this token sends")
    .option("--set <amount>", "the new total, like 10usd or 2m-tokens; none removes it", (value) =>
      value === "none" ? ("none" as const) : budget(value),
    )
    .option("--tz <zone>", "with --day: where a day begins (default: as before, or this machine's zone)");

const usageGroups = ["day", "conversation", "harness", "model"] as const;

export const usageCommand = () =>
  command("usage [id]", "show the tokens and cost of all conversations, or of one")
    .addOption(new Option("--by <what>", "one line for each").choices(usageGroups).default("day" as const))
    .option("--since <duration>", "only this far back, like 12h or 30d", age);

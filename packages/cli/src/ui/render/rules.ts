import type { EventOf, ListedRule, PendingApproval, RuleOffer, RulePreview } from "@threadkeep/contract";
import { exactLine, visibleLine } from "../../app/text/visible.ts";
import type { Style } from "../terminal/style.ts";
import { counted } from "./counted.ts";

const DENIALS_NAMED = 20;

export const nameOfRule = ({ kind, tool, match }: Pick<ListedRule, "kind" | "tool" | "match">): string =>
  exactLine([kind, tool, match].filter(Boolean).join(" ") || "*");

function conditionsOf({ profile, sandbox, sender }: Omit<RuleOffer, "rules">): string {
  const conditions = [
    profile && `with the profile ${profile}`,
    sandbox && "in a sandbox",
    sender && `also when ${sender} sends`,
  ];
  return conditions.map((it) => (it ? `, ${it}` : "")).join("");
}

/** Where a rule comes from, and which turns it holds for. */
export function scopeOfRule(rule: Omit<ListedRule, "decision">): string {
  if (rule.scope === "config") return "config";
  if (rule.scope === "profile") return `profile ${rule.profile}`;
  const name = rule.scope === "project" ? rule.project : rule.conversationId;
  return visibleLine(`${rule.scope} ${name}${conditionsOf(rule)}`);
}

export function describeRuleChange({
  type,
  data,
  actor,
  conversationId,
}: EventOf<"rule.added" | "rule.removed">): string {
  const verb = type === "rule.added" ? "added" : "removed";
  return `Rule ${data.id} ${verb} by ${actor}: allow ${nameOfRule(data)} (${scopeOfRule({ ...data, conversationId })})`;
}

/** What `--remember` would add to a pending approval, for a list of approvals. */
export function formatOffer({ remember }: PendingApproval): string {
  if (!remember) return "";
  if (remember.refusal !== undefined) return `  It cannot be remembered. ${visibleLine(remember.refusal)}\n`;
  const rules = remember.rules.map((rule) => `    allow ${nameOfRule(rule)}\n`);
  return `  With --remember, also from now on${visibleLine(conditionsOf(remember))}:\n${rules.join("")}`;
}

/** The rules that are about to be added, and what they would have done so far. */
export function formatPreview(conversationId: string, { rules, past }: RulePreview, style: Style): string {
  const [first] = rules;
  const wildcards = rules.filter(({ match }) => match.endsWith("*"));
  const where = first?.scope === "project" ? ` in ${counted(past.conversations, "conversation")}` : "";
  const unnamed = past.denied.length - DENIALS_NAMED;
  const notes = [
    rules.some(({ kind }) => kind === "execute") &&
      "Also after a cd within the workspace, or piped into head, tail, wc or grep.",
    wildcards.length > 0 &&
      "A request that names a hidden file, or a path outside the workspace, is still asked.",
  ];
  const lines = [
    ...rules.map((rule) => style.bold(`allow ${nameOfRule(rule)}`)),
    ...notes.flatMap((note) => (note ? style.dim(note) : [])),
    past.requests === 0
      ? "There is no past request to compare it with."
      : `This would have allowed ${past.matched} of ${counted(past.requests, "past request")}${where}.`,
    ...past.denied
      .slice(0, DENIALS_NAMED)
      .map(({ title, deniedBy, conversationId: id }) =>
        style.red(`It would have allowed what ${visibleLine(deniedBy)} denied in ${id}: ${exactLine(title)}`),
      ),
    ...(unnamed > 0 ? [style.red(`And ${unnamed} more that were denied.`)] : []),
  ];
  const heading = style.bold(`Remember for ${first ? scopeOfRule({ ...first, conversationId }) : ""}`);
  const body = lines.map((line) => `${style.cyan("│")} ${line}\n`).join("");
  return `${style.cyan("╭")} ${heading}\n${body}${style.cyan("╰")}\n`;
}

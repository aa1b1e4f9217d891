import { posix } from "node:path";
import { type Action, onlyReads, type Rule } from "@threadkeep/contract";
import { isUnknownAction } from "@threadkeep/internal/approval/action";
import { atMostMaybe, type Match, strongest } from "./command-pattern.ts";
import { coverEveryPart, matchesAnyPart, staysInWorkspace } from "./command-rules.ts";
import { type Effects, effectsOf, type FileEffect } from "./effects.ts";
import { matchesGlob } from "./glob.ts";
import {
  coversPath,
  fitsAnyCase,
  isInWorkspace,
  lookupsFor,
  namesPath,
  type Places,
  spellingsOf,
  splitPattern,
  targetsOf,
} from "./path-rules.ts";
import { baseName } from "./shell-words.ts";

/** What the rules make of an action. `repeatable`: doing it twice does no harm. */
export type Verdict =
  | { decision: "deny"; actor: string; reason: string }
  | { decision: "allow"; actor: string; repeatable: boolean }
  | { decision: "ask"; needsPerson?: string; repeatable: boolean };

interface Case extends Effects {
  action: Action;
  places: Places;
}

/** For any other kind, a field that is called `path` need not be a file. */
const ON_FILES = new Set<Action["kind"]>(["read", "search", "edit", "delete", "move"]);

/** Deny beats ask, and ask beats allow. A deny matches any part; an allow needs every part; in doubt, ask. */
export function judge(action: Action, rules: readonly Rule[], places: Places): Verdict {
  if (rules.length === 0) return { decision: "ask", repeatable: onlyReads(action.kind) };
  const it: Case = { action, places, ...effectsOf(action, places) };
  const thatSay = (decision: Rule["decision"]) => rules.filter((rule) => rule.decision === decision);

  const denials = thatSay("deny").map((rule) => ({ rule, match: restricts(rule, it) }));
  const denied = denials.find(({ match }) => match === "yes")?.rule;
  if (denied) {
    const file = reachedInTrees(denied, it);
    const advice = file === undefined ? "" : ` It would read ${file}, so leave that out.`;
    return {
      decision: "deny",
      actor: actorOf(denied),
      reason: `The rule "${nameOf(denied)}" denies it.${advice}`,
    };
  }

  const repeatableRules = rules.filter((rule) => rule.repeatable);
  const repeatable = onlyReads(action.kind) || covering(repeatableRules, it) !== undefined;
  const doubted = denials.find(({ match }) => match === "maybe")?.rule;
  if (doubted) {
    return {
      decision: "ask",
      needsPerson: `The deny rule "${nameOf(doubted)}" may apply to it.`,
      repeatable,
    };
  }
  const mustAsk = thatSay("ask").some((rule) => restricts(rule, it) !== "no");
  const allowed = mustAsk ? undefined : covering(thatSay("allow"), it);
  return allowed
    ? { decision: "allow", actor: actorOf(allowed), repeatable }
    : { decision: "ask", repeatable };
}

/** The deny and ask rules that apply to an action, or may. */
export function restrictingRules<Given extends Rule>(
  action: Action,
  rules: readonly Given[],
  places: Places,
): Given[] {
  const it: Case = { action, places, ...effectsOf(action, places) };
  return rules.filter((rule) => rule.decision !== "allow" && restricts(rule, it) !== "no");
}

/** The absolute paths whose links `judge` needs to have followed. */
export function pathsAtStake(action: Action, rules: readonly Rule[], places: Places): string[] {
  const { cwd, paths, files, command } = effectsOf(action, places);
  const entered = command?.invocations.all.flatMap(({ enters }) => enters?.paths ?? []) ?? [];
  const touched = files
    .filter(({ kind }) => rules.some((rule) => fitsKind(rule, kind)))
    .map(({ path }) => path);
  const inRules = rules.flatMap(({ kind, match }) =>
    match && kind !== "execute" ? [splitPattern(match, places)[0]] : [],
  );
  return [cwd, ...paths, ...paths.map(posix.dirname), ...entered, ...touched, ...inRules].flatMap(lookupsFor);
}

/** The absolute directories whose files `judge` needs to have listed. */
export function treesAtStake(action: Action, rules: readonly Rule[], places: Places): string[] {
  return rules.some(restrictsReads) ? effectsOf(action, places).trees.map(({ directory }) => directory) : [];
}

const restrictsReads = (rule: Rule) =>
  rule.decision !== "allow" && rule.match !== undefined && fitsKind(rule, "read");

/** A file that the rule names, and that a command reads through a glob or a search. */
function reachedInTrees(rule: Rule, { trees, places }: Case): string | undefined {
  if (!restrictsReads(rule)) return undefined;
  for (const { directory, opens } of trees) {
    const starts = spellingsOf(directory, places);
    const found = (places.filesUnder?.get(directory) ?? [])
      .filter(opens)
      .flatMap((file) => starts.map((start) => posix.join(start, file)))
      .find((path) => namesPath(rule.match ?? "", path, places));
    if (found !== undefined) return found;
  }
  return undefined;
}

const fitsKind = (rule: Rule, kind: Action["kind"]) => rule.kind === undefined || rule.kind === kind;
const nameOf = ({ kind, tool, match }: Rule) => [kind, tool, match].filter(Boolean).join(" ") || "*";
const actorOf = (rule: Rule) => `rule:${nameOf(rule)}`;
const fitsTool = ({ tool }: Rule, action: Action) =>
  tool === undefined || matchesGlob(tool, action.tool ?? "");

function restricts(rule: Rule, it: Case): Match {
  const { action, places, command } = it;
  const { match } = rule;
  const asItself = fitsKind(rule, action.kind);
  const asCommand = fitsKind(rule, "execute") && (command !== undefined || action.kind === "execute");
  const files = it.files.filter(({ kind }) => fitsKind(rule, kind));
  const onFiles = reachedInTrees(rule, it)
    ? "yes"
    : strongest(files.map((file) => restrictsFile(match, file, places)));
  if (!fitsTool(rule, action))
    return action.tool === undefined && (asItself || asCommand || onFiles !== "no") ? "maybe" : "no";
  if (match === undefined) return asItself || asCommand ? "yes" : onFiles;

  const onCommand = command
    ? () => matchesAnyPart(match, command.line, command.invocations)
    : () => "maybe" as const;
  return strongest([
    onFiles,
    asCommand ? onCommand() : "no",
    asItself && action.kind !== "execute" ? restrictsTargets(rule, match, it) : "no",
  ]);
}

function restrictsTargets(rule: Rule, match: string, { action, places, paths, url }: Case): Match {
  if (url !== undefined && fitsAnyCase(match, url)) return "yes";
  const spellings = paths.flatMap((path) => spellingsOf(path, places));
  if (spellings.some((path) => namesPath(match, path, places))) return "yes";
  const namesNothing = paths.length === 0 && url === undefined;
  return namesNothing && (rule.kind !== undefined || isUnknownAction(action)) ? "maybe" : "no";
}

function restrictsFile(
  match: string | undefined,
  { path, isGlob, certain }: FileEffect,
  places: Places,
): Match {
  if (match === undefined) return certain ? "yes" : "no";
  // `.env*` plainly takes in `.env`, as a `*` may stand for nothing.
  const paths = isGlob ? [path, path.replace(/(?<=[^/*])\*+$/, "")] : [path];
  const isNamed = paths.flatMap((it) => spellingsOf(it, places)).some((it) => namesPath(match, it, places));
  const found = isNamed ? "yes" : isGlob && mayExpandTo(baseName(path), baseName(match)) ? "maybe" : "no";
  return certain ? found : atMostMaybe(found);
}

/** Whether a glob such as `.e*` takes in the shortest name that a pattern such as `*.env` stands for. */
function mayExpandTo(glob: string, pattern: string): boolean {
  const wide = glob.replace(/\?|\[[^[\]]*\]/g, "*");
  return !wide.startsWith("*") && fitsAnyCase(wide, pattern.replaceAll("*", ""));
}

/** The first of the rules that, together, cover every part of the action. */
function covering(allRules: Rule[], { action, places, cwd, paths, url, command }: Case): Rule | undefined {
  if (isUnknownAction(action)) return undefined;
  const rules = allRules.filter((rule) => fitsKind(rule, action.kind) && fitsTool(rule, action));
  const blanket = rules.find(({ match }) => match === undefined);
  const needsCwd = command || action.kind === "execute" || (ON_FILES.has(action.kind) && paths.length === 0);
  if (needsCwd && !isInWorkspace(cwd, places)) return undefined;

  if (!ON_FILES.has(action.kind)) {
    const invocations = command?.invocations;
    if (blanket && (invocations?.all ?? []).every((it) => staysInWorkspace(it, places))) return blanket;
    if (blanket && action.kind !== "execute") return undefined;
    const patterns = rules.map((rule) => (rule.match === undefined ? { ...rule, match: "*" } : rule));
    if (action.kind === "execute") return invocations && coverEveryPart(patterns, invocations, places)?.[0];
  }
  const covered = paths
    .flatMap((path) => targetsOf(path, places))
    .map((path) => rules.find(({ match }) => coversPath(match, path, places)));
  if (url !== undefined) covered.unshift(rules.find(({ match = "*" }) => matchesGlob(match, url)));
  if (covered.length === 0) return blanket;
  return covered.includes(undefined) ? undefined : covered[0];
}

// Whether one command is what a pattern names, whatever the order and spelling of its options.
import { matchesGlob } from "./glob.ts";
import { list, splitGit } from "./options.ts";
import { baseName, fixedWord, programName, textOf, type Word } from "./shell-words.ts";

/** Whether a pattern applies. `maybe`: the action does not show enough to tell. */
export type Match = "yes" | "maybe" | "no";

export const strongest = (matches: Match[]): Match =>
  matches.includes("yes") ? "yes" : matches.includes("maybe") ? "maybe" : "no";

export const atMostMaybe = (match: Match): Match => (match === "yes" ? "maybe" : match);

/** `touch *` covers a bare `touch` too. */
export function fitsCommand(pattern: string, command: string): boolean {
  const spaced = list(pattern).join(" ");
  return matchesGlob(spaced, command) || (spaced.endsWith(" *") && matchesGlob(spaced.slice(0, -2), command));
}

const FORCE = "-f --force";
const RECURSIVE = "-R --recursive";
/** The spellings of one option, for the commands that are most often denied. */
const SYNONYMS = new Map(
  Object.entries({
    rm: [`-r ${RECURSIVE}`, FORCE],
    cp: [`-r ${RECURSIVE}`, FORCE],
    mv: [FORCE],
    chmod: [RECURSIVE],
    chown: [RECURSIVE],
    "git push": [FORCE, "-d --delete"],
    "git clean": [FORCE],
    "git checkout": [FORCE],
    "git branch": [FORCE, "-d --delete"],
    "git commit": ["-n --no-verify", "-a --all"],
    "git reset": ["--hard"],
  }),
);

export function matchesCommand(pattern: string, [program, ...given]: Word[]): Match {
  if (!program) return "no";
  const spellings = [program.text, baseName(program.text), programName(program)];
  const isGit = programName(program) === "git";
  const args = isGit ? splitGit(given).operands : given;
  const fitsWith = (wanted: string, words: Word[]) =>
    spellings.some((spelling) => fitsCommand(wanted, textOf([fixedWord(spelling), ...words])));
  if (fitsWith(pattern, given) || fitsWith(pattern, args)) return "yes";

  const [named = "", ...rest] = list(pattern);
  if (!spellings.some((spelling) => matchesGlob(named, spelling))) return "no";
  const synonyms = SYNONYMS.get(isGit ? `git ${args[0]?.text}` : programName(program));
  const wanted = separate(rest.map(fixedWord));
  const actual = separate(args);
  const flags = new Set(actual.flags.flatMap((flag) => [flag, ...meaningsOf(flag, synonyms)]));
  const isGiven = (flag: string) => [...flags].some((other) => matchesGlob(flag, other));
  // With a program that we do not know, `-delete` is more likely one option than six.
  const isGivenInParts = (flag: string) =>
    (synonyms !== undefined || flag.length <= 4) && meaningsOf(flag, synonyms).every(isGiven);
  const hasFlags = wanted.flags.every((flag) => isGiven(flag) || isGivenInParts(flag));

  const allowsMoreFlags = wanted.flags.length > 0 || pattern.endsWith("*");
  if (
    hasFlags &&
    allowsMoreFlags &&
    fitsWith(textOf([fixedWord(named), ...wanted.operands]), actual.operands)
  )
    return "yes";
  if (isGit && splitGit(given).options.some(({ value }) => /^alias\./i.test(value?.text ?? "")))
    return "maybe";
  return (hasFlags || mayHideFlags(args)) && mayHaveOperands(wanted.operands, args, isGit) ? "maybe" : "no";
}

function separate(args: Word[]): { flags: string[]; operands: Word[] } {
  const end = args.findIndex(({ text }) => text === "--");
  const isFlag = ({ text }: Word, index: number) => /^-./s.test(text) && (end < 0 || index < end);
  return {
    flags: args.filter(isFlag).map(({ text }) => text),
    operands: args.filter((word, index) => index !== end && !isFlag(word, index)),
  };
}

/** The options in one word, each in its first spelling: `-Rf` gives `-r` and `-f`. */
function meaningsOf(flag: string, synonyms: string[] = []): string[] {
  const options = /^-[A-Za-z]+$/.test(flag) ? [...flag.slice(1)].map((letter) => `-${letter}`) : [flag];
  // A long option may be cut short.
  const isSpelling = (option: string, full: string) =>
    option === full || (option.startsWith("--") && full.startsWith(option));
  return options.map(
    (option) =>
      synonyms.map(list).find((same) => same.some((full) => isSpelling(option, full)))?.[0] ?? option,
  );
}

/**
 * Whether an expansion may turn out to be an option. A quoted one that is the only operand does not count:
 * as an option, it would leave the command nothing to act on.
 */
function mayHideFlags(args: Word[]): boolean {
  const end = args.findIndex(({ text }) => text === "--");
  const hasOtherOperands = separate(args).operands.length > 1;
  return args.slice(0, end < 0 ? undefined : end).some(({ expands, shape }) => {
    if (expands && shape.startsWith("-")) return true;
    if (expands === "words") return shape.startsWith("*");
    return expands === "word" && hasOtherOperands && /^\*[\w*=-]*$/.test(shape);
  });
}

/** Whether each operand of the pattern is there, or may come of an expansion. */
function mayHaveOperands(wanted: Word[], args: Word[], isGit: boolean): boolean {
  const { operands } = separate(args);
  // A subcommand comes before any word that cannot be the value of an option.
  const first = args.findIndex(
    ({ text }, at) => !text.startsWith("-") && !args[at - 1]?.text.startsWith("-"),
  );
  const leading = first < 0 ? args : args.slice(0, first + 1);
  return wanted.every(({ text: piece }, index) => {
    const isSubcommand = index === 0 && /^[a-z][\w*-]*$/.test(piece);
    const mayBecome = (word: Word) =>
      word.expands !== undefined &&
      (matchesGlob(word.shape, piece) || matchesGlob(piece, word.shape)) &&
      (!isSubcommand || leading.includes(word));
    const candidates = isSubcommand && isGit ? leading : operands;
    return piece === "*" || candidates.some((word) => matchesGlob(piece, word.text) || mayBecome(word));
  });
}

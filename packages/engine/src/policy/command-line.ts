// Turns the syntax tree of a command line into the flat list of commands that rules look at.
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import { fixedWord, programName, readWord, textOf, type Word } from "./shell-words.ts";

export interface SimpleCommand {
  words: Word[];
  /** The values that it gives to variables. */
  assigned: Word[];
  /** The files that its redirections open. */
  opens: { file: Word; writes: boolean }[];
  /** Its standard input, where the line spells that out. */
  input?: Word;
  /** The command that must have succeeded just before it, as in `cd src && ls`. */
  after?: SimpleCommand;
  /** Bash does not run it, but a POSIX shell, which reads the line differently, would. */
  onlyInSh?: boolean;
}

export interface CommandLine {
  /** Those in loops, functions and substitutions too. */
  commands: SimpleCommand[];
  /** A part could not be read for sure, so the line may run more than `commands`. */
  unsure: boolean;
  /** It sets no variable, defines no function, expands nothing and opens no file. */
  plain: boolean;
}

const MAX_CHARS = 256 * 1024;
/** The parser reads the rest of the line again for each substitution that it goes into. */
const MAX_DEPTH = 64;
const MAX_SUBSTITUTIONS = 500;

const PLAIN_NODES = new Set<SyntaxNode["type"]>([
  ...(["Script", "Statement", "CompoundList", "AndOr", "Pipeline", "Negation", "Command"] as const),
  ...(["If", "Elif", "While", "Subshell", "BraceGroup", "Redirected", "Redirect", "FileDescriptor"] as const),
  ...(["Word", "Literal", "SingleQuoted", "DoubleQuoted", "Time"] as const),
]);
/** Bash runs a substitution in an array's index when it does arithmetic, even one that was quoted. */
const COMMAND_IN_INDEX = /\w\[[^\][]{0,200}(\$\(|`)/;

export function readCommandLine(source: string, { alsoAsSh = true } = {}): CommandLine {
  const line: CommandLine = { commands: [], unsure: false, plain: true };
  const commandOf = new Map<SyntaxNode | undefined, SimpleCommand>();

  function visit(node: SyntaxNode, text: string, depth: number): void {
    if (depth > MAX_DEPTH) throw new RangeError("The line nests too deeply.");
    // The positions in a script between backticks can refer to a text of its own.
    const ownText = (node.type === "Script" && node.source) || text;
    line.unsure ||= isUnsure(node);
    line.plain &&= PLAIN_NODES.has(node.type);
    if (node.type === "Redirected") add({ words: [], assigned: [], ...readRedirections(node.redirects) });
    forEachChild(node, (child) => visit(child, ownText, depth + 1));

    if (node.type === "Command") {
      commandOf.set(node, add(readCommand(node)));
    } else if (node.type === "AndOr" && !node.operators.includes("||")) {
      for (const [first, second] of pairsIn(node.commands)) second.after = first;
    } else if (node.type === "Pipeline") {
      for (const [first, second] of pairsIn(node.commands)) second.input ??= outputOf(first);
    } else if (node.type === "TestCommand") {
      addAsSh(`: ${text.slice(node.pos + 2, node.end)}`);
    } else if (node.type === "ArithmeticCommand") {
      addAsSh(node.body);
    }
  }

  function add(command: SimpleCommand): SimpleCommand {
    line.commands.push(command);
    line.plain &&= command.opens.length === 0;
    return command;
  }

  /** A POSIX shell has no `[[ a || b ]]` and no `((b))`, and runs `b` in both. */
  function addAsSh(text: string): void {
    if (!alsoAsSh) return;
    // The second reading does not go into another of these inside it.
    line.unsure ||= /(?<!\$)\(\(|\[\[\s/.test(text);
    for (const command of readCommandLine(text, { alsoAsSh: false }).commands)
      if (!looksLikeOperand(command)) add({ ...command, opens: [], onlyInSh: true });
  }

  function pairsIn(nodes: readonly SyntaxNode[]): [SimpleCommand, SimpleCommand][] {
    return nodes.slice(1).flatMap((node, index) => {
      const [first, second] = [commandOf.get(nodes[index]), commandOf.get(node)];
      return first && second ? [[first, second]] : [];
    });
  }

  try {
    const isTooBig = source.length > MAX_CHARS || source.split("$(").length > MAX_SUBSTITUTIONS;
    if (isTooBig || source.includes("\0")) line.unsure = true;
    else visit(parse(source), source, 0);
  } catch {
    // The line nests too deeply, or has a node that the parser does not know.
    line.unsure = true;
  }
  return { ...line, plain: line.plain && !line.unsure };
}

/** The parser is tolerant, and reads only Bash: these are the places where a shell may not agree with it. */
function isUnsure(node: SyntaxNode): boolean {
  switch (node.type) {
    case "Script":
      return Boolean(node.errors?.length);
    case "CommandExpansion":
    case "ProcessSubstitution":
    case "ArithmeticCommandExpansion":
      return !node.script;
    case "Unknown":
    case "ExtendedGlob":
    case "Transform":
      return true;
    case "ArithmeticExpansion":
      return node.text.startsWith("$[");
    case "AnsiCQuoted":
      return node.text.includes("\\'");
    case "Word":
      return COMMAND_IN_INDEX.test(node.value);
    case "Assignment":
      return /[;&|\s]/.test(node.index?.text ?? "");
    case "HereDoc":
      return !node.closing;
    case "Command": {
      // After `&>FILE`, Bash reads more arguments where a POSIX shell reads another command.
      const both = node.redirects.find(({ operator }) => operator.startsWith("&"));
      return both !== undefined && [node.name, ...node.args].some((word) => word && word.pos > both.pos);
    }
    default:
      return false;
  }
}

/** Tests and sums often begin with a variable, as in `$a == b`. Taken for commands, all would need approval. */
function looksLikeOperand({ words: [first, second] }: SimpleCommand): boolean {
  if (first?.shape !== "*" || !first.expands) return false;
  return (
    /^\$(\w+|[#?]|\{#?\w+(\[@\])?\})$/.test(first.text) || /^(==?|!=|=~|-[a-z]{2})$/.test(second?.text ?? "")
  );
}

function readCommand({ name, args, prefix, redirects }: Command): SimpleCommand {
  const values = [...prefix, ...args].flatMap((node) => (node.type === "Assignment" ? [node.value] : []));
  return {
    words: name ? [name, ...args].map(readWord) : [],
    assigned: values.flatMap((value) => (value.type === "Word" ? [value] : value.elements)).map(readWord),
    ...readRedirections(redirects),
  };
}

function readRedirections(redirections: readonly Redirection[]): Pick<SimpleCommand, "opens" | "input"> {
  const opens: SimpleCommand["opens"] = [];
  let input: Word | undefined;
  for (const node of redirections) {
    const given = node.type === "HereDoc" ? node.body : node.target;
    const word = given ? readWord(given) : fixedWord("");
    const { operator, descriptor } = node;
    const isInput = descriptor
      ? descriptor.type === "FileDescriptor" && descriptor.value === 0
      : operator.startsWith("<");
    if (isInput) input = node.type === "Redirect" ? { text: "", shape: "*", expands: "names" } : word;
    if (node.type === "HereDoc" && input === word && !node.delimiter?.quoted && word.text.includes("\\"))
      input = { ...word, expands: "word" };

    const isNoFile = word.text === "/dev/null" || (operator.endsWith("&") && /^(\d+|-)$/.test(word.text));
    if (node.type !== "Redirect" || isNoFile) continue;
    if (operator.includes("<")) opens.push({ file: word, writes: false });
    if (operator.includes(">")) opens.push({ file: word, writes: true });
  }
  return { opens, input };
}

/** What `echo`, `printf` or a bare `cat` sends down a pipe. Escapes and formats may change the first two. */
function outputOf({ words: [program, ...args], input }: SimpleCommand): Word | undefined {
  const name = programName(program);
  if (name === "cat" && args.length === 0) return input;
  return name === "echo" || name === "printf"
    ? { text: textOf(args), shape: "*", expands: "word" }
    : undefined;
}

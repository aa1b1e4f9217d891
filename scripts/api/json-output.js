import ts from "typescript";
import { nodesIn } from "./syntax.js";

/**
 * What each command prints with `--json`: the type of every value that the code in `dir` which it can
 * reach gives to `terminal.json` or `printResult`. A command's further forms are `{2}`, `{3}` and so on.
 */
export function describeJsonOutput(program, { dir, describer }) {
  const checker = program.getTypeChecker();
  const isOwn = (node) => node.getSourceFile().fileName.startsWith(dir);
  const callsIn = (node) => nodesIn(node).filter(ts.isCallExpression);

  /** Such as `Terminal.json` or `printResult`. */
  function calleeOf(call) {
    const declaration = checker.getResolvedSignature(call)?.declaration;
    if (!declaration || !isOwn(declaration)) return undefined;
    return [declaration.parent.name?.text, declaration.name?.text].filter(Boolean).join(".");
  }

  function declarationOf(identifier) {
    const symbol = ts.isShorthandPropertyAssignment(identifier.parent)
      ? checker.getShorthandAssignmentValueSymbol(identifier.parent)
      : checker.getSymbolAtLocation(identifier);
    return (symbol?.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
      ?.valueDeclaration;
  }

  function reachedFrom(start) {
    const reached = new Set([start]);
    for (const node of reached) {
      for (const each of nodesIn(node).filter(ts.isIdentifier).map(declarationOf)) {
        if (each && isOwn(each) && !ts.isSourceFile(each) && each.name?.text !== "printResult")
          reached.add(each);
      }
    }
    return [...reached];
  }

  function printedBy(call) {
    const callee = calleeOf(call);
    if (callee !== "printResult" && callee !== "Terminal.json") return [];
    const [first, second] = call.arguments.map(checker.getTypeAtLocation);
    const type = callee === "printResult" ? second : first.getNumberIndexType();
    if (!(type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown))) return type;
    throw new Error(`This prints a value of no type, in ${call.getSourceFile().fileName}: ${call.getText()}`);
  }

  /** The words of the command that a call declares, if it declares one. */
  function commandOf(call) {
    const [first, second] = call.arguments;
    const nameIn = (usage) => usage.text.split(" ")[0];
    if (calleeOf(call) === "Grammar.add") return nameIn(first);
    if (calleeOf(call) !== "Grammar.command") return undefined;
    const group = callsIn(declarationOf(first)).find((each) => calleeOf(each) === "Grammar.group");
    return `${nameIn(group.arguments[0])} ${nameIn(second)}`;
  }

  const calls = program.getSourceFiles().filter(isOwn).flatMap(callsIn);
  return calls.filter(commandOf).flatMap((call) => {
    const printed = reachedFrom(call.arguments.at(-1)).flatMap(callsIn).flatMap(printedBy);
    // An error can come from any command, so it is described once.
    const [errors, results] = [true, false].map((wanted) =>
      [...new Set(printed)].filter((type) => isErrorLine(type) === wanted),
    );
    return [
      ...errors.flatMap((type) => describer.output("failure", type)),
      ...results.flatMap((type, at) =>
        describer.output(`threadkeep ${commandOf(call)}${at === 0 ? "" : `{${at + 1}}`}`, type),
      ),
    ];
  });
}

const isErrorLine = (type) =>
  type
    .getProperties()
    .map(({ name }) => name)
    .join() === "error";

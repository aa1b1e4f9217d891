import ts from "typescript";
import { nodesIn } from "./syntax.js";

/** The THREADKEEP_* variables that a program's source looks up. One that is only spoken of does not count. */
export function describeVariables(program) {
  const checker = program.getTypeChecker();
  function nameLookedUp(node) {
    if (ts.isPropertyAccessExpression(node)) return node.name.text;
    if (ts.isBindingElement(node)) return (node.propertyName ?? node.name).text;
    if (ts.isElementAccessExpression(node)) return checker.getTypeAtLocation(node.argumentExpression).value;
    return undefined;
  }
  return program
    .getSourceFiles()
    .filter((file) => !file.isDeclarationFile)
    .flatMap((file) => nodesIn(file).map(nameLookedUp))
    .filter((name) => /^THREADKEEP_(?!TEST_)/.test(name))
    .map((path) => ({ path, types: ["variable"] }));
}

import { limits, ThreadkeepError } from "@threadkeep/contract";
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import * as z from "zod";
import { closest } from "./closest.ts";
import { decodeText } from "./decode.ts";

interface Problem {
  offset: number;
  message: string;
  hint?: string;
}

/** A JSON file as people save it: comments, trailing commas, any line ending, UTF-8 or UTF-16. Empty is `{}`. */
export function parseJsonc<Value>(bytes: Uint8Array, path: string, schema: z.ZodType<Value>): Value {
  const text = decodeText(bytes, path);
  const refuse = ({ offset, message, hint }: Problem) => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    const place = `${path}, line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
    return new ThreadkeepError("invalid", `${place}: ${message}`, { hint });
  };

  const tooDeep = depthProblem(text);
  if (tooDeep) throw refuse(tooDeep);
  const errors: ParseError[] = [];
  const empty: Node = { type: "object", offset: 0, length: 0, children: [] };
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? empty;
  if (errors[0]) throw refuse(syntaxProblem(errors[0], text));
  const repeated = repeatedKey(tree);
  if (repeated) throw refuse(repeated);

  const result = schema.safeParse(getNodeValue(tree));
  if (result.success) return result.data;
  if (tree === empty) throw new ThreadkeepError("invalid", `${path} is empty.`);
  // A misspelt key also makes the right one missing, so it is the better thing to report.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue);
  throw refuse(schemaProblem(issue, tree, schema));
}

/** The parser recurses, so depth is checked before it runs. */
function depthProblem(text: string): Problem | undefined {
  const scanner = createScanner(text, true);
  for (let depth = 0; scanner.getPosition() < text.length; ) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    if (text[offset] === "{" || text[offset] === "[") depth++;
    if (text[offset] === "}" || text[offset] === "]") depth = Math.max(0, depth - 1);
    if (depth > limits.jsonDepth)
      return { offset, message: `it nests deeper than ${limits.jsonDepth} levels.` };
  }
  return undefined;
}

const SYNTAX_HINTS: [RegExp, string][] = [
  [/^['“”‘’„]/, 'Use plain double quotes: "…".'],
  [/^```/, "Delete the Markdown fence around it."],
  [/^(<{7}|={7}|>{7})/, "This is a merge conflict. Resolve it."],
  [/^<[!?a-z]/i, "This is a web page. Use the raw file."],
  [/^#/, "A comment starts with //."],
  [/^(True|False|None|undefined)\b/, "Write true or false, or leave the setting out."],
  [/^(NaN|-?Infinity)\b/, "Write a number, or leave the setting out."],
  [/^[^\S \t\r\n]|^\p{C}/u, "There is an invisible character here, such as a no-break space. Delete it."],
  [/^"[^"\n]*\\/, "Write a backslash twice, or use / in paths."],
  [/^[A-Za-z_$]/, "Put keys and text in double quotes."],
];

function syntaxProblem({ error, offset }: ParseError, text: string): Problem {
  const cause = printParseErrorCode(error)
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase();
  const here = text.slice(offset, offset + 200);
  const hint = SYNTAX_HINTS.find(([pattern]) => pattern.test(here))?.[1];
  return { offset, message: `this is not JSON (${cause}).`, hint };
}

/** JSON keeps the last of two, which would drop the first list of rules unseen. */
function repeatedKey(node: Node): Problem | undefined {
  const holdsIds = ["profiles", "harnesses", "webhooks"].includes(node.parent?.children?.[0]?.value);
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    if (child.type === "property") {
      const key: string = child.children?.[0]?.value;
      const folded = holdsIds ? key.toLowerCase() : key;
      if (seen.has(folded)) {
        return {
          offset: child.offset,
          message: `${JSON.stringify(key)} is set twice.`,
          hint: "Merge the two.",
        };
      }
      seen.add(folded);
    }
    const inside = repeatedKey(child);
    if (inside) return inside;
  }
  return undefined;
}

function schemaProblem(issue: z.core.$ZodIssue, tree: Node, schema: z.ZodType): Problem {
  const path = issue.path as (string | number)[];
  const name = path.join(".") || "the file";
  const node = findNodeAtLocation(tree, path);
  if (issue.code === "unrecognized_keys") {
    const key = issue.keys[0] ?? "";
    const known = keysAt(schema, path);
    const meant = closest(key, known);
    return {
      offset: findNodeAtLocation(tree, [...path, key])?.parent?.offset ?? 0,
      message: `${JSON.stringify(key.slice(0, 80))} is not a setting${path.length > 0 ? ` of ${name}` : ""}.`,
      hint: meant ? `Did you mean "${meant}"?` : `The settings here are: ${known.join(", ")}.`,
    };
  }
  if (!node) {
    return {
      offset: findNodeAtLocation(tree, path.slice(0, -1))?.offset ?? 0,
      message: `${name} is missing.`,
    };
  }
  const cause = (issue.code === "invalid_key" ? issue.issues[0] : issue)?.message
    .replace(/^Invalid (input|option): /, "")
    .replace(/^Too small: expected string to have >=1 .*/, "must not be empty");
  return { offset: node.offset, message: `${name} is not valid: ${cause}.`, hint: valueHint(issue, node) };
}

function valueHint(issue: z.core.$ZodIssue, { value }: Node): string | undefined {
  if (typeof value !== "string") return undefined;
  const values = issue.code === "invalid_value" ? issue.values : [];
  const types = issue.code === "invalid_type" ? [issue.expected] : values.map((each) => typeof each);
  const unquoted = /^(true|false)$/.test(value) ? "boolean" : /^\d+$/.test(value) && "number";
  if (types.some((type) => type === unquoted)) return "Write it without quotes.";
  const meant = closest(
    value,
    values.filter((each) => typeof each === "string"),
  );
  return meant && `Did you mean "${meant}"?`;
}

function keysAt(root: z.ZodType, path: (string | number)[]): string[] {
  type Schema = z.core.JSONSchema.JSONSchema;
  let schema: Schema | undefined = z.toJSONSchema(root, { io: "input", unrepresentable: "any" });
  for (const step of path) {
    schema = (schema?.properties?.[step] ?? schema?.items ?? schema?.additionalProperties) as
      | Schema
      | undefined;
  }
  return Object.keys(schema?.properties ?? {}).filter((key) => key !== "$schema");
}

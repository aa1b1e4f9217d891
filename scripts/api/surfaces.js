import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { parse as parseYaml } from "yaml";
import { configJsonSchema } from "../../packages/cli/src/config/schema.ts";
import { exitCodes } from "../../packages/cli/src/exit-codes.ts";
import { createProgram } from "../../packages/cli/src/program.ts";
import { classOf, errorCodes } from "../../packages/contract/src/errors.ts";
import { createBackend } from "../../packages/engine/src/index.ts";
import { createToolbox } from "../../packages/mcp-bridge/src/server.ts";
import { createMemoryStore } from "../../packages/testkit/src/index.ts";
import { createHttpApi, createTokens } from "../../packages/transport-http/src/server/index.ts";
import { workFileJsonSchema } from "../../packages/work/src/sources/file/schema.ts";
import { describeVariables } from "./environment.js";
import { createDescriber } from "./exports.js";
import { describeJsonOutput } from "./json-output.js";
import { describeSchema } from "./json-schema.js";

function describeSource(root) {
  const packages = ["packages", "apps"]
    .flatMap((parent) => readdirSync(join(root, parent)).map((name) => join(root, parent, name)))
    .map((dir) => ({ dir, ...JSON.parse(readFileSync(join(dir, "package.json"), "utf8")) }))
    .filter((manifest) => !manifest.private);
  const surfaces = {};
  const modules = new Map();
  for (const { dir, name, exports = {}, bin = {} } of packages) {
    const base = `package.${name.replace("@threadkeep/", "")}`;
    surfaces[base] = [
      ...Object.keys(bin).map((path) => ({ path, types: ["program"] })),
      ...Object.keys(exports).map((path) => ({ path: `"${name}${path.slice(1)}"`, types: ["entry point"] })),
    ];
    for (const [subpath, { "@threadkeep/source": source }] of Object.entries(exports))
      if (source) modules.set(join(dir, source), base + subpath.slice(1).replaceAll("/", "."));
  }
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const files = [...modules.keys()];
  const program = ts.createProgram(files, options);
  const describer = createDescriber(program, files);
  for (const [file, name] of modules)
    surfaces[name] = [...(surfaces[name] ?? []), ...describer.exportsOf(file)];
  return {
    ...surfaces,
    environment: describeVariables(program),
    "json-output": describeJsonOutput(program, { dir: join(root, "packages/cli/src"), describer }),
  };
}

function describeAction(root) {
  const { inputs, outputs } = parseYaml(readFileSync(join(root, "action.yml"), "utf8"));
  return [
    { path: "action", types: ["object"] },
    ...Object.entries(inputs).map(([name, { required, default: value }]) => ({
      flow: "in",
      path: `action inputs.${name}`,
      optional: !required,
      types: ["text", ...(value === undefined ? [] : [`default ${JSON.stringify(value)}`])],
    })),
    ...Object.keys(outputs).map((name) => ({ flow: "out", path: `action outputs.${name}`, types: ["text"] })),
  ];
}

function describeCommand(command, path) {
  const valuesOf = ({ argChoices, variadic, defaultValue }) => [
    ...(argChoices?.map((choice) => JSON.stringify(choice)) ?? ["text"]),
    ...(variadic ? ["many"] : []),
    ...(defaultValue === undefined ? [] : [`default ${JSON.stringify(defaultValue)}`]),
  ];
  return [
    { path, types: ["command", ...command.aliases().map((alias) => `alias ${alias}`)] },
    ...command.registeredArguments.map((argument, at) => ({
      flow: "in",
      path: `${path} (${at})`,
      optional: !argument.required,
      types: valuesOf(argument),
    })),
    ...command.options.map((option) => ({
      flow: "in",
      path: `${path} ${option.long}`,
      optional: !option.mandatory,
      types: [
        ...(option.required || option.optional ? valuesOf(option) : []),
        ...(option.required ? [] : ["switch"]),
        ...(option.short ? [`alias ${option.short}`] : []),
      ],
    })),
    ...command.commands.flatMap((each) => describeCommand(each, `${path} ${each.name()}`)),
  ];
}

async function describeRoutes() {
  const store = createMemoryStore();
  await using backend = createBackend({ store });
  const api = createHttpApi({ backend, tokens: createTokens({ store, adminToken: "report" }) });
  const headers = { authorization: "Bearer report", host: "localhost" };
  const root = await (await api.fetch(new Request("http://localhost/v1/openapi.json", { headers }))).json();
  api.close();

  const bodies = (content = {}, { path, ...how }) =>
    Object.entries(content).flatMap(([type, { schema }]) =>
      describeSchema(schema, { ...how, root, path: type.endsWith("json") ? path : `${path}<${type}>` }),
    );
  function describeRoute(path, { security, parameters, requestBody, responses: { default: _, ...answers } }) {
    const callers = security.map(({ token: [scope = "any"] }) => `${scope} token`);
    return [
      { path, types: ["route", ...(callers.length > 0 ? callers : ["no token"])] },
      ...parameters.flatMap(({ name, in: place, required, schema }) =>
        describeSchema(schema, { root, flow: "in", path: `${path} ${place}.${name}`, optional: !required }),
      ),
      ...bodies(requestBody?.content, { flow: "in", path: `${path} body`, optional: !requestBody?.required }),
      ...Object.entries(answers).flatMap(([status, { content }]) =>
        content
          ? bodies(content, { flow: "out", path: `${path} ${status}` })
          : { flow: "out", path: `${path} ${status}`, types: ["empty"] },
      ),
    ];
  }
  return [
    ...Object.entries(root.paths).flatMap(([path, methods]) =>
      Object.entries(methods).flatMap(([method, route]) =>
        describeRoute(`${method.toUpperCase()} ${path}`, route),
      ),
    ),
    ...bodies(root.components.responses.Problem.content, { flow: "out", path: "problem" }),
  ];
}

const describeTools = () =>
  [...createToolbox(true)].flatMap(([name, { definition }]) => [
    { path: name, types: ["tool"] },
    ...describeSchema(definition.inputSchema, { flow: "in", path: `${name} input` }),
    ...describeSchema(definition.outputSchema, { flow: "out", path: `${name} result` }),
  ]);

/** All that is promised, read from the source, by the name of its report. */
export async function describeSurfaces(root) {
  return {
    ...describeSource(root),
    action: describeAction(root),
    "command-line": [
      ...describeCommand(createProgram({ version: "0" }), "threadkeep"),
      ...Object.entries(exitCodes).map(([name, code]) => ({ path: `exit ${code}`, types: [name] })),
    ],
    errors: errorCodes.map((code) => ({ path: code, types: [classOf(code)] })),
    http: await describeRoutes(),
    mcp: describeTools(),
    config: describeSchema(configJsonSchema(), { flow: "in", path: "config" }),
    "work-file": describeSchema(workFileJsonSchema(), { flow: "in", path: "file" }),
  };
}

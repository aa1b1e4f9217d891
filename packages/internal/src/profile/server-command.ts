import {
  CONVERSATION_VARIABLE,
  DEPTH_VARIABLE,
  type McpServer,
  type SessionOptions,
  ThreadkeepError,
} from "@threadkeep/contract";
import { findProgram } from "../process/find-program.ts";
import { MARKER_VARIABLE } from "../process/marker.ts";

/** What any program needs to start, and the marks by which Threadkeep knows its descendants. */
const BASIC_VARIABLES = [
  "PATH",
  "HOME",
  "TMPDIR",
  "LANG",
  MARKER_VARIABLE,
  CONVERSATION_VARIABLE,
  DEPTH_VARIABLE,
];

/** In a sandbox, a server has no other way out. */
const PROXY_VARIABLE = /_PROXY$|_CA_|_CAINFO$|^SSL_CERT_/i;

/** A sandbox, and some agents, hand a server all of their variables, keys among them. This drops the rest. */
const LAUNCHER = `
const { names, command: [program, ...args] } = JSON.parse(process.argv[1]);
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => names.includes(name)));
const server = require("node:child_process").spawn(program, args, { env, stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.kill(signal));
server.on("exit", (code) => (process.exitCode = code ?? 1));
`;

export interface ServerCommand {
  command: string[];
  /** The only variables that it may have. */
  names: string[];
}

/** How to start one of a profile's MCP servers. In a sandbox, `env` must be the one inside. */
export function serverCommand(
  id: string,
  server: Extract<McpServer, { command: unknown }>,
  { env, sandbox }: Pick<SessionOptions, "env" | "sandbox">,
): ServerCommand {
  const [program = "", ...args] = server.command;
  const path = findProgram(program, env.PATH);
  if (path === undefined) {
    throw new ThreadkeepError(
      "not_ready",
      `The MCP server "${id}" cannot start: found no program ${program}.`,
      {
        hint: "Install it, or correct its command in the profile.",
      },
    );
  }
  const wayOut = sandbox?.isolated ? Object.keys(env).filter((name) => PROXY_VARIABLE.test(name)) : [];
  return { command: [path, ...args], names: [...BASIC_VARIABLES, ...wayOut, ...(server.env ?? [])] };
}

/** Arguments for Node that start the server with only its own variables. */
export function launcherArguments({ names, command }: ServerCommand): string[] {
  // Claude Code would expand a variable in an argument.
  return ["-e", LAUNCHER, JSON.stringify({ names, command }).replaceAll("$", "\\u0024")];
}

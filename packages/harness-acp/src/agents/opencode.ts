import { join } from "node:path";
import { text } from "node:stream/consumers";
import { type SessionOptions, ThreadkeepError, type ToolKind } from "@threadkeep/contract";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import { directoriesWith } from "@threadkeep/internal/fs/instruction-files";
import { supervise } from "@threadkeep/internal/process/supervise";
import { launchOf } from "@threadkeep/internal/sandbox/launch";
import { parseJsonc } from "@threadkeep/internal/text/parse-jsonc";
import * as z from "zod";
import { mergeTables, type Table } from "../launch-overrides.ts";
import { PRINT_ERRORS } from "../limits/opencode.ts";
import type { GuardSetup, Guards } from "./guards.ts";
import { parseAgentList, tighten } from "./opencode-permissions.ts";

const TIME_LIMIT_MS = 60_000;
const ASKED_KINDS: (ToolKind | undefined)[] = ["edit", "delete", "move", "execute"];

/** Makes opencode ask, and keeps every denial of its own config. */
export async function guardOpencode({ command, options }: GuardSetup): Promise<Guards> {
  const restrictions = options.restrictions?.rules ?? [];
  const given = parseJsonc(
    Buffer.from(options.env.OPENCODE_CONFIG_CONTENT ?? ""),
    "OPENCODE_CONFIG_CONTENT",
    z.looseObject({ instructions: z.array(z.string()).optional() }),
  );
  const agents = [...(await listAgents(command, options))].map(([name, own]) => [
    name,
    { permission: tighten(own, restrictions) },
  ]);
  // Switching off a project's config also drops its instructions, which run nothing.
  const dropped = options.untrustedFiles.length > 0 ? instructionFiles(options) : [];
  const instructions = [...(given.instructions ?? []), ...dropped];
  const config = mergeTables<Table>(given, { agent: Object.fromEntries(agents), instructions });
  return {
    overrides: { setEnv: { ...PRINT_ERRORS, OPENCODE_CONFIG_CONTENT: JSON.stringify(config) } },
    unenforcedRules: () => restrictions.filter(({ kind }) => !ASKED_KINDS.includes(kind)),
  };
}

/** opencode reads CLAUDE.md only in a project that has no AGENTS.md. */
function instructionFiles(options: SessionOptions): string[] {
  const named = (name: string) => directoriesWith([name], options).map((dir) => join(dir, name));
  return [named("AGENTS.md"), named("CLAUDE.md")].find((paths) => paths.length > 0) ?? [];
}

/** Asks opencode itself, since only it knows every layer of its config. */
async function listAgents(command: string[], options: SessionOptions) {
  const program = command.slice(0, command.includes("acp") ? command.lastIndexOf("acp") : undefined);
  const launch = await launchOf([...program, "agent", "list"], options);
  options.signal.throwIfAborted();
  const opencode = supervise({ kind: "job", ...launch, exclusionKey: options.exclusionKey });
  opencode.stderr.resume();
  const stopListening = onAbort([options.signal, AbortSignal.timeout(TIME_LIMIT_MS)], opencode.stop);
  const [output, { code }] = await Promise.all([text(opencode.stdout), opencode.ended]).finally(
    stopListening,
  );
  options.signal.throwIfAborted();
  const agents = parseAgentList(output);
  if (code === 0 && agents.size > 0) return agents;
  throw new ThreadkeepError(
    "agent_failed",
    `opencode did not list its permissions, so it cannot be made to ask. ${output.slice(-2000)}`.trim(),
    { hint: "Check its config with `opencode agent list`, or update it." },
  );
}

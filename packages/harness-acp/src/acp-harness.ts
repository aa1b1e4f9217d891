import {
  type AcpAgent,
  acpAgentSchema,
  type Harness,
  harnessDescriptorSchema,
  parse,
  type SessionOptions,
  ThreadkeepError,
} from "@threadkeep/contract";
import { findProgram } from "@threadkeep/internal/process/find-program";
import { applyAllowlists } from "./allowlists.ts";
import { openSession } from "./open-session.ts";
import { mergeTables, type Switch } from "./switches.ts";

/**
 * A harness for an agent that speaks the Agent Client Protocol on stdio.
 * @example acpHarness({ id: "mine", command: ["my-agent", "--acp"], env: ["MY_API_KEY"] })
 */
export function acpHarness(definition: AcpAgent): Harness {
  const agent = parse(acpAgentSchema, definition, "The agent");
  const [program = "", ...args] = agent.command;
  const hint = agent.install
    ? `Install it: ${agent.install}`
    : `Install ${program}, or correct the command of the harness "${agent.id}".`;

  return {
    descriptor: harnessDescriptorSchema.strip().parse(agent),
    fingerprint: JSON.stringify(agent.command),
    usesSandbox: "if-isolated",
    check: async (env) => (findProgram(program, env.PATH) ? { ready: true } : { ready: false, hint }),
    async open(options) {
      const path = findProgram(program, options.env.PATH);
      if (path === undefined) {
        const message = `The harness "${agent.id}" is not installed: found no program ${program}.`;
        throw new ThreadkeepError("harness_unavailable", message, { hint });
      }
      const command = [path, ...args];
      const untrusted = withoutUntrustedFiles(agent, options);
      const env = { ...options.env, ...agent.setEnv, ...untrusted.setEnv };
      const { switches, ...listed } = await applyAllowlists(agent, command, { ...options, env });
      return openSession({
        agent,
        options: { ...options, env: { ...env, ...switches.setEnv } },
        command,
        sessionMeta: mergeTables(untrusted, switches).sessionMeta,
        ...listed,
      });
    },
  };
}

function withoutUntrustedFiles(agent: AcpAgent, { untrustedFiles }: SessionOptions): Switch {
  if (untrustedFiles.length === 0) return {};
  if (agent.withoutProjectFiles) return agent.withoutProjectFiles;
  throw new ThreadkeepError(
    "untrusted",
    `The harness "${agent.id}" would act on project files that you have not trusted: ${untrustedFiles.join(", ")}.`,
    { hint: "Read them, then run `threadkeep trust`. In CI, pass --trust-project." },
  );
}

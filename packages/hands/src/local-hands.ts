import type { Hands, Launch, Tool } from "@threadkeep/contract/hands";
import { programText } from "@threadkeep/internal/process/program-text";
import { provision, type SandboxRuntime } from "./provision.ts";
import { planPaths, type SandboxPaths } from "./resources.ts";
import { executorSource } from "./tools/executor-program.ts";

/**
 * Hands with no isolation: a tool can do all that the user can, and sees real credentials.
 * `hidden`, `allowedHosts` and read-only directories have no effect.
 */
export function localHands({ tools = [] }: { tools?: Tool[] } = {}): Hands {
  return {
    isolated: false,
    check: async () => ({ ready: true }),
    provision(options) {
      const paths = planPaths(options);
      return provision(options, { isolated: false, tools, paths, open: async () => localRuntime(paths) });
    },
  };
}

function localRuntime({ resources, workspace, home, credentials }: SandboxPaths): SandboxRuntime {
  const withResources = (launch: Launch): Launch => ({
    ...launch,
    env: {
      ...launch.env,
      ...resources.env,
      ...(resources.home && { HOME: home }),
      ...Object.fromEntries(credentials.map(({ name, value }) => [name, value])),
    },
  });
  const source = programText(`${executorSource()}({ env: process.env, isolated: false })`);
  return {
    executor: async () =>
      withResources({
        command: [process.execPath, "-e", source],
        cwd: workspace,
        env: { PATH: process.env.PATH ?? "/usr/bin:/bin", HOME: home },
      }),
    enclose: async (launch) => withResources(launch),
    close: async () => {},
  };
}

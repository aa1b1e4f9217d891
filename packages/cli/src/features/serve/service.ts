import { once } from "node:events";
import { type Runner, ThreadkeepError } from "@threadkeep/contract";
import { callingAgents } from "../../app/caller/calling-agents.ts";
import { runnerOptions } from "../../app/runner/runner-options.ts";
import { type Setup, setUp } from "../../app/runner/setup.ts";
import { workspaceOptions } from "../../app/runner/workspace-options.ts";
import { takeUpRun } from "../../app/runs/take-up.ts";
import { watchRuns } from "../../app/runs/watch-runs.ts";
import { findStore } from "../../app/stores/connect.ts";
import { formatDuration } from "../../app/text/duration.ts";
import type { Input } from "../../ui/command.ts";
import type { Context } from "../../ui/context.ts";
import { watchStop } from "../../ui/signals.ts";
import type { serveCommand, workerCommand } from "./flags.ts";
import { releaseMemoryWhenIdle } from "./idle-memory.ts";
import { openServiceLog, type ServiceLog } from "./service-log.ts";

/** The flags that `serve` and `worker` share. */
type ServiceFlags = Input<typeof workerCommand> & Partial<Pick<Input<typeof serveCommand>, "runner">>;

/** What a process that stays up on a store is made of. */
export interface Service extends Setup {
  log: ServiceLog;
  /** The directories that its runner works in. */
  workspaceRoots: string[];
  /** Starts to send schedules. Starts the runner, if there is to be one, and resolves once backends know of it. */
  start(): Promise<void>;
  /** Resolves after SIGTERM or SIGINT, once the runner has drained. */
  drained(): Promise<void>;
}

export async function openService(context: Context, name: string, flags: ServiceFlags): Promise<Service> {
  const location = await findStore(context, name);
  if (flags.lease !== undefined && location.kind !== "postgres") {
    throw new ThreadkeepError("invalid", "--lease needs a PostgreSQL store.", { hint: "Leave it out." });
  }
  const leased = location.kind === "postgres" ? { ...location, leaseMs: flags.lease } : location;
  const log = openServiceLog(context);
  const setup = await setUp(context, leased, { agent: flags.agent, runner: flags.runner, confined: true });
  // A store that cannot be reached fails the start, not the first request.
  await setup.backend.listConversations({ limit: 1 });
  const { stopping, forced } = watchStop();
  const workspace = workspaceOptions(context, setup);
  const workspaceRoots = [workspace.project, ...Object.values(workspace.roots)];
  let runner: Runner | undefined;

  return {
    ...setup,
    log,
    workspaceRoots,
    async start() {
      const { createRunner, createScheduler } = await context.modules.engine();
      context.defer(releaseMemoryWhenIdle());
      // A server that an agent started sends no schedules, as `schedule tick` would not.
      if (callingAgents(context.env).length === 0) {
        const scheduler = createScheduler({ backend: setup.backend, onError: log.scheduleError });
        context.defer(scheduler.close);
      }
      if (flags.runner === false) return;
      runner = createRunner({
        ...runnerOptions(context, setup),
        claim: "all",
        maxTurns: flags.maxTurns,
        keepWarmMs: flags.keepWarm,
        parkAfterMs: flags.parkAfter,
        onError: log.runnerError,
      });
      context.defer(() => runner?.close());
      context.defer(startRuns(context, { ...setup, workspaceRoots }, stopping, log));
      await runner.ready;
    },
    async drained() {
      if (!stopping.aborted) await once(stopping, "abort");
      if (!runner) return;
      const grace = formatDuration(flags.drain);
      log.notice(
        "info",
        "draining",
        `Stopping. Running turns have ${grace} to end; signal again to stop now.`,
      );
      const draining = runner.close({ drainMs: flags.drain });
      if (!forced.aborted) await Promise.race([draining, once(forced, "abort")]);
      await Promise.all([draining, runner.close()]);
    },
  };
}

/** Takes up approved runs of tasks. A stop leaves them resumable at once, since a run outlasts any drain. */
function startRuns(
  context: Context,
  setup: Setup & { workspaceRoots: string[] },
  stopping: AbortSignal,
  log: ServiceLog,
) {
  const closing = new AbortController();
  const server = { ...setup, signal: AbortSignal.any([stopping, closing.signal]) };
  const watching = watchRuns({
    ...server,
    onAbandoned: (runId, conversation) => takeUpRun(context, server, runId, conversation),
    onError: log.runnerError,
  });
  return () => {
    closing.abort();
    return watching;
  };
}

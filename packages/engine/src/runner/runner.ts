import { setMaxListeners } from "node:events";
import {
  parse,
  parseId,
  profileSchema,
  type Runner,
  type RunnerOptions,
  ruleSchema,
  sandboxSettingsSchema,
} from "@threadkeep/contract";
import type { WorkspaceProvider } from "@threadkeep/contract/workspace";
import * as z from "zod";
import { settleWithin, systemClock } from "../log/clock.ts";
import { createLogs } from "../log/logs.ts";
import { describeHarnesses, type RunnerCapabilities, registerRunner } from "../log/runner-registry.ts";
import { createMasker } from "../output/masking.ts";
import { secretsIn } from "../output/secrets.ts";
import { createWorkspaceMaskers } from "../output/workspace-maskers.ts";
import type { RunnerContext } from "./attempt/runner-context.ts";
import { dispatch } from "./scheduling/dispatcher.ts";
import { drive } from "./scheduling/drive.ts";
import { createRefusedTurns } from "./scheduling/refused-turns.ts";
import { createSessions } from "./session/sessions.ts";

/** Long enough for a store to restart without costing a running agent its work. */
const STORE_RETRY_MS = 60_000;

const milliseconds = z.number().nonnegative().or(z.literal(Infinity)).optional();
const settingsSchema = z.object({
  maxTurns: z.int().positive().optional(),
  parkAfterMs: milliseconds,
  keepWarmMs: milliseconds,
  idleTimeoutMs: milliseconds,
  backgroundWaitMs: milliseconds,
  rules: z.array(ruleSchema).optional(),
  profiles: z.record(z.string(), profileSchema).optional(),
  sandbox: sandboxSettingsSchema.loose().optional(),
});

export function startRunner(options: RunnerOptions, workspaces: WorkspaceProvider): Runner {
  const { store, clock = systemClock, env = process.env } = options;
  const settings = Object.entries(options).filter(([name]) => name in settingsSchema.shape);
  parse(settingsSchema, Object.fromEntries(settings), "The runner's options");

  const [draining, stopping] = [new AbortController(), new AbortController()];
  setMaxListeners(0, draining.signal, stopping.signal);
  const secrets = secretsIn(env);
  const parts = {
    options,
    clock,
    runnerId: clock.randomId().slice(0, 12),
    masker: createMasker(secrets),
  };
  const runner: RunnerContext = {
    ...parts,
    logs: createLogs({
      store,
      clock,
      retryForMs: STORE_RETRY_MS,
      giveUp: stopping.signal,
      onWritten: options.onWritten,
    }),
    sessions: createSessions(parts),
    held: new Set(),
    workspaces,
    maskerFor: createWorkspaceMaskers(secrets),
    draining: draining.signal,
    stopping: stopping.signal,
  };
  const refusals = createRefusedTurns(() => registration?.refresh());
  const dispatched = options.claim === "none" ? undefined : dispatch(runner, refusals);
  const registration =
    dispatched && registerRunner({ ...parts, store, capabilities, onError: options.onError });
  const drives = new Set<Promise<unknown>>();

  async function capabilities(): Promise<RunnerCapabilities> {
    return {
      harnesses: await describeHarnesses(options.harnesses, env),
      workspaces: await workspaces.names(),
      refusals: refusals.list(),
    };
  }

  async function close({ drainMs = 0 } = {}): Promise<void> {
    draining.abort();
    const idle = Promise.allSettled([dispatched?.(), registration?.leave(), ...drives]);
    if (drainMs > 0) await settleWithin(clock, drainMs, idle);
    stopping.abort();
    await idle;
    await runner.sessions.close();
    await runner.logs.settled();
  }

  return {
    ready: registration?.joined ?? Promise.resolve(),
    async drive(id, driveOptions = {}) {
      const driving = drive(runner, parseId(id), driveOptions);
      drives.add(driving);
      return driving.finally(() => drives.delete(driving));
    },
    holds: (id) => runner.held.has(id),
    close,
    [Symbol.asyncDispose]: () => close(),
  };
}

// Says when an attempt takes a checkpoint, and writes checkpoints together with the events of their steps.
import {
  type Action,
  type AgentEvent,
  type CheckpointData,
  type ErrorInfo,
  eventDataSchemas,
  hasCode,
  type Store,
} from "@threadkeep/contract";
import type { Activity, Capture, ChangeTracker } from "@threadkeep/contract/workspace";
import { oneAtATime } from "@threadkeep/internal/async/one-at-a-time";
import type { RunnerCommand, TurnFence } from "../../core/commands.ts";
import { type FencedWriter, submitFrom } from "../../log/fenced-writer.ts";
import type { Masker } from "../../output/masking.ts";
import type { PendingCapture, Recorded } from "../../output/recorder.ts";
import { createCallActivity } from "./call-activity.ts";

const IDLE: Activity = { toolCallIds: [], paths: [] };
const anyChange = (): Activity => ({ ...IDLE, command: true });

type Events = Extract<RunnerCommand, { type: "record" }>["events"];

interface CheckpointerOptions {
  tracker?: ChangeTracker;
  store: Store;
  writer: FencedWriter;
  fence: TurnFence;
  masker: Masker;
  now(): number;
  reportsToolCalls?: boolean;
}

export function createCheckpointer({
  tracker,
  store,
  writer,
  fence,
  masker,
  now,
  reportsToolCalls,
}: CheckpointerOptions) {
  const calls = createCallActivity(now);
  const callsAreReported = () => reportsToolCalls || calls.sawCall();
  const inOrder = oneAtATime();
  /** Captures that are not written yet. Each builds on those before it, so they go to the log in order. */
  const unwritten: PendingCapture[] = [];

  function capture(request: Parameters<ChangeTracker["capture"]>[0]): PendingCapture | undefined {
    const pending = tracker?.capture(request);
    if (pending) unwritten.push(pending);
    return pending;
  }

  const masked = ({ withheld, notes, error, ...data }: CheckpointData): CheckpointData => ({
    ...data,
    ...masker.maskValue({ withheld, notes, error }),
  });

  /** Writes captures up to and including the last of `items`, each in its place among the events. */
  function write(items: Recorded[], command: (events: Events) => RunnerCommand) {
    return inOrder(async () => {
      // An earlier capture may have taken a call's files, so it must not come after that call's end.
      const ordered = items.flatMap((item): Recorded[] =>
        item instanceof Promise ? unwritten.splice(0, unwritten.indexOf(item) + 1) : [item],
      );
      const settled = (await Promise.all(ordered)).filter((item) => item !== undefined);
      const captures = settled.filter((item): item is Capture => !("type" in item));
      const submit = (checkpoints: CheckpointData[][], attachments?: Map<string, Uint8Array>) => {
        const events = settled.flatMap(
          (item): Events =>
            "type" in item
              ? [item]
              : (checkpoints[captures.indexOf(item)] ?? []).map((data) => ({
                  type: "workspace.checkpoint" as const,
                  data: masked(data),
                })),
        );
        return submitFrom(writer, command(events), attachments);
      };
      if (captures.length === 0) return void (settled.length > 0 && (await submit([])));
      await tracker?.store(captures, {
        async append(checkpoints, attachments) {
          const { state } = await submit(checkpoints, attachments).catch((error) => {
            if (!hasCode(error, "stale_epoch")) throw error;
            // A cancel refuses the step's events, but its files have changed all the same.
            const alone = checkpoints.flat().map(masked);
            return submitFrom(writer, { type: "checkpoint", fence, checkpoints: alone }, attachments);
          });
          return state.files.lastSeq;
        },
        put: async (name, bytes) => store.attachments?.put(writer.log.id, name, bytes),
      });
    });
  }

  /** It is accepted outside a running turn too: before its start, and after a cancel. */
  const writeAlone = (pending: PendingCapture | undefined) =>
    write(pending ? [pending] : [], (events) => ({
      type: "checkpoint",
      fence,
      checkpoints: events.flatMap(({ type, data }) =>
        type === "workspace.checkpoint" ? (data as CheckpointData) : [],
      ),
    }));

  return {
    /** Scans while the agent starts. Call the result to write what was found; it gives notes for the agent. */
    begin(afterCrash: boolean): () => Promise<string[]> {
      const pending = capture({ activity: () => IDLE, scan: true, afterCrash });
      return async () => {
        await writeAlone(pending);
        return (await pending)?.notes ?? [];
      };
    },
    /** The capture that must be written with this event, if it ends a call that may have changed files. */
    onEvent(event: AgentEvent): PendingCapture | undefined {
      if (!tracker || (event.type !== "tool.called" && event.type !== "tool.updated")) return undefined;
      // A harness may be anyone's code. Output alone says nothing about files, and is most of what comes.
      const { toolCallId, kind, input, diffs, status } = event.data ?? {};
      if (!kind && !input && !diffs && !status) return undefined;
      const data = eventDataSchemas["tool.updated"].safeParse({
        toolCallId,
        kind,
        input,
        diffs,
        status,
      }).data;
      const unreported = callsAreReported() ? undefined : anyChange;
      const activity = (data && calls.onEvent({ type: "tool.updated", data })) ?? unreported;
      return activity && capture({ activity });
    },
    onAsk(id: string, action: Action, record: (pending: PendingCapture) => void): void {
      // What a harness has changed without reporting a call is its own work, and a parked turn must keep it.
      const pending = callsAreReported() ? undefined : capture({ activity: anyChange });
      if (pending) record(pending);
      calls.onAsk(id, action);
    },
    onDenied: calls.onDenied,
    /** Notes what others have changed until now, so that it does not count as this call's work. */
    async beforeRun(id: string, record: (pending: PendingCapture) => void): Promise<void> {
      const request = calls.beforeRun(id);
      const pending = request && capture(request);
      if (pending && (await pending)) record(pending);
      calls.onRun(id);
    },
    record: (items: Recorded[]) => write(items, (events) => ({ type: "record", fence, events })),
    /** Scans and writes, as the attempt stops. */
    end(): Promise<void> {
      const activity = callsAreReported() ? calls.unfinished() : anyChange;
      return writeAlone(capture({ activity, scan: true }));
    },
    /**
     * Why work could not be stored. Only on a shared store does that fail the turn: another machine would
     * lack it.
     */
    failure: (): ErrorInfo | undefined => (store.capabilities?.shared ? tracker?.failure() : undefined),
  };
}

export type Checkpointer = ReturnType<typeof createCheckpointer>;

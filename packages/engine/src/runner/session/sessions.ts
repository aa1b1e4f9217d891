import type { AgentEvent, Clock, HarnessSession, RunnerOptions } from "@threadkeep/contract";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import { digestOf } from "../../core/hashing.ts";
import type { State } from "../../core/state.ts";
import { type FencedWriter, stateOf, submitFrom } from "../../log/fenced-writer.ts";
import { watchLog } from "../../log/watching.ts";
import { createRecorder } from "../../output/recorder.ts";
import { createRefusedHosts } from "../../sandbox/refused-hosts.ts";
import type { PreparedTurn } from "./prepared-turn.ts";
import { restrictionsOf } from "./restrictions.ts";

// Each one is an agent's process, at some hundreds of megabytes.
const MOST_KEPT_WARM = 8;
const BACKGROUND_WAIT_MS = 60_000;

/** An agent that is running for a conversation. */
export interface Session {
  agent: HarnessSession;
  /** It knows the turns that ended up to this seq. */
  coversSeq: number;
  /** It resumed the agent's own session from an earlier turn or attempt. */
  resumed: boolean;
  /** All that it was started with. A turn that needs anything else gets a new session. */
  setup: string;
  writer: FencedWriter;
  /** Where the hosts that its sandbox refuses go on record. Left out: outside any turn. */
  sendRefusalsTo(emit?: (event: AgentEvent) => void): void;
  emitOutsideTurn(event: AgentEvent): void;
  close(): Promise<void>;
}

export interface Sessions {
  /** The conversation's warm session if it fits, else a new one, which resumes the agent's own if it can. */
  take(writer: FencedWriter, prepared: PreparedTurn, signal: AbortSignal): Promise<Session>;
  /** Keeps a session for the next turn. */
  keep(session: Session): void;
  /** The runner is done with a conversation for now. Its session stays warm for a while, if that was asked for. */
  release(id: string): Promise<void>;
  close(): Promise<void>;
}

interface SessionsOptions {
  options: RunnerOptions;
  clock: Clock;
  runnerId: string;
}

export function createSessions({ options, clock, runnerId }: SessionsOptions): Sessions {
  const { store, keepWarmMs = 0, backgroundWaitMs = BACKGROUND_WAIT_MS } = options;
  const kept = new Map<string, { session: Session; stopWatching?: () => void }>();
  const closing = new Set<Promise<void>>();

  function remove(id: string): Session | undefined {
    const entry = kept.get(id);
    kept.delete(id);
    entry?.stopWatching?.();
    return entry?.session;
  }

  async function discard(id: string): Promise<void> {
    const done = remove(id)?.close();
    if (!done) return;
    closing.add(done);
    await done;
    closing.delete(done);
  }

  /** Another runner's agent must not wait for ours, and a conversation that is gone needs none. */
  const isStillOurs = (state: State | undefined, { fence }: FencedWriter) =>
    state?.nonce === fence.nonce && state.runnerId === runnerId && !state.closed;

  async function open(
    writer: FencedWriter,
    prepared: PreparedTurn,
    setup: string,
    signal: AbortSignal,
  ): Promise<Session> {
    const { harness, workspace, env, model, mode, profile, untrustedFiles, fingerprint } = prepared;
    const { id, nonce, checkpoints } = stateOf(writer);
    const checkpoint = checkpoints.find(
      (it) => it.harness === harness.descriptor.id && it.fingerprint === fingerprint,
    );
    let session: Session | undefined;
    const refusals = createRefusedHosts();
    const sandbox = prepared.hands?.provision({
      resources: prepared.sandboxSpec.resources,
      secrets: env,
      exclusionKey: nonce,
      onRefused: refusals.report,
      onSecret: (secret) => prepared.masker.learn([secret]),
    });
    const outsideTurns = createRecorder({
      masker: prepared.masker,
      clock,
      paceMs: store.paceMs,
      write(items) {
        const events = items.flatMap((item) => (item instanceof Promise ? [] : item));
        const current = session?.writer ?? writer;
        return submitFrom(current, { type: "record-outside-turn", fence: current.fence, events });
      },
      // There is no turn to fail here. If the store stays broken, the next turn reports it.
      onFailure() {},
    });
    const sendRefusalsTo = (emit = outsideTurns.emit) => refusals.sendTo(emit);
    async function release(): Promise<void> {
      sendRefusalsTo();
      await Promise.allSettled([outsideTurns.end(), sandbox?.close()]);
    }
    const agent = await harness
      .open({
        conversationId: id,
        exclusionKey: nonce,
        cwd: workspace.cwd,
        root: workspace.root,
        backgroundWaitMs: keepWarmMs === 0 ? backgroundWaitMs : undefined,
        env,
        model,
        mode,
        effort: prepared.effort,
        questions: prepared.questions,
        maxCostUsd: prepared.maxCostUsd,
        mcpServers: profile?.mcpServers,
        skills: profile?.skills,
        resumeSessionId: checkpoint?.sessionId,
        untrustedFiles,
        restrictions: restrictionsOf(prepared),
        sandbox,
        signal,
        emitEvent(event) {
          prepared.envFiles.beforeEvent(event);
          outsideTurns.emit(event);
        },
      })
      .catch(async (error) => {
        await release();
        throw error;
      });
    const resumed = agent.resumed && checkpoint !== undefined;
    // The agent goes first, so that it can still say what it is stopping.
    const close = async () => void (await Promise.allSettled([agent.close(), release()]));
    session = {
      agent,
      coversSeq: resumed ? checkpoint.coversSeq : 0,
      resumed,
      setup,
      writer,
      sendRefusalsTo,
      emitOutsideTurn: outsideTurns.emit,
      close,
    };
    return session;
  }

  return {
    async take(writer, prepared, signal) {
      const { harness, env, model, resources, untrustedFiles, fingerprint } = prepared;
      const setup = digestOf([
        writer.fence.nonce,
        // A warm agent knows the turns that a rewind has taken back.
        stateOf(writer).rewinds.length,
        harness.descriptor.id,
        fingerprint,
        env,
        model,
        prepared.mode,
        prepared.effort,
        prepared.questions,
        prepared.maxCostUsd,
        resources,
        untrustedFiles,
        prepared.rules,
        prepared.sandboxSpec.resources,
      ]);
      const warm = remove(writer.log.id);
      // With a gap in the epochs, another runner may have moved the agent's own session on.
      const unbroken = warm && writer.fence.epoch - warm.writer.fence.epoch <= 1;
      if (warm?.setup === setup && unbroken && !warm.agent.gone?.aborted)
        return Object.assign(warm, { writer });
      await warm?.close();
      return open(writer, prepared, setup, signal);
    },
    keep(session) {
      kept.set(session.writer.log.id, { session });
    },
    async release(id) {
      const entry = kept.get(id);
      if (!entry || entry.stopWatching) return;
      const { writer, agent } = entry.session;
      if (keepWarmMs === 0 || agent.gone?.aborted) return discard(id);

      const drop = () => void discard(id);
      const onChange = () => isStillOurs(writer.log.known, writer) || drop();
      let cancelExpiry = clock.after(keepWarmMs, function expire() {
        if (agent.isBusy?.()) cancelExpiry = clock.after(keepWarmMs, expire);
        else drop();
      });
      const stops = [
        () => cancelExpiry(),
        onAbort([agent.gone], drop),
        watchLog(store, writer.log, { onChange, onError: drop }),
      ];
      entry.stopWatching = () => {
        for (const stop of stops) stop();
      };
      onChange();
      const warm = [...kept].filter(([, { stopWatching }]) => stopWatching);
      for (const [oldest] of warm.slice(0, -MOST_KEPT_WARM)) void discard(oldest);
    },
    async close() {
      await Promise.all([...[...kept.keys()].map(discard), ...closing]);
    },
  };
}

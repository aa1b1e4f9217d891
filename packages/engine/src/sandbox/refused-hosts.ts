import type { AgentEvent } from "@threadkeep/contract";

const MOST_HOSTS = 32;
const HOST_CHARS = 300;

type Emit = (event: AgentEvent) => void;

export interface RefusedHosts {
  report(host: string): void;
  /** Sets where refusals go from now on, and sends those that were queued. Each host is reported again. */
  sendTo(emit: Emit): void;
}

/** Puts the hosts that a sandbox refused on record, so that no agent can flood the log with them. */
export function createRefusedHosts(): RefusedHosts {
  const seen = new Set<string>();
  const waiting: AgentEvent[] = [];
  let target: Emit | undefined;
  return {
    report(host) {
      if (seen.has(host) || seen.size >= MOST_HOSTS) return;
      seen.add(host);
      const data = { host: host.slice(0, HOST_CHARS), ...(seen.size === MOST_HOSTS && { last: true }) };
      if (target) target({ type: "agent.host_refused", data });
      else waiting.push({ type: "agent.host_refused", data });
    },
    sendTo(emit) {
      if (target) seen.clear();
      target = emit;
      for (const event of waiting.splice(0)) emit(event);
    },
  };
}

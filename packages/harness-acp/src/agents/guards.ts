import type { AcpAgent, Action, Rule, SessionOptions } from "@threadkeep/contract";
import type { LaunchOverrides } from "../launch-overrides.ts";
import type { SessionFiles } from "../session-files.ts";

export interface GuardSetup {
  agent: AcpAgent;
  command: string[];
  options: SessionOptions;
  files: SessionFiles;
  /** Puts the denial of a call on record, and resolves with its reason. */
  deny(toolCallId: string, action: Action): Promise<string | undefined>;
}

/** What keeps one kind of agent from acting unasked, beyond its mode. */
export interface Guards {
  overrides: LaunchOverrides;
  /** The rules that cannot stop what it does unasked. Call it once the session is open. */
  unenforcedRules(): Rule[];
  close?(): void;
}

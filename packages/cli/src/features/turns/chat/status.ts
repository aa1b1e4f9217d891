import { type LogEvent, type TurnUsage, totalTokensOf } from "@threadkeep/contract";
import type { TurnSettings } from "../../../app/config/profiles.ts";
import { visibleLine } from "../../../app/text/visible.ts";
import type { Style } from "../../../ui/terminal/style.ts";
import type { CommandInfo } from "./completion.ts";

const NEARLY_FULL = 80;

/** What a chat knows from its conversation's log. */
export interface Status {
  /** Of the last message. */
  last?: Pick<TurnSettings, "harness" | "profile" | "worktree">;
  /** What the last turns that ran with this harness asked for. An agent's session keeps to these. */
  inUse: Pick<TurnSettings, "model" | "effort">;
  /** The model and effort that the last message asked for. They become `inUse` when its turn starts. */
  asked?: Status["inUse"] & { turnId?: string };
  usage: Map<string, TurnUsage>;
  contextPercent?: number;
  /** The agents' slash commands, by harness. */
  commands: Map<string, CommandInfo[]>;
}

export const STATUS_EVENTS = [
  "message.admitted",
  "turn.started",
  "agent.usage",
  "harness.checkpoint",
  "conversation.rewound",
];

export const emptyStatus = (): Status => ({ inUse: {}, usage: new Map(), commands: new Map() });

export function updateStatus(status: Status, { type, data, turnId }: LogEvent): void {
  if (type === "message.admitted") {
    if (data.harness !== status.last?.harness) {
      status.contextPercent = undefined;
      status.inUse = {};
    }
    if (!data.steer) status.asked = { turnId, model: data.model, effort: data.effort };
    status.last = { harness: data.harness, profile: data.profile, worktree: data.worktree };
  } else if (type === "turn.started" && status.asked && status.asked.turnId === turnId) {
    const { model = status.inUse.model, effort = status.inUse.effort } = status.asked;
    status.inUse = { model, effort };
  } else if (type === "agent.usage") {
    if (turnId && data.turn) status.usage.set(turnId, data.turn);
    if (data.contextUsed !== undefined && data.contextSize)
      status.contextPercent = Math.round((100 * data.contextUsed) / data.contextSize);
  } else if (type === "harness.checkpoint" && data.commands) status.commands.set(data.harness, data.commands);
  else if (type === "conversation.rewound") status.contextPercent = undefined;
}

/** @example "claude · opus · plan mode · $0.42 · context 31%" */
export function formatStatus(status: Status, next: TurnSettings, style: Style): string {
  const { harness = "no agent chosen", model = "default model", mode, effort } = next;
  const quiet = (text: string | undefined) => text && style.dim(visibleLine(text));
  const percent = harness === status.last?.harness ? status.contextPercent : undefined;
  return [
    style.cyan(visibleLine(harness)),
    quiet(model),
    mode ? style.yellow(`${mode} mode`) : quiet("usual mode"),
    quiet(effort && `${effort} effort`),
    quiet(spent([...status.usage.values()])),
    percent !== undefined && (percent >= NEARLY_FULL ? style.yellow : style.dim)(`context ${percent}%`),
  ]
    .filter(Boolean)
    .join(style.dim(" · "));
}

/** Money where the agent reports it, and tokens for the turns where it does not. */
function spent(turns: TurnUsage[]): string {
  const costs = new Map<string, number>();
  let tokens = 0;
  for (const turn of turns) {
    if (turn.cost) costs.set(turn.cost.currency, (costs.get(turn.cost.currency) ?? 0) + turn.cost.amount);
    else tokens += totalTokensOf(turn);
  }
  const money = [...costs].map(([unit, sum]) =>
    unit === "USD" ? `$${sum.toFixed(2)}` : `${sum.toFixed(2)} ${unit}`,
  );
  const count = tokens < 1000 ? tokens : `${Math.round(tokens / 1000)}k`;
  return [...money, ...(tokens > 0 ? [`${count} tokens`] : [])].join(" + ");
}

import { type AcpAgent, type SessionOptions, ThreadkeepError } from "@threadkeep/contract";
import { describeSkills } from "@threadkeep/internal/profile/skills";
import { launchOf } from "@threadkeep/internal/sandbox/launch";
import { codexOverrides, readCodexInventory } from "./agents/codex-allowlists.ts";
import { type LaunchOverrides, mergeTables } from "./launch-overrides.ts";
import { listedServers } from "./listed-servers.ts";

const KINDS = ["mcpServers", "skills"] as const;
/** Without the wait, a slow server would miss the first message. */
const CODEX_AWAITS_SERVERS = { sessionMeta: { mcpStartupAwaitTimeoutMs: 30_000 } };

/** What gives an agent the listed servers and skills, and takes its own away. */
export async function applyAllowlists(agent: AcpAgent, command: string[], options: SessionOptions) {
  const overrides: LaunchOverrides[] = [];
  let asksCodex = false;
  for (const kind of KINDS.filter((kind) => options[kind] !== undefined)) {
    const way = agent.withoutOwn?.[kind];
    if (way === "impossible") throw cannotBeHeld(agent, kind);
    if (way === "codex-config") asksCodex = true;
    else if (way) overrides.push(way);
  }
  const skillsNote = await describeSkills(options.skills);
  const codex = asksCodex ? codexOverrides(await readCodexInventory(command, options), options) : undefined;
  if (codex) overrides.push({ setEnv: codex.setEnv }, CODEX_AWAITS_SERVERS);
  const isClaude = agent.dialect === "claude";
  if (isClaude && options.skills?.length) overrides.push(claudeMayRead(options.skills));
  // These values go to the agent over the wire, so they must be the ones that it has inside.
  const { env } = options.mcpServers ? await launchOf(command, options) : options;
  const mcpServers = listedServers(
    { ...options, env },
    { takenNames: codex?.takenNames ?? [], inheritsEnv: isClaude },
  );
  // Codex's adapter names an untitled session in a second thread, to which no override applies.
  return { needsTitle: asksCodex, overrides: mergeTables(...overrides), mcpServers, skillsNote };
}

/** It asks before it reads outside its directory. A path that a rule would misread is left to that. */
function claudeMayRead(directories: string[]): LaunchOverrides {
  const allowedTools = directories
    .filter((dir) => !/[*?[\](),\\]/.test(dir))
    .map((dir) => `Read(/${dir}/**)`);
  return { sessionMeta: { claudeCode: { options: { allowedTools } } } };
}

function cannotBeHeld({ id }: AcpAgent, kind: (typeof KINDS)[number]) {
  return new ThreadkeepError(
    "unsupported",
    `The harness "${id}" cannot be held to the profile's "${kind}": Threadkeep cannot switch its own off.`,
    { hint: `Use another harness, such as claude or codex, or take "${kind}" out of the profile.` },
  );
}

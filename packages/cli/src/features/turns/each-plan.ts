// Everything that `run --each` can refuse, before any message is admitted.
import {
  type Backend,
  type Conversation,
  type HarnessInfo,
  hasCode,
  ignoreCodes,
  parseId,
  ThreadkeepError,
} from "@threadkeep/contract";
import { eventPages } from "@threadkeep/internal/log/event-pages";
import { expandProfile, type TurnSettings } from "../../app/config/profiles.ts";
import type { TurnFlags } from "./flags.ts";
import type { Target } from "./target.ts";

/** One agent's try at the task. */
export interface Candidate {
  /** As it was given to `--each`. */
  name: string;
  id: string;
  settings: TurnSettings;
}

export function refuseUnfitFlags(flags: TurnFlags): void {
  const named = "Name each harness or profile in --each.";
  const unfit = [
    ["--harness", flags.harness !== undefined, named],
    ["--agent", flags.agent !== undefined, 'Add it under "harnesses" in the config, and name it in --each.'],
    [flags.profile === false ? "--no-profile" : "--profile", flags.profile !== undefined, named],
    ["--model", flags.model !== undefined, "Make a profile for each model, and name those in --each."],
    ["--no-worktree", flags.worktree === false, "Leave it out: each needs a work tree of its own."],
  ] as const;
  for (const [flag, isGiven, hint] of unfit)
    if (isGiven) throw new ThreadkeepError("invalid", `--each cannot be used with ${flag}.`, { hint });
  if (flags.text === undefined && flags.file === undefined) {
    throw new ThreadkeepError("invalid", "--each needs the task's text: it cannot chat.", {
      hint: "Give the text as an argument, or - to read it from standard input.",
    });
  }
}

/** Checks every name and id, and then makes the forks if `baseId` has history. */
export async function prepareCandidates(
  target: Target,
  request: { names: string[]; baseId: string; key?: string; settings: TurnSettings },
): Promise<Candidate[]> {
  const { backend, profiles } = target;
  const { names, baseId, key } = request;
  if (!target.runsByItself && !request.settings.workspace?.baseCommit) {
    throw new ThreadkeepError(
      "not_ready",
      "--each needs a git repository with a commit, for its work trees.",
      {
        hint: "Make a commit here first.",
      },
    );
  }
  const find = (id: string) => backend.getConversation(id).catch(ignoreCodes("not_found"));
  const [base, harnesses] = await Promise.all([find(baseId), backend.listHarnesses()]);
  const parent = base?.lastTurnId === undefined ? undefined : base;

  const candidates: Candidate[] = [];
  const existing: string[] = [];
  const fresh: string[] = [];
  for (const name of names) {
    const id = parseId(`${baseId}-${name}`);
    const choice = chooseAgent(name, { profiles, harnesses, parent });
    const settings = expandProfile({ ...request.settings, ...choice, worktree: true }, profiles);
    candidates.push({ name, id, settings });

    const earlier = (await find(id)) && (await readMessages(backend, id, key));
    // A retry shows the turn from the log, whatever has become of the agent or the parent.
    if (earlier?.hasKey) continue;
    requireReady(choice.harness, harnesses);
    await target.requireRunnable(settings);
    if (earlier && !parent && !earlier.inWorktree) throw taken(id);
    (earlier ? existing : fresh).push(id);
  }

  if (!parent) return candidates;
  const fork = (id: string, at?: number) =>
    backend.fork(baseId, { id, at, worktree: true }).catch((error) => {
      throw hasCode(error, "already_exists") ? taken(id) : error;
    });
  // Only an id that exists already can be refused. Fork those first, so that a refusal creates nothing.
  for (const id of existing) await fork(id);
  for (const id of fresh) await fork(id, parent.lastSeq);
  return candidates;
}

/** A name is a profile if the config has one, and else a harness. */
function chooseAgent(
  name: string,
  known: { profiles: Target["profiles"]; harnesses: HarnessInfo[]; parent?: Conversation },
): { harness: string; profile?: string } {
  const { profiles, harnesses, parent } = known;
  const namesake = harnesses.find(({ id }) => id === name)?.id;
  if (!Object.hasOwn(profiles, name)) {
    if (namesake) return { harness: namesake };
    const choices = [...Object.keys(profiles), ...harnesses.flatMap(({ id, ready }) => (ready ? id : []))];
    throw new ThreadkeepError("invalid", `There is no profile or harness "${name}". Nothing was sent.`, {
      hint: `You can name: ${choices.join(", ")}. For others, see: threadkeep harness ls`,
    });
  }
  const harness =
    profiles[name]?.harness ?? namesake ?? parent?.harness ?? harnesses.find((each) => each.default)?.id;
  if (harness) return { harness, profile: name };
  throw new ThreadkeepError("harness_required", `The profile "${name}" names no harness. Nothing was sent.`, {
    hint: 'Give it a "harness", or set "defaultHarness" in the config.',
  });
}

function requireReady(id: string, harnesses: HarnessInfo[]): void {
  const harness = harnesses.find((each) => each.id === id);
  if (harness?.ready) return;
  throw new ThreadkeepError("harness_unavailable", `The harness "${id}" is not ready. Nothing was sent.`, {
    hint: harness?.hint ?? "See: threadkeep harness ls",
  });
}

async function readMessages(backend: Backend, id: string, key: string | undefined) {
  const found = { hasKey: false, inWorktree: true };
  for await (const { events } of eventPages(backend, id, { type: "message.admitted" })) {
    for (const { type, data } of events) {
      if (type !== "message.admitted") continue;
      found.hasKey ||= key !== undefined && data.key === key;
      found.inWorktree = data.worktree === true;
    }
  }
  return found;
}

const taken = (id: string) =>
  new ThreadkeepError(
    "already_exists",
    `There is a conversation "${id}" already, which began elsewhere. Nothing was sent.`,
    {
      hint: `Remove it (threadkeep rm ${id}), or give -c another id. To keep the history, fork to that id first.`,
    },
  );

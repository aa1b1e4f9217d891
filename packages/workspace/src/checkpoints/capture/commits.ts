// Records where HEAD and the agent's refs are, with the commits that no remote has.
import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { GitState, WithheldFile } from "@threadkeep/contract";
import type { TrackedCheckout } from "../checkout.ts";
import { createBundle } from "../git/create-bundle.ts";
import { findBase, isAncestor, type Refs } from "../git/refs.ts";
import type { SecretCheck } from "./secrets.ts";
import type { WithholdingRules } from "./withholding.ts";

export interface CommitsOptions {
  rules: WithholdingRules;
  addsSecret: SecretCheck;
  wasIgnored(path: string): boolean;
  /** The commit that the checkout was at when the message was sent. */
  baseCommit?: string;
}

export interface RecordedCommits {
  /** Absent if no commit can be shared, as before the first. */
  state?: GitState;
  bundle?: Buffer;
  withheld: WithheldFile[];
}

/** `movedByAgent` names the refs, besides HEAD, that are the conversation's to keep. */
export async function recordCommits(
  checkout: TrackedCheckout,
  refs: Refs,
  movedByAgent: Set<string>,
  options: CommitsOptions,
): Promise<RecordedCommits> {
  const { repository, state, isNew } = checkout;
  const { head, branch } = refs;
  // With no remote, where the conversation began is the base. One that began with no commit has none.
  const began = isNew || state.head ? [options.baseCommit, state.head ?? head] : [];
  const knownBases = [state.git?.base, ...began].filter((id) => id !== undefined);
  const base = head === state.base ? head : head && (await findBase(repository, head, knownBases));
  state.base = base;
  if (!head || !base) return { withheld: [] };

  const others = [...refs.tips].filter(([name]) => movedByAgent.has(name) && name !== branch);
  const isWithheld = privacyCheck(checkout, base, options);
  const bundleOf = async (tips: string[]) => {
    const wanted = [...new Set(tips)].filter((tip) => tip !== base && !state.bundled.includes(tip));
    return wanted.length === 0
      ? "none"
      : createBundle(repository, { tips: wanted, have: [base, ...state.bundled], isWithheld });
  };

  let kept: [string, string][] = [["HEAD", head], ...others];
  let bundle = await bundleOf(kept.map(([, id]) => id));
  const withheld: WithheldFile[] = [];
  if (bundle === "withheld") {
    for (const [name, id] of kept)
      if (kept.length === 1 || (await bundleOf([id])) === "withheld")
        withheld.push({ path: name, reason: "commits" });
    kept = kept.filter(([name]) => !withheld.some(({ path }) => path === name));
    bundle = await bundleOf(kept.map(([, id]) => id));
  }
  // Each ref fits the size limit alone, but not all of them together.
  if (bundle === "withheld")
    withheld.push(...kept.splice(0).map(([path]) => ({ path, reason: "commits" as const })));

  const { HEAD: shared, ...tips } = Object.fromEntries(kept);
  const earlier = state.git?.head;
  const standsIn =
    !shared &&
    earlier &&
    (await isAncestor(repository, earlier, head)) &&
    (await isAncestor(repository, base, earlier));
  return {
    state: {
      head: shared ?? (standsIn ? earlier : base),
      base,
      ...(branch && { branch }),
      ...(Object.keys(tips).length > 0 && { refs: tips }),
    },
    bundle: Buffer.isBuffer(bundle) ? bundle : undefined,
    withheld,
  };
}

/** Applies the rules for withholding files to what is in commits, so that a bundle cannot leak it. */
function privacyCheck(
  { state, committed }: TrackedCheckout,
  base: string,
  { rules, addsSecret, wasIgnored }: CommitsOptions,
) {
  const usersFiles = [...state.entries.values()].filter(
    ({ withheld, version }) => withheld === "untracked" && version?.size,
  );
  const usersContents = new Set(usersFiles.map(({ version }) => version?.hash));
  return async (bytes: Buffer, path?: string): Promise<boolean> => {
    if (path === undefined) return addsSecret(bytes, "", base);
    const reason = state.entries.get(path)?.withheld;
    const isUsers =
      reason === "untracked" ||
      reason === "ignored" ||
      wasIgnored(path) ||
      usersContents.has(hash("sha256", bytes));
    const facts = {
      path,
      after: null,
      isUsers,
      hidden: reason === "hidden",
      inBase: await committed.has(base, path),
    };
    return rules.reasonFor(facts) !== undefined || (!rules.isIncluded(path) && addsSecret(bytes, path, base));
  };
}

export function isSameGitState(a: GitState | undefined, b: GitState | undefined): boolean {
  const essence = (state?: GitState) => [state?.head, state?.base, state?.branch, state?.refs ?? {}];
  return isDeepStrictEqual(essence(a), essence(b));
}

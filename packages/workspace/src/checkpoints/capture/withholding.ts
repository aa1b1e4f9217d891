// Decides which changes may go to the store. See "What goes where" in docs/checkpoints.md.
import { type CheckpointSettings, limits, type WithheldReason } from "@threadkeep/contract";
import ignore from "ignore";
import { isEnvFile } from "../../env-files.ts";
import type { File } from "../content/versions.ts";

const CREDENTIALS = [
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]*)?$/,
  /\.(pem|key|p12|pfx|ppk|jks|keystore|kdbx|tfstate(\.backup)?)$/,
  /(^|\/)(\.npmrc|\.pypirc|[._]netrc|\.pgpass|\.git-credentials|\.htpasswd|\.?credentials(\.json)?)$/,
  /(^|\/)(\.ssh|\.gnupg|\.aws|\.kube|\.docker)\//,
];

function isNamedLikeCredentials(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return isEnvFile(name) || CREDENTIALS.some((pattern) => pattern.test(path.toLowerCase()));
}

export interface FileFacts {
  path: string;
  after: File | null;
  /** It is, or was copied from, an untracked file of the user's that no edit tool has named. */
  isUsers?: boolean;
  /** Remotes have a file at this path. */
  inBase: boolean;
  ignored?: boolean;
  hidden?: boolean;
  filter?: string;
}

export function createWithholdingRules({ include = [], exclude = [] }: CheckpointSettings = {}) {
  const matcher = (patterns: string[]) => {
    const rules = ignore({ allowRelativePaths: true }).add(patterns);
    return (path: string) => patterns.length > 0 && rules.ignores(path);
  };
  const [isIncluded, isExcluded] = [matcher(include), matcher(exclude)];

  /** The strictest rule that fits. Secrets are looked for apart, since that takes git. */
  function reasonFor({
    path,
    after,
    isUsers,
    inBase,
    ignored,
    hidden,
    filter,
  }: FileFacts): WithheldReason | undefined {
    if (isUsers && !ignored && !isIncluded(path)) return "untracked";
    if (isExcluded(path)) return "excluded";
    if (ignored) return "ignored";
    if (after && !after.bytes) return after.version.size > limits.checkpointFileBytes ? "size" : "unreadable";
    if (filter !== undefined && filter !== "lfs") return "filter";
    if (isIncluded(path)) return undefined;
    if (hidden) return "hidden";
    return !inBase && isNamedLikeCredentials(path) ? "credentials" : undefined;
  }

  return { reasonFor, isIncluded };
}
export type WithholdingRules = ReturnType<typeof createWithholdingRules>;

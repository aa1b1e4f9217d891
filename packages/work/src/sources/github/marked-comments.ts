import { ignoreCodes } from "@threadkeep/contract";
import * as z from "zod";
import type { Api } from "./api.ts";
import type { Comment } from "./result-comment.ts";

const INSIDERS = ["OWNER", "MEMBER", "COLLABORATOR"];
const userSchema = z.object({ login: z.string() });
const permissionSchema = z.object({ permission: z.string() });

/** An app's token has no user, and not every token may ask about another's access. */
const unlessRefused = ignoreCodes("forbidden", "not_found");

/** The first comment that starts with a marker. Anyone may comment on a public issue, so a stranger's does not count. */
export type FindMarked = (
  comments: Comment[],
  marker: string,
  signal?: AbortSignal,
) => Promise<Comment | undefined>;

export function markedComments(api: Api, repository: string): FindMarked {
  const verdicts = new Map<string, boolean>();

  /** GitHub gives a private member of an organisation the same `author_association` as a stranger. */
  async function isUsOrWriter(login: string, signal?: AbortSignal): Promise<boolean> {
    const self = await api.get("/user", userSchema, signal).catch(unlessRefused);
    if (self?.login === login) return true;
    const path = `/repos/${repository}/collaborators/${encodeURIComponent(login)}/permission`;
    const access = await api.get(path, permissionSchema, signal).catch(unlessRefused);
    return access?.permission === "admin" || access?.permission === "write";
  }

  return async (comments, marker, signal) => {
    for (const comment of comments) {
      const { body, user, author_association: association = "" } = comment;
      if (!body?.startsWith(marker)) continue;
      if (user?.type === "Bot" || INSIDERS.includes(association)) return comment;
      if (!user?.login) continue;
      if (!verdicts.has(user.login)) verdicts.set(user.login, await isUsOrWriter(user.login, signal));
      if (verdicts.get(user.login)) return comment;
    }
    return undefined;
  };
}

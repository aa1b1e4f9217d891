import { join } from "node:path";
import type { ListSessionsRequest, ListSessionsResponse, SessionInfo } from "@agentclientprotocol/sdk";
import { type AcpProject, type Conversation, ignoreCodes } from "@threadkeep/contract";
import { workLabels } from "@threadkeep/contract/work";
import { isSamePlace } from "@threadkeep/internal/same-place";

const PAGE = 50;

/** The conversations whose last message came from `cwd`, or from anywhere. The last changed comes first. */
export async function listSessions(
  project: AcpProject,
  { cwd, cursor }: ListSessionsRequest,
): Promise<ListSessionsResponse> {
  const { backend } = project;
  const here = (await project.settings?.())?.workspace;

  async function describe({ id, title, updatedAt, labels }: Conversation): Promise<SessionInfo[]> {
    // Leave out a run's conversations: only its controller sends to them.
    if (labels[workLabels.run] !== undefined) return [];
    const last = await backend
      .getEvents(id, { type: "message.admitted", last: 1 })
      .catch(ignoreCodes("not_found", "corrupt"));
    const [message] = last?.events ?? [];
    if (message?.type !== "message.admitted") return [];
    const { workspace } = message.data;
    if (cwd && here && !isSamePlace(workspace, here)) return [];
    const place = cwd ?? (workspace?.root ? join(workspace.root, workspace.path) : process.cwd());
    return [{ sessionId: id, cwd: place, title, updatedAt }];
  }

  const sessions: SessionInfo[] = [];
  let after = cursor ?? undefined;
  // An editor may take an empty page for the end, so read on until there is something to show.
  do {
    const { conversations, next } = await backend.listConversations({ limit: PAGE, after });
    sessions.push(...(await Promise.all(conversations.map(describe))).flat());
    after = next;
  } while (after !== undefined && sessions.length === 0);
  return { sessions, nextCursor: after };
}

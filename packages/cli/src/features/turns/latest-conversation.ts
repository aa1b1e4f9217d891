import { type Backend, ignoreCodes, ThreadkeepError, type WorkspaceRef } from "@threadkeep/contract";
import { workLabels } from "@threadkeep/contract/work";
import { isSamePlace } from "@threadkeep/internal/same-place";
import { conversationPages } from "../../app/log/pages.ts";

/** The most recently changed conversation whose last message a person sent from this directory. */
export async function latestConversation(backend: Backend, here: WorkspaceRef | undefined): Promise<string> {
  for await (const page of conversationPages(backend, { limit: 50 })) {
    for (const { id, status, labels } of page) {
      if (status === "closed" || labels[workLabels.run] !== undefined) continue;
      const last = await backend
        .getEvents(id, { type: "message.admitted", last: 1 })
        .catch(ignoreCodes("not_found", "corrupt"));
      const [event] = last?.events ?? [];
      if (event?.type !== "message.admitted" || event.data.depth !== undefined) continue;
      if (isSamePlace(event.data.workspace, here)) return id;
    }
  }
  throw new ThreadkeepError("not_found", "This directory has no conversation to go on with.", {
    hint: "Leave out --continue to start one, or name one with -c. See them: threadkeep ls",
  });
}

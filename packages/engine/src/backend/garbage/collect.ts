import { type Garbage, type GarbageRequest, limits, parse } from "@threadkeep/contract";
import * as z from "zod";
import { summaries } from "../../log/summaries.ts";
import type { RemovalContext } from "../removal.ts";
import { collectBlobs } from "./blobs.ts";
import { collectLocalData } from "./local-data.ts";
import { collectOldConversations } from "./old-conversations.ts";
import { collectWorktrees } from "./worktrees.ts";

const requestSchema = z.strictObject({
  olderThanMs: z.number().positive().optional(),
  dryRun: z.boolean().default(false),
});

/** Each step is whole by itself, so a run that is killed is finished by the next. */
export async function* collectGarbage(
  context: RemovalContext,
  request: GarbageRequest,
): AsyncGenerator<Garbage> {
  const { olderThanMs, dryRun } = parse(requestSchema, request, "The request");
  const { store, logs, clock } = context;
  const conversations = [];
  for await (const { conversation } of summaries(store, logs, { limit: limits.pageConversations }))
    conversations.push(conversation);

  const removed = new Set<string>();
  if (olderThanMs !== undefined) {
    for await (const item of collectOldConversations(context, conversations, {
      before: clock.now() - olderThanMs,
      dryRun,
    })) {
      if (!item.kept) removed.add(item.name);
      yield item;
    }
  }
  yield* collectBlobs(context, { except: removed, dryRun });
  yield* collectWorktrees(
    context,
    conversations.map(({ id }) => id),
    dryRun,
  );
  yield* collectLocalData(context, dryRun);
}

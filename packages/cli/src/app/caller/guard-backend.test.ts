import { CONVERSATION_VARIABLE } from "@threadkeep/contract";
import { expect, test, vi } from "vitest";
import { guardBackend, guardEmbedded } from "./guard-backend.ts";

const backend = {
  async *collectGarbage() {
    yield "found";
  },
};
const collect = (request) =>
  Array.fromAsync(guardEmbedded(backend, { [CONVERSATION_VARIABLE]: "c" }).collectGarbage(request));

test("an agent may not remove old conversations", async () => {
  await expect(collect({ olderThanMs: 0 })).rejects.toMatchObject({ code: "forbidden" });
});

test.for([{}, { olderThanMs: 0, dryRun: true }])("an agent may collect garbage with %j", async (request) => {
  expect(await collect(request)).toEqual(["found"]);
});

test.for(["c", "other"])('the agent of "c" may not remove the conversation %j', async (id) => {
  const removeConversation = vi.fn();
  const guarded = guardBackend({ removeConversation }, { [CONVERSATION_VARIABLE]: "c" });
  await expect(guarded.removeConversation(id)).rejects.toMatchObject({ code: "forbidden" });
  expect(removeConversation).not.toHaveBeenCalled();
});

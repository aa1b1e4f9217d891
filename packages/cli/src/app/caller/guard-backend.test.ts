import { CONVERSATION_VARIABLE } from "@threadkeep/contract";
import { expect, test } from "vitest";
import { guardEmbedded } from "./guard-backend.ts";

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

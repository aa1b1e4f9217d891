import { readFileSync, writeFileSync } from "node:fs";
import { createBackend } from "@threadkeep/engine";
import { mutationsOf, runs } from "@threadkeep/test-fixtures/fuzz.ts";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { newStore } from "../test/stores.ts";
import { createFileStore } from "./index.ts";

const PIECES = ["\n", "\r\n", " ", "\0", "\0".repeat(200), '\0 {"', "{}\n", "null\n", '"', "9", "\ufeff"];
const clock = { now: () => 0, randomId: () => "0".repeat(32), after: () => () => {} };
const send = (backend, text) => backend.send("a", { text, key: text, harness: "shell" });

test("a log with any damage is refused and left alone, or goes on from a prefix of what was written", async () => {
  const { dir, store, path } = newStore();
  const writer = createBackend({ store, clock });
  await send(writer, "one");
  await Promise.all([send(writer, "twö"), send(writer, "three")]);
  await send(writer, "four");
  const { events } = await writer.getEvents("a");
  const whole = readFileSync(path());
  const lastWrite = whole.lastIndexOf("\n ");
  const outcomes = new Set();

  await fc.assert(
    fc.asyncProperty(mutationsOf(whole.toString(), PIECES), async (damaged) => {
      writeFileSync(path(), damaged);
      await using reopened = createFileStore({ dir });
      const backend = createBackend({ store: reopened });
      expect((await backend.listConversations()).conversations).toHaveLength(1);

      const { seq, code } = await send(backend, "next").catch((error) => error);
      outcomes.add(code ?? "went on");
      if (code) return void expect([code, readFileSync(path()).equals(damaged)]).toEqual(["corrupt", true]);
      const kept = (await backend.getEvents("a")).events.slice(0, -1);
      expect(kept).toEqual(events.slice(0, seq - 1));
      // Only damage to the last write, or to where it begins, may pass for a torn tail.
      if (damaged.includes(whole.subarray(lastWrite))) expect(kept).toEqual(events);
    }),
    runs(300),
  );
  expect([...outcomes].sort()).toEqual(["corrupt", "went on"]);
});

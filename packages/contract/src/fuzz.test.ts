import { posix, win32 } from "node:path";
import { mutationsOf, outcomeOf, runs, textOf } from "@threadkeep/test-fixtures/fuzz.ts";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { cursorOf, parsePosition } from "./cursor.ts";
import { idSchema, parseId } from "./ids.ts";

const ODD = ["/", "\\", " ", "\n", "\0", ":", "@{", "~", "%2e", "\u212a", "\u017f", "İ", "٣", "\ud800"];

test("any text is refused as an id, or is a plain name for a file and a URL that parses to itself", async () => {
  const pieces = ["a", "Z", "0", ".", "-", "_", "lock", "LOCK", "nul", "com1", "x".repeat(63)];
  const texts = fc.oneof(textOf(pieces, 5), textOf([...pieces, ...ODD], 4), fc.string({ unit: "binary" }));
  await fc.assert(
    fc.property(texts, (text) => {
      const { value: id, error } = outcomeOf(() => parseId(text));
      expect(idSchema.safeParse(text).data).toBe(id);
      if (error) return void expect(error.code).toBe("invalid");
      expect([parseId(id), parseId(text.toUpperCase()), encodeURIComponent(text)]).toEqual([id, id, text]);
      expect([posix.join("/s", id), win32.join("C:\\s", id)]).toEqual([`/s/${id}`, `C:\\s\\${id}`]);
      expect(id).not.toMatch(/^[-.]|\.\.|\.$|\.lock$|^(nul|com1)(\.|$)|.{129}/);
    }),
    runs(2000),
  );
});

test("every cursor parses to its place", async () => {
  const hashes = fc.uint8Array({ minLength: 32, maxLength: 32 }).map((it) => Buffer.from(it).toString("hex"));
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e15 - 1 }), hashes, (seq, hash) => {
      expect(parsePosition(cursorOf({ seq, hash }))).toEqual({ seq, hashPrefix: hash.slice(0, 16) });
    }),
    runs(500),
  );
});

test("a damaged cursor is refused, or is read as just what it says", async () => {
  const damaged = mutationsOf("71.3fa94c0d1b2e8a76", ["0", "9".repeat(15), ".", "-", "e", "F", "0x", ...ODD]);
  await fc.assert(
    fc.property(fc.oneof(damaged.map(String), fc.double()), (position) => {
      const { value, error } = outcomeOf(() => parsePosition(position));
      if (error) return void expect(error.code).toBe("invalid_cursor");
      expect(Number.isSafeInteger(value.seq) && value.seq >= 0).toBe(true);
      const written = value.hashPrefix
        ? cursorOf({ seq: value.seq, hash: value.hashPrefix })
        : `${value.seq}`;
      expect(written).toBe(String(position).replace(/^0+(?=\d)/, ""));
    }),
    runs(2000),
  );
});

import * as fc from "fast-check";

const { THREADKEEP_TEST_FUZZ, THREADKEEP_TEST_SEED = "1" } = process.env;

/** For `fc.assert`: seeded, and twenty times as long under `pnpm fuzz`. */
export const runs = (count: number) => ({
  seed: Number(THREADKEEP_TEST_SEED),
  numRuns: THREADKEEP_TEST_FUZZ ? count * 20 : count,
});

/** Up to `most` of the pieces, run together. */
export const textOf = (pieces: string[], most: number) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: most, size: "max" }).map((chosen) => chosen.join(""));

/** A good file after a few edits, each of which deletes some bytes and puts a piece, a copy or noise there. */
export function mutationsOf(sample: string, pieces: string[]): fc.Arbitrary<Buffer> {
  const original = Buffer.from(sample);
  const place = fc.noBias(fc.nat(original.length));
  const insert = fc.oneof(
    { arbitrary: fc.constantFrom("", ...pieces).map((piece) => Buffer.from(piece)), weight: 6 },
    {
      arbitrary: fc.tuple(place, fc.nat(80)).map(([at, length]) => original.subarray(at, at + length)),
      weight: 2,
    },
    { arbitrary: fc.uint8Array({ maxLength: 3 }), weight: 1 },
  );
  const edit = fc.tuple(place, fc.constantFrom(0, 0, 1, 1, 2, 5, 30), insert);
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce<Buffer>(
        (bytes, [at, cut, added]) => Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + cut)]),
        original,
      ),
    );
}

/** JSON text with one of its values, at any depth, replaced by another. */
export function valueSwapsOf(sample: object, texts: string[]): fc.Arbitrary<Buffer> {
  const count = (value: unknown): number =>
    Object.values(typeof value === "object" ? (value ?? {}) : {}).reduce<number>(
      (sum, it) => sum + count(it),
      1,
    );
  const text = fc.constantFrom("", "__proto__", "constructor", "toString", ...texts);
  const value = fc.oneof(
    text,
    fc.jsonValue({ maxDepth: 2 }),
    fc.dictionary(text, fc.oneof(text, fc.constant({}))),
  );
  return fc.tuple(fc.noBias(fc.nat(count(sample) - 1)), value).map(([target, other]) => {
    let index = 0;
    return Buffer.from(JSON.stringify(sample, (_, own) => (index++ === target ? other : own), 2));
  });
}

/** What a call returns, or else what it throws. */
export function outcomeOf<Value>(call: () => Value): { value?: Value; error?: Error } {
  try {
    return { value: call() };
  } catch (error) {
    return { error: error as Error };
  }
}

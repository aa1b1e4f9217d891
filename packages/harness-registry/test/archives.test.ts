import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { need } from "@threadkeep/test-fixtures/system-programs.js";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { describe, expect, test } from "vitest";
import { extract } from "../src/archive/extract.ts";
import { tarOf, zipOf } from "./archives.ts";
import { PROJECT, shop } from "./shop.ts";

const link = (path, linkpath) => ({ path, linkpath, type: "SymbolicLink" });

async function unpack(bytes, limits) {
  const [archive, root] = [join(tempDir(), "archive"), tempDir()];
  writeFileSync(archive, bytes);
  await extract(archive, root, limits);
  return root;
}

describe.each([
  ["tar", tarOf],
  ["zip", zipOf],
])("a %s archive", (_, archiveOf) => {
  test.each([
    ["a path that climbs out", [{ path: "dir/../../outside" }], /leads out/],
    ["an absolute path", [{ path: "/tmp/outside" }], /leads out/],
    ["a path that climbs out on Windows", [{ path: "..\\outside" }], /leads out/],
    ["a link that climbs out", [link("dir/link", "../../outside")], /link that leads out/],
    ["an absolute link", [link("the-link", "/etc/passwd")], /link that leads out/],
    [
      "a link that climbs out through another",
      [link("the-self", "."), link("the-link", "the-self/..")],
      /link that leads out/,
    ],
    ["a file below a link", [link("the-link", "."), { path: "the-link/file" }], /no directory/],
    ["a file over a link", [link("the-link", "other"), { path: "./the-link" }], /twice/],
    ["a device", [{ path: "the-device", type: "CharacterDevice" }], /device/],
    ["a pipe", [{ path: "the-pipe", type: "FIFO" }], /special file/],
    ["a Windows device's name", [{ path: "dir/NUL.txt" }], /Windows/],
    ["a colon", [{ path: "file:stream" }], /Windows/],
    ["a final dot", [{ path: "dir./file" }], /Windows/],
    ["files that differ by case", [{ path: "README" }, { path: "readme" }], /only by case/],
    ["directories that differ by case", [{ path: "Lib/one" }, { path: "lib/two" }], /only by case/],
  ])("with %s is refused by that entry's name, and leaves nothing", async (_, entries, cause) => {
    const { offer, installer, packages, installed, project } = await shop();
    offer(await archiveOf([{ path: "harmless" }, ...entries]));
    const error = await installer()
      .install("acme", PROJECT)
      .catch((thrown) => thrown);
    expect(error.message).toContain(JSON.stringify(entries.at(-1).path));
    expect(error.message).toMatch(cause);
    expect([packages(), installed(), readdirSync(project)]).toEqual([[], [], []]);
  });

  test("past the limits of size or count is refused at the entry that crosses them", async () => {
    const bytes = await archiveOf(["first", "second", "third"].map((path) => ({ path, text: "12345" })));
    await expect(unpack(bytes, { bytes: 9, entries: 9 })).rejects.toMatchObject({
      code: "too_large",
      message: expect.stringContaining('"second"'),
    });
    await expect(unpack(bytes, { bytes: 99, entries: 2 })).rejects.toMatchObject({
      code: "too_large",
      message: expect.stringContaining('"third"'),
    });
  });

  test("keeps a link that stays inside, and is refused when it is cut short", async () => {
    const bytes = await archiveOf([{ path: "lib/tool", text: "ok" }, link("bin/tool", "../lib/tool")]);
    expect(readFileSync(join(await unpack(bytes), "bin/tool"), "utf8")).toBe("ok");
    await expect(unpack(bytes.subarray(0, bytes.length - 30))).rejects.toMatchObject({ code: "invalid" });
  });
});

test("a file that claims 5 GiB is refused before a byte of it is read", async () => {
  await expect(unpack(tarOf([{ path: "bomb", size: 5 * 2 ** 30 }]))).rejects.toMatchObject({
    message: expect.stringContaining('"bomb": it takes the package past 4 GiB'),
  });
});

test("a hard link may name only an earlier file of the package", async () => {
  const linking = (linkpath) =>
    unpack(
      tarOf([
        { path: "file", text: "ok" },
        { path: "hard", type: "Link", linkpath },
      ]),
    );
  expect(readFileSync(join(await linking("file"), "hard"), "utf8")).toBe("ok");
  for (const target of ["../file", "/etc/passwd"]) await expect(linking(target)).rejects.toThrow(/"hard"/);
});

test("a plain tar and a bzip2 tar are read too, and a tar that ends inside a file is refused", async ({
  skip,
}) => {
  need(skip, "bzip2", "--help");
  const tar = gunzipSync(tarOf([{ path: "file", text: "ok".repeat(5000) }]));
  for (const bytes of [tar, execFileSync("bzip2", { input: tar })])
    expect(readFileSync(join(await unpack(bytes), "file"))).toHaveLength(10_000);
  await expect(unpack(tar.subarray(0, 2000))).rejects.toMatchObject({ code: "invalid" });
});

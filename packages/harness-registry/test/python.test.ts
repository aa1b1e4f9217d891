import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { need } from "@threadkeep/test-fixtures/system-programs.js";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { ZipFile } from "yazl";
import { PROJECT, shop } from "./shop.ts";

const uv = process.env.THREADKEEP_TEST_UV || "uv";

beforeEach(({ skip }) => {
  for (const program of [uv, "python3"]) need(skip, program, "--version");
});

function wheelOf(name, version, { code, requires = [], script }) {
  const info = `${name}-${version}.dist-info`;
  const metadata = ["Metadata-Version: 2.1", `Name: ${name}`, `Version: ${version}`, "Provides-Extra: acp"];
  const files = {
    [`${name}.py`]: code,
    [`${info}/METADATA`]: [...metadata, ...requires.map((each) => `Requires-Dist: ${each}`), ""].join("\n"),
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    ...(script && { [`${info}/entry_points.txt`]: `[console_scripts]\n${script} = ${name}:main\n` }),
    [`${info}/RECORD`]: "",
  };
  files[`${info}/RECORD`] = Object.keys(files)
    .map((path) => `${path},,\n`)
    .join("");
  const zip = new ZipFile();
  for (const [path, text] of Object.entries(files)) zip.addBuffer(Buffer.from(text), path);
  zip.end();
  return buffer(zip.outputStream);
}

/** An index on loopback with an agent that needs one more package, and a catalog that offers it. */
async function pythonShop(specifier = "acme-agent[acp]==1.0.0") {
  const files = new Map();
  const index = createServer(({ url }, response) => {
    const name = /^\/simple\/(.+)\/$/.exec(url)?.[1].replaceAll("-", "_");
    const links = [...files.keys()]
      .filter((path) => path.startsWith(`/${name}-`))
      .map((path) => `<a href="${path}">${path.slice(1)}</a>`);
    const body = name ? links.join("\n") : files.get(url);
    response.writeHead(body ? 200 : 404, name ? { "content-type": "text/html" } : {}).end(body);
  }).listen(0, "127.0.0.1");
  await once(index, "listening");
  onTestFinished(() => index.close().closeAllConnections());

  const upload = async (name, version, contents) =>
    files.set(`/${name}-${version}-py3-none-any.whl`, await wheelOf(name, version, contents));
  await upload("acme_words", "1.0", { code: 'WORD = "one"' });
  await upload("acme_windows", "1.0", { code: "" });
  await upload("acme_agent", "1.0.0", {
    code: "import os, sys, acme_words\ndef main(): print(acme_words.WORD, os.environ['MOOD'], *sys.argv[1:])",
    requires: ["acme-words", 'acme-windows; sys_platform == "win32" and extra == "acp"'],
    script: "acme-agent",
  });

  const it = await shop();
  const uvx = { package: specifier, args: ["serve"], env: { MOOD: "calm" } };
  it.agents.push({ id: "acme", version: "1.0.0", distribution: { uvx } });
  /** Another user, with no cache of uv's. */
  const machine = (more) => ({
    env: {
      PATH: [...(uv === "uv" ? [] : [dirname(uv)]), process.env.PATH].join(delimiter),
      HOME: tempDir(),
      UV_DEFAULT_INDEX: `http://127.0.0.1:${index.address().port}/simple`,
      UV_PYTHON_DOWNLOADS: "never",
    },
    ...more,
  });
  function clone() {
    const places = machine({ home: tempDir(), project: tempDir(), trustProject: true });
    copyFileSync(join(it.project, "threadkeep.lock.json"), join(places.project, "threadkeep.lock.json"));
    return places;
  }
  async function start(places) {
    const { command, setEnv } = await it.run(places);
    return execFileSync(command[0], command.slice(1), { env: setEnv, encoding: "utf8" });
  }
  const install = () => it.installer(machine()).install("acme", PROJECT);
  return { ...it, files, upload, clone, start, install };
}

test.each(["acme-agent[acp]==1.0.0", "Acme_Agent@1.0.0"])(
  "the Python package %s is installed, its command starts, and running it changes no byte",
  async (specifier) => {
    const it = await pythonShop(specifier);
    await it.install();
    expect(await it.start()).toBe("one calm serve\n");
    expect(await it.installer().findDamage({ id: "acme", scope: "project" })).toBeUndefined();
  },
);

test("a lock file gives the same wheels after a newer one is out, and refuses one that was replaced", async () => {
  const it = await pythonShop();
  await it.install();
  await it.upload("acme_words", "2.0", { code: 'WORD = "two"' });
  const first = it.clone();
  await it.installer(first).installLocked();
  expect(await it.start(first)).toBe("one calm serve\n");

  await it.upload("acme_words", "1.0", { code: 'WORD = "replaced"' });
  const second = it.clone();
  await expect(it.installer(second).installLocked()).rejects.toThrow(/hash mismatch/i);
  expect(it.packages(second.home)).toEqual([]);
});

test("a package that would have to be built is refused, since building runs its code", async () => {
  const it = await pythonShop();
  it.files.delete("/acme_words-1.0-py3-none-any.whl");
  it.files.set("/acme_words-1.0.tar.gz", "never fetched");
  await expect(it.install()).rejects.toThrow(/no usable wheels|building from source is disabled/i);
  expect(it.packages()).toEqual([]);
});

test("a package with no command of its name is refused, and says so", async () => {
  const it = await pythonShop();
  await it.upload("acme_agent", "1.0.0", { code: "", script: "other" });
  await expect(it.install()).rejects.toThrow(/has no command "acme-agent"/);
  expect(it.packages()).toEqual([]);
});

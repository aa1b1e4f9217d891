import { expect, test } from "vitest";
import { PLATFORM } from "../pin.ts";
import { builtInListings, parseCatalog } from "./entries.ts";

const read = (entry) =>
  parseCatalog(
    Buffer.from(JSON.stringify({ agents: [{ id: "acme", version: "1.2.0", ...entry }], extensions: [] })),
    {
      name: "shop",
      url: new URL("https://example.com/catalog.json"),
      label: "catalog.json",
    },
  );
const npx = { package: "acme" };
const binary = (more) => ({ binary: { [PLATFORM]: { archive: "acme.zip", cmd: "./acme", ...more } } });

test.each([
  ["npx", "acme", "acme"],
  ["npx", "@acme/agent", "@acme/agent"],
  ["npx", "@acme/agent@1.2.0", "@acme/agent"],
  ["uvx", "acme@1.2.0", "acme"],
  ["uvx", "acme[acp]==1.2.0", "acme[acp]"],
  ["uvx", "acme == 1.2.0", "acme"],
  ["uvx", "acme>=1.2.0", "acme"],
])("the %s package %s is %s at the entry's version", (kind, specifier, name) => {
  const { offers } = read({ distribution: { [kind]: { package: specifier } } });
  expect(offers).toMatchObject([{ pin: { version: "1.2.0", source: { package: name } } }]);
});

test.each([null, ""])("a name and a description of %j count as left out", (blank) => {
  const { offers } = read({ name: blank, description: blank, distribution: { npx } });
  expect(offers).toMatchObject([{ name: "acme", description: "", obstacle: undefined }]);
});

test("what else an entry holds is passed over", () => {
  const more = { repository: "r", authors: ["a"], license: "MIT", icon: "i", website: "w" };
  const { offers, problems } = read({ ...more, distribution: { ...binary({ size: 1 }), docker: {} } });
  expect(problems).toEqual([]);
  expect(offers[0].pin.source.kind).toBe("binary");
});

test.each([
  [{ distribution: binary({ SHA256: "0".repeat(64) }) }, /"SHA256" is not a setting. Did you mean "sha256"/],
  [{ distribution: { npx: { ...npx, arg: ["--acp"] } } }, /distribution.npx: "arg" .* "args"/],
  [{ distribution: { npm: npx } }, /"npm" .* "npx"/],
  [{ distribution: { npx }, Threadkeep: { mode: "ask" } }, /"Threadkeep" .* "threadkeep"/],
  [{ distribution: { uvx: { package: "acme>=1.0.0" } } }, /version is 1.2.0, but its package's is 1.0.0/],
])("an entry that would be misread is skipped, with the cause (%#)", (entry, cause) => {
  expect(read(entry)).toEqual({ offers: [], problems: [expect.stringMatching(cause)] });
});

test.each([
  ["20.20.2", "2.13.0"],
  ["22.14.0", "2.13.0"],
  ["22.15.0", "latest"],
  ["24.0.0", "latest"],
])("on Node %s the built-in catalog offers a Codex adapter that starts there: %s", (node, codex) => {
  const offered = Object.fromEntries(builtInListings(node).map(({ id, pin }) => [id, pin?.version]));
  expect(offered).toMatchObject({ codex, claude: "latest" });
});

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const root = fileURLToPath(new URL("..", import.meta.url));
const proseOf = (page) => readFileSync(join(root, page), "utf8").replace(/^ *```[\s\S]*?^ *```/gm, "");

/** As GitHub names them: a heading that is used again gets a number. */
function anchorsOf(page) {
  const slugs = [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, at) => {
    const earlier = slugs.slice(0, at).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test("every relative link in the Markdown leads to a file, and to its heading", () => {
  const list = ["ls-files", "-z", "*.md", ":!test-fixtures/stored"];
  const pages = execFileSync("git", list, { cwd: root, encoding: "utf8" }).split("\0");
  const links = pages
    .filter((page) => page && existsSync(join(root, page)))
    .flatMap((page) =>
      [...proseOf(page).matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)].map(([, link]) => ({ page, link })),
    );
  expect(links).toContainEqual({ page: "README.md", link: "docs/concepts.md" });
  expect(links.filter(({ page, link }) => !leadsSomewhere(page, link))).toEqual([]);
});

test("a missing file or heading is found", () => {
  const links = ["docs/cli.md#exit-codes", "docs/cli.md#no-such-heading", "docs/no-such-page.md"];
  expect(links.map((link) => leadsSomewhere("README.md", link))).toEqual([true, false, false]);
});

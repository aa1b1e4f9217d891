// A directory as one JSON object, so that no editor or agent takes a sample's dotfiles for its own.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const readTexts = (dir) =>
  Object.fromEntries(
    readdirSync(dir, { recursive: true })
      .sort()
      .filter((path) => statSync(join(dir, path)).isFile())
      .map((path) => [path, readFileSync(join(dir, path), "utf8")]),
  );

export function writeTexts(dir, texts) {
  for (const [path, text] of Object.entries(texts)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
}

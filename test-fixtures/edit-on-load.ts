import { readFileSync } from "node:fs";
import { registerHooks } from "node:module";

export interface Edit {
  /** From the repository's root. */
  file: string;
  find: string;
  replace: string;
}

/** Changes a source file as this process loads it, and never on disk. Text that is not there once is an error. */
export function editOnLoad({ file, find, replace }: Edit): void {
  const target = new URL(`../${file}`, import.meta.url);
  const count = readFileSync(target, "utf8").split(find).length - 1;
  if (count !== 1) throw new Error(`${file} must hold this once, and holds it ${count} times: ${find}`);
  registerHooks({
    load(url, context, next) {
      const loaded = next(url, context);
      if (url !== target.href) return loaded;
      return { ...loaded, source: String(loaded.source).replace(find, () => replace) };
    },
  });
}

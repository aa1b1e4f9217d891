import { readdir } from "node:fs/promises";
import { type AutocompleteItem, type AutocompleteProvider, fuzzyFilter } from "@earendil-works/pi-tui";
import { runGit } from "@threadkeep/internal/git/run";
import { resolvePath } from "../../../app/files/paths.ts";
import { visibleLine } from "../../../app/text/visible.ts";

const FILES_OFFERED = 50;
/** The list of files is read again after this long, since the agent makes new ones. */
const FRESH_MS = 5000;

export interface CommandInfo {
  name: string;
  description?: string;
}

/** Completes `/commands` at the start of a message, and `@files` anywhere in it. */
export function createCompletion(source: { commands(): CommandInfo[]; dir(): string }): AutocompleteProvider {
  let listed: { at: number; paths: Promise<string[]> } | undefined;

  function commandItems(prefix: string): AutocompleteItem[] {
    return source
      .commands()
      .filter(({ name }) => isPrintable(name) && `/${name}`.startsWith(prefix))
      .map(({ name, description = "" }) => ({
        value: `/${name}`,
        label: `/${name}`,
        description: visibleLine(description),
      }));
  }

  async function fileItems(query: string): Promise<AutocompleteItem[]> {
    if (!listed || Date.now() - listed.at > FRESH_MS)
      listed = { at: Date.now(), paths: gitFiles(source.dir()) };
    const paths = new Set([
      ...(await entriesAt(source.dir(), query)),
      ...fuzzyFilter(await listed.paths, query, String),
    ]);
    return [...paths]
      .slice(0, FILES_OFFERED)
      .filter(isPrintable)
      .map((path) => ({ value: /\s/.test(path) ? `@"${path}"` : `@${path}`, label: path }));
  }

  return {
    async getSuggestions(lines, row, column) {
      const before = lines[row]?.slice(0, column) ?? "";
      const isCommand = lines.length === 1 && /^\/\S*$/.test(before);
      const prefix = isCommand ? before : /(?<=^|[\s(])@\S*$/.exec(before)?.[0];
      if (prefix === undefined) return null;
      const items = isCommand ? commandItems(prefix) : await fileItems(prefix.slice(1));
      // Show no list once a file's name is complete, or Enter would pick from it instead of sending.
      return !isCommand && items.some(({ value }) => value === prefix && !value.endsWith("/"))
        ? null
        : { items, prefix };
    },
    applyCompletion(lines, row, column, { value }, prefix) {
      // The list may be stale after fast typing. Keep the typed command unless the choice extends it.
      const word = prefix.startsWith("/") && !value.startsWith(prefix) ? prefix : value;
      const line = lines[row] ?? "";
      const start = line.slice(0, column - prefix.length) + word + (word.endsWith("/") ? "" : " ");
      return { lines: lines.with(row, start + line.slice(column)), cursorLine: row, cursorCol: start.length };
    },
  };
}

/** An agent chooses the names of its files and commands, and the editor prints what it is given. */
const isPrintable = (name: string) => visibleLine(name) === name;

async function gitFiles(cwd: string): Promise<string[]> {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const result = await runGit(args, { cwd, timeoutMs: 3000, maxBytes: 2 ** 24 }).catch(() => undefined);
  return result?.code === 0 ? result.stdout.toString().split("\0").filter(Boolean) : [];
}

/** The directory entries whose path starts with the query, including files that git ignores. */
async function entriesAt(dir: string, query: string): Promise<string[]> {
  const parent = query.slice(0, query.lastIndexOf("/") + 1);
  const entries = await readdir(resolvePath(dir, parent), { withFileTypes: true }).catch(() => []);
  return entries
    .filter(({ name }) => (parent + name).startsWith(query) && (query !== parent || !name.startsWith(".")))
    .map((entry) => parent + entry.name + (entry.isDirectory() ? "/" : ""));
}

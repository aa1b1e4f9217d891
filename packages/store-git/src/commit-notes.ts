import type { CommitLink } from "@threadkeep/contract";
import { oneAtATime } from "@threadkeep/internal/async/one-at-a-time";
import type { Refs } from "./refs/refs.ts";

const COMMIT = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;

/** A notes ref, in the repository or on the remote. */
export interface Notebook {
  refs: Refs;
  ref: string;
}

/**
 * Links from commits to turns, as git notes, in each of these notebooks; the first is the
 * repository's own. The files are written directly, since `git notes` wants the commit at hand.
 */
export function createCommitNotes(notebooks: Notebook[]) {
  /** What could not be written goes with the next notes, or at the close. */
  const books = notebooks.map((book) => ({ ...book, unwritten: new Map<string, CommitLink>() }));
  const inLine = oneAtATime();

  async function writeAll(): Promise<void> {
    for (const { unwritten, ...book } of books) {
      const links = [...unwritten];
      if (links.length === 0) continue;
      try {
        await write(book, links);
        for (const [commit] of links) unwritten.delete(commit);
      } catch {
        // A note is never worth failing a turn for.
      }
    }
  }

  const flush = () => inLine(writeAll);

  return {
    flush,

    add(commits: string[], link: CommitLink): Promise<void> {
      for (const commit of commits.filter((commit) => COMMIT.test(commit))) {
        for (const { unwritten } of books) if (!unwritten.has(commit)) unwritten.set(commit, link);
      }
      return flush();
    },

    /** The shared notebook has the last word, but one that is out of reach does not hide a local note. */
    async find(commit: string): Promise<CommitLink | undefined> {
      if (!COMMIT.test(commit)) return undefined;
      const answers = await Promise.allSettled(
        books.map(async ({ refs, ref }) => parseNote(await noteAt(refs, await refs.current(ref), commit))),
      );
      for (const answer of answers.toReversed())
        if (answer.status === "fulfilled" && answer.value) return answer.value;
      for (const answer of answers) if (answer.status === "rejected") throw answer.reason;
      return undefined;
    },
  };
}

function write({ refs, ref }: Notebook, links: [string, CommitLink][]): Promise<boolean> {
  return refs.update(ref, async (tip) => {
    const files: Record<string, string> = {};
    for (const [commit, { conversationId, turnId }] of links) {
      if ((await noteAt(refs, tip, commit)) !== undefined) continue;
      files[pathOf(commit, 1)] = `Conversation: ${conversationId}\nTurn: ${turnId}\n`;
    }
    return Object.keys(files).length > 0 ? { subject: "Link commits to their turns", files } : undefined;
  });
}

/** `git notes` moves notes between depths of directories as their number changes. */
async function noteAt(
  { objects }: Refs,
  tip: string | undefined,
  commit: string,
): Promise<string | undefined> {
  for (const depth of tip ? [1, 0, 2] : []) {
    const note = await objects.get(`${tip}:${pathOf(commit, depth)}`);
    if (note) return note.data.toString();
  }
  return undefined;
}

function pathOf(commit: string, depth: number): string {
  return commit.slice(0, depth * 2).replace(/../g, "$&/") + commit.slice(depth * 2);
}

function parseNote(note = ""): CommitLink | undefined {
  const [, conversationId, turnId] = /^Conversation: ([\w.-]+)\r?\nTurn: ([!-~]+)/m.exec(note) ?? [];
  return conversationId && turnId ? { conversationId, turnId } : undefined;
}

// Git says which commit brought a line, and the checkpoints say which step wrote it.
import { realpath } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import {
  type BlamedLine,
  type BlameRequest,
  type BlameResult,
  type CheckoutOptions,
  type Checkpoint,
  ThreadkeepError,
} from "@threadkeep/contract";
import type { Work, WorkReader } from "@threadkeep/contract/workspace";
import { isUnder, isWorkspacePath } from "../checkpoints/files/paths.ts";
import { readDisk } from "../checkpoints/files/read-disk.ts";
import { readCommit } from "../checkpoints/git/commit-info.ts";
import { identifyWorkspace } from "../location.ts";
import { isProjectOf, openProject, type Project } from "../project/project.ts";
import { type Version, versionsOf } from "./authorship.ts";
import { claimsOf, type LineClaim, strongestClaim } from "./claims.ts";
import { type Origin, originsOf } from "./git-blame.ts";
import { linesOf } from "./lines.ts";
import { linksByTrailer, originOf, readAll, stepThatMade } from "./links.ts";

/** A commit's time is in whole seconds, rounded down. */
const SECOND_MS = 1000;

type Request = Omit<CheckoutOptions, "backend"> & Pick<BlameRequest, "path" | "from" | "to">;

export async function blameFile(request: Request, logs: WorkReader): Promise<BlameResult> {
  const { from = 1, to = Infinity } = request;
  const here = await identifyWorkspace(request.dir, request.workspace);
  const project = await openProject(here.root);
  try {
    const { path, lines } = await readSubject(project?.top ?? here.root, here, request.path);
    if (from > Math.max(1, lines.length))
      throw new ThreadkeepError("invalid", `${request.path} has only ${lines.length} lines.`);
    const explain = createExplainer({ project, name: here.name, logs, onDisk: lines });
    const isWanted = (at: number) => at + 1 >= from && at + 1 <= to;
    const blamed: BlamedLine[] = [];
    for (const origin of await originsOf(project, path, lines.length)) {
      const places = [...origin.places].filter(([, now]) => isWanted(now));
      const claims = places.length > 0 ? await explain(origin) : [];
      for (const [then, now] of places) {
        const best = strongestClaim(
          claims.flatMap(({ work, byLine }) =>
            byLine.has(then) ? { work, ...(byLine.get(then) as LineClaim) } : [],
          ),
        );
        const step = best && describeStep(await originOf(best.work, best.checkpoint, logs));
        if (step) blamed.push({ line: now + 1, ...step, commit: origin.commit });
      }
    }
    return { lines: blamed.sort((a, b) => a.line - b.line) };
  } finally {
    await project?.close();
  }
}

async function readSubject(top: string, { root, cwd }: { root: string; cwd: string }, given: string) {
  const place = resolve(cwd, given);
  const directory = await realpath(dirname(place)).catch(() => dirname(place));
  const path = relative(top, join(directory, basename(place)));
  if (!isWorkspacePath(path) || !isUnder(path, relative(top, root)))
    throw new ThreadkeepError("invalid", `${JSON.stringify(given)} is not a file within the workspace.`);
  const file = readDisk(top).read(path);
  if (!file) throw new ThreadkeepError("not_found", `There is no file ${JSON.stringify(given)}.`);
  if (!file.bytes)
    throw new ThreadkeepError(
      "too_large",
      `${JSON.stringify(given)} is too large for checkpoints, or cannot be read.`,
    );
  if (file.bytes.includes(0))
    throw new ThreadkeepError(
      "invalid",
      `${JSON.stringify(given)} is binary or UTF-16, so git sees no lines in it.`,
    );
  return { path, lines: linesOf(file.bytes) };
}

/** For the lines of one commit, what each conversation can claim. Each log is read and replayed once. */
function createExplainer({
  project,
  name,
  logs,
  onDisk,
}: {
  project?: Project;
  name: string;
  logs: WorkReader;
  onDisk: string[];
}) {
  const worksByPath = new Map<string, Work[]>();
  const replays = new Map<string, Version[]>();
  const linesAt = async (at?: { commit: string; path: string }) =>
    linesOf(at && (await project?.committed.read(at.commit, at.path))?.bytes);

  async function worksOn(path: string): Promise<Work[]> {
    const works = worksByPath.get(path) ?? [];
    if (worksByPath.has(path)) return works;
    for (const work of await readAll(await logs.find({ paths: [path] }), logs))
      if (await isProjectOf(work, name, project)) works.push(work);
    worksByPath.set(path, works);
    return works;
  }

  return async ({ commit: id, path, previous, places }: Origin) => {
    const commit = project && id ? await readCommit(project, id) : undefined;
    const links = commit ? await linksByTrailer(commit, logs) : new Map<Work, Checkpoint[]>();
    const works = [...new Set([...links.keys(), ...(await worksOn(path))])];
    if (works.length === 0) return [];
    const made = commit && stepThatMade(commit, works);
    if (made && !links.has(made.work)) links.set(made.work, [made.checkpoint]);

    const snapshot = {
      lines: id ? await linesAt({ commit: id, path }) : onDisk,
      previous: await linesAt(previous),
      isNew: (at: number) => places.has(at),
      time: commit ? commit.committedAt + SECOND_MS : Infinity,
    };
    const claims: { work: Work; byLine: Map<number, LineClaim> }[] = [];
    for (const work of works) {
      const key = `${work.log.id} ${path}`;
      const versions = replays.get(key) ?? (await versionsOf(work, path));
      replays.set(key, versions);
      claims.push({ work, byLine: claimsOf(versions, snapshot, links.get(work) ?? []) });
    }
    return claims;
  };
}

function describeStep({ work, checkpoint }: { work: Work; checkpoint: Checkpoint }) {
  const { seq, turnId = "", toolCallIds = [] } = checkpoint;
  const turn = work.turns.get(turnId);
  const approvals = toolCallIds.flatMap(
    (id) =>
      work.approvals.findLast((it) => it.toolCallId === id && it.turnId === turnId && it.seq < seq) ?? [],
  );
  const approvedBy = [
    ...new Map(approvals.map(({ actor, automatic }) => [actor, { actor, automatic }])).values(),
  ];
  return (
    turn && {
      conversationId: work.log.id,
      turnId,
      seq,
      harness: turn.harness,
      message: turn.message,
      approvedBy,
    }
  );
}

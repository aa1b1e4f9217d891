// Takes an attempt's checkpoints: survey the workspace, follow git, compare, classify, and store.
import { basename, dirname, join, relative, resolve } from "node:path";
import { type CheckpointSettings, type SavedWorkspace, toErrorInfo } from "@threadkeep/contract";
import type { Activity, CaptureRequest, ChangeTracker } from "@threadkeep/contract/workspace";
import { oneAtATime } from "@threadkeep/internal/async/one-at-a-time";
import { CLOCK_TICK_MS } from "@threadkeep/internal/fs/clock-step";
import { realPathOf } from "@threadkeep/internal/fs/real-path";
import { storageFailure } from "@threadkeep/internal/fs/system-error";
import type { TrackedCheckout } from "../checkout.ts";
import { isUnder, isWorkspacePath, listPaths, parentsOf } from "../files/paths.ts";
import { readDisk } from "../files/read-disk.ts";
import { mayHaveAttributes, nestedFilesOf, type Scan } from "../git/scan.ts";
import { attribute, combine, type Window, windowOf } from "./attribution.ts";
import type { Captured, Change } from "./changes.ts";
import { classify } from "./classify.ts";
import { compare, type Difference } from "./compare.ts";
import { createGitFollower, type GitStep } from "./follow-git.ts";
import { createHeartbeat } from "./heartbeat.ts";
import { inheritedPaths, NOTHING_INHERITED } from "./inherited.ts";
import { createSecretCheck } from "./secrets.ts";
import { createCheckpointStore } from "./store.ts";
import { createSurveyor, type Survey } from "./survey.ts";
import { createWithholdingRules } from "./withholding.ts";

const TOO_LARGE =
  "This directory is too large to scan, so checkpoints cover only the files that edit tools name. Run in a project's own directory, or have git ignore what is not part of it.";

export interface TrackerOptions {
  cwd: string;
  workspace?: string;
  baseCommit?: string;
  settings?: CheckpointSettings;
  findSecrets(text: string): string[];
  /** Nobody but the agent works here. */
  alone: boolean;
  /** Absolute paths that are never part of a checkpoint, such as the store. */
  excluded: string[];
  /** Paths that a rebuild has merged with other commits. */
  rebased: Set<string>;
  /** Work that was saved as a bundle, which is the agent's. */
  inherited?: SavedWorkspace;
  /** What has come up that a person should know. */
  takeNotes(): string[];
}

export function createTracker(
  checkout: TrackedCheckout,
  options: TrackerOptions,
): ChangeTracker & { close(): void } {
  const { top, state } = checkout;
  const excluded = [checkout.directory, ...options.excluded]
    .map((path) => relative(top, realPathOf(path)))
    .filter((path) => isWorkspacePath(path) && !isUnder(checkout.scope, path));
  const surveyor = createSurveyor(checkout, excluded);
  const rules = createWithholdingRules(options.settings);
  const addsSecret = createSecretCheck(checkout, options.findSecrets);
  const followGit = createGitFollower(checkout, {
    rules,
    addsSecret,
    wasIgnored,
    baseCommit: options.baseCommit,
  });
  const store = createCheckpointStore(checkout, options);
  const startedAt = Date.now() - CLOCK_TICK_MS;
  const heartbeat = createHeartbeat(join(checkout.directory, "heartbeat"), startedAt);
  const inOrder = oneAtATime();
  let lastScan: Scan | undefined;
  let inherited = NOTHING_INHERITED;
  let isFirst = true;
  /** The activity of a capture that failed. The next capture covers it. */
  let uncaptured: Activity | undefined;
  let ignoredBefore = new Set<string>();
  let saidTooLarge = false;

  function wasIgnored(path: string): boolean {
    if (state.entries.has(path) || ![path, ...parentsOf(path)].some((it) => ignoredBefore.has(it)))
      return false;
    return (readDisk(top).statFile(path)?.birthtimeMs ?? 0) < startedAt;
  }

  /** An edit tool follows links, so both the link and its target count as named. */
  function pathsIn(paths: string[] = []): string[] {
    return paths
      .map((path) => resolve(options.cwd, path))
      .flatMap((path) => [join(realPathOf(dirname(path)), basename(path)), realPathOf(path)])
      .map((place) => relative(top, place))
      .filter(isWorkspacePath);
  }

  function findDifferences({ touched, scan }: Survey, git: GitStep, named: string[]): Promise<Difference[]> {
    const scanned = scan
      ? [scan.modified, scan.untracked, scan.hidden, nestedFilesOf(scan), state.entries.keys()]
      : [];
    const unexplained = [...touched].filter((path) => !git.pulled.has(path));
    return compare(checkout, {
      paths: new Set([unexplained, named, ...scanned].flatMap((paths) => [...paths])),
      touched: new Set([...touched, ...named]),
      named: new Set(named),
      scan,
      headOf(path) {
        if (inherited.fromBase.has(path)) return options.inherited?.baseCommit;
        return git.committed.has(path) ? git.previousHead : git.head;
      },
      excluded,
      mayHaveAttributes: !lastScan || mayHaveAttributes(lastScan),
    });
  }

  function toChanges(
    differences: Difference[],
    { scan }: Survey,
    git: GitStep,
    activity: Activity,
    crashed?: Window,
  ): Promise<Change[]> {
    const named = new Set([...pathsIn(activity.paths), ...inherited.all]);
    const window = crashed ?? windowOf(activity, { startedAt, alone: options.alone && !isFirst });
    const nested = differences.length > 0 && lastScan ? nestedFilesOf(lastScan) : undefined;
    return classify(checkout, differences, {
      ...git,
      rules,
      addsSecret,
      scan: lastScan,
      newlySeen: [...(scan?.nested.keys() ?? [])].filter((it) => !state.nestedRepositories.includes(it)),
      named,
      sourceOf({ path, stats }) {
        if (git.merged.has(path) || (isFirst && options.rebased.has(path))) return { source: "base" };
        const changedAt = stats && Math.max(stats.ctimeMs, surveyor.arrivalOf(path));
        return attribute({ named: named.has(path), alone: options.alone, changedAt, window });
      },
      isTracked: (path) => [scan?.modified, nested, options.rebased].some((paths) => paths?.has(path)),
      wasIgnored,
      isOld: ({ path, stats }) =>
        !inherited.all.includes(path) &&
        stats !== undefined &&
        stats.birthtimeMs > 0 &&
        Math.max(stats.birthtimeMs, stats.mtimeMs) < (crashed?.from ?? startedAt),
      mayPredate: ({ stats, ignored }) =>
        (ignored === true || surveyor.isTooLarge()) && (stats?.birthtimeMs ?? 0) < startedAt,
    });
  }

  function notesOn(changes: Change[]): string[] {
    const overwritten = changes.flatMap(({ path, source, logged }) =>
      source === "outside" && logged && state.entries.get(path)?.own ? path : [],
    );
    const isNewlyTooLarge = surveyor.isTooLarge() && !saidTooLarge;
    saidTooLarge = surveyor.isTooLarge();
    return [
      ...options.takeNotes(),
      ...(overwritten.length > 0
        ? [`Someone else has changed files that this conversation changed: ${listPaths(overwritten)}.`]
        : []),
      ...(isNewlyTooLarge ? [TOO_LARGE] : []),
    ];
  }

  async function capture(request: CaptureRequest): Promise<Captured> {
    const crashed = request.afterCrash ? heartbeat.lastAttemptWindow : undefined;
    const activityNow = (): Activity =>
      crashed ? { toolCallIds: [], paths: [], command: true } : combine(request.activity(), uncaptured);
    const survey = await surveyor.survey(request.scan === true || uncaptured !== undefined);
    const { command: byAgent = false, paths } = activityNow();
    const git = await followGit(survey, byAgent, crashed);
    inherited = await inheritedPaths(checkout, isFirst ? options.inherited : undefined, git.head);
    for (const path of inherited.fromBase) survey.scan?.modified.add(path);
    lastScan = survey.scan ?? lastScan;
    for (const path of git.pulled) state.entries.delete(path);
    const differences = await findDifferences(survey, git, pathsIn([...paths, ...(request.upcoming ?? [])]));

    // Ask again: the next call may have begun while the files were read.
    const activity = activityNow();
    const own = await toChanges(differences, survey, git, activity, crashed);
    const changes = [
      ...Array.from(git.pulled, (path): Change => ({ path, source: "base", logged: {} })),
      ...own,
    ];
    if (survey.scan) state.nestedRepositories = [...survey.scan.nested.keys()];
    if (isFirst || differences.length > own.length) store.saveSoon();
    isFirst = false;
    uncaptured = undefined;
    ignoredBefore = lastScan?.ignored ?? ignoredBefore;
    return {
      changes,
      notes: notesOn(own),
      toolCallIds: activity.toolCallIds,
      byAgent,
      commits: git.commits,
      ...git.accept(changes.length > 0 || git.commits !== undefined),
    };
  }

  function failed(cause: unknown, request: CaptureRequest): Captured {
    uncaptured = combine(request.activity(), uncaptured);
    const error = toErrorInfo(storageFailure(cause, `take a checkpoint of ${top}`));
    return { changes: [], notes: [], toolCallIds: [], byAgent: true, error };
  }

  return {
    capture: (request) =>
      inOrder(async () => {
        const captured = await capture(request).catch((error) => failed(error, request));
        heartbeat.start();
        return store.accept(captured);
      }),
    store: (captures, writer) => store.write(captures as Captured[], writer),
    failure: store.failure,
    close() {
      heartbeat.stop();
      surveyor.close();
      store.close();
    },
  };
}

// The port through which the engine reaches a project's files. The engine itself reads no disk and runs no git.
import type { Action } from "./approval.ts";
import type { Checkpoint, CheckpointData, DiffQuery, RewindResult, WorkspaceDiff } from "./checkpoints.ts";
import type { ErrorInfo } from "./errors.ts";
import type { AgentEvent } from "./events.ts";
import type { Hands, Resources } from "./hands.ts";
import type { BlameRequest, BlameResult, ChangeQuery, Landing, LandRequest, LandResult } from "./landing.ts";
import type { WorkspaceRef } from "./message.ts";
import type { Profile, SandboxOptions, SandboxSettings } from "./profile.ts";
import type { SavedWorkspace } from "./saved-workspace.ts";

/** Where a turn runs on this machine. */
export interface WorkspaceLocation {
  root: string;
  cwd: string;
  /** What a person should know, such as that the workspace has moved. */
  notes: string[];
}

/** Finds and opens the workspaces of one runner. */
export interface WorkspaceProvider {
  /** The names under which `locate` finds one, the runner's own project first. */
  names(): Promise<string[]>;
  /** Finds a message's workspace, or throws `workspace_unavailable`. It changes nothing. */
  locate(ref: WorkspaceRef | undefined, turn?: { worktree?: boolean }): Promise<WorkspaceLocation>;
  /** Whether a location lies in one of these directories, whatever links lead there. */
  liesIn(location: WorkspaceLocation, directories: string[]): Promise<boolean>;
  /** Makes it ready for one attempt: enters the work tree, and brings the files up to the last checkpoint. */
  open(request: WorkspaceRequest): Promise<Workspace>;
}

export interface WorkspaceRequest {
  location: WorkspaceLocation;
  ref?: WorkspaceRef;
  log: CheckpointLog;
  /** An earlier attempt at this turn has run, so the workspace must be just as it left it. */
  resuming: boolean;
  /** Where the log's work conflicts with the checkout, a person has chosen to keep the checkout's. */
  keepLocal?: boolean;
  turnId: string;
  worktree?: boolean;
  /** For a new work tree's set-up command. Its `sandbox` says whether the turn has one. */
  commands: CommandAccess;
  signal: AbortSignal;
  /** Work that was saved as a bundle, with no checkpoint since; and the files of a later save that failed. */
  saved?: SavedWorkspace & { turnId?: string };
  unsaved?: string[];
}

/** A workspace that is open for one attempt. */
export interface Workspace extends WorkspaceLocation {
  /** What became of work that was saved on another machine. */
  restored?: string;
  /** Those of these project files that exist, from `cwd` up to the root, and are not trusted. */
  untrustedFiles(names: readonly string[]): Promise<string[]>;
  /** Where a path leads, also through a link whose target does not exist yet. */
  realPath(path: string): string;
  /** The files nearest to the top of a directory, relative to it, as far as a quick look goes. */
  listFiles(directory: string): Promise<string[]>;
  /** The SHA-256 of each file and directory that a profile names, by path. Undefined if it cannot be read. */
  digestFilesOf(profile: Profile): Promise<Map<string, string | undefined>>;
  /** What a sandbox shows of this machine's files. */
  sandboxView(
    settings: SandboxSettings,
    profile?: Profile,
  ): Promise<Pick<Resources, "directories" | "hidden" | "home">>;
  /** Hands over the text of each env file, at once and whenever the watcher finds it changed. */
  watchEnvFiles(onText: (text: string) => void): EnvFileWatcher;
  /** Undefined if checkpoints are off. A change that adds a secret stays out of the store. */
  trackChanges(findSecrets: (text: string) => string[]): ChangeTracker | undefined;
  close(): Promise<void>;
}

/** It is synchronous, since output is masked as it arrives. */
export interface EnvFileWatcher {
  /** Call it before an event is masked: the agent may have just written the file that it prints. */
  beforeEvent(event: AgentEvent): void;
  /** The same for an action, which may be about to write a secret to such a file. */
  beforeAction(action: Pick<Action, "input" | "diffs">): void;
}

/** A conversation's checkpoints and their attachments. */
export interface CheckpointLog {
  id: string;
  nonce: string;
  /** The seq of the last checkpoint, or 0. */
  lastSeq: number;
  /** The size of all attachments so far. */
  storedBytes: number;
  /** Those after a seq, oldest first. */
  read(after: number): Promise<Checkpoint[]>;
  attachment(name: string): Promise<Uint8Array | undefined>;
}

/** What the agent may have been doing while files changed. */
export interface Activity {
  toolCallIds: string[];
  /** Set if a command ran, which may have changed any file. */
  command?: boolean;
  /** What edit tools named: absolute, or from the turn's directory. */
  paths: string[];
  /** When the first of these calls was announced. */
  since?: number;
  /** Set while a call waits for a decision. */
  waitingSince?: number;
}

export interface CaptureRequest {
  /** Asked once the files are read, so that it covers a call that has begun meanwhile. */
  activity(): Activity;
  /** Paths that an edit tool is about to change. */
  upcoming?: string[];
  /** Scan the whole workspace, whatever the watcher says. */
  scan?: boolean;
  /** The last attempt crashed, so changes from before its death are its own. */
  afterCrash?: boolean;
}

/** Changes that are safe on this machine, and not yet in the log. */
export interface Capture {
  /** What the agent should know too. */
  notes: string[];
}

export interface CheckpointWriter {
  /** Appends each capture's checkpoints, with these attachments. Returns the seq of the last. */
  append(checkpoints: CheckpointData[][], attachments: Map<string, Uint8Array>): Promise<number>;
  put(name: string, bytes: Uint8Array): Promise<void>;
}

/** Follows a workspace's files through one attempt. */
export interface ChangeTracker {
  /** What changed since the last call, if anything. It never rejects: a failure becomes part of the checkpoint. */
  capture(request: CaptureRequest): Promise<Capture | undefined>;
  /** Writes captures, in order. What the store refuses is left out, and named. */
  store(captures: Capture[], writer: CheckpointWriter): Promise<void>;
  /** Why some of this attempt's work is not in the store, other than by rule. */
  failure(): ErrorInfo | undefined;
}

/** What a backend does with checkpoints. With `showWithheld`, it may read this machine's private area. */
export interface WorkspaceHistory {
  /** Adds the names that only this machine knows. */
  describe(log: CheckpointLog, checkpoints: Checkpoint[]): Checkpoint[];
  diff(
    log: CheckpointLog,
    checkpoints: Checkpoint[],
    options: Pick<DiffQuery, "stat" | "start" | "limit">,
  ): Promise<WorkspaceDiff>;
  rewind(request: FileRewind): Promise<RewindResult>;
  /** Finishes a rewind that was cut short on this machine, if there is one, and gives its result. */
  finishRewind(place: RewindPlace): Promise<RewindResult | undefined>;
  land(job: LandJob): Promise<LandResult>;
  blame(request: BlameRequest, logs: WorkReader): Promise<BlameResult>;
  /** A conversation's own work tree. Undefined if it has none on this machine. */
  findWorktree(work: WorktreeOwner): Promise<{ path: string; bytes: number } | undefined>;
  /** Removes it with its branch, unless that would lose something. True if it did or, in a dry run, would. */
  removeWorktree(work: WorktreeOwner, options?: { dryRun?: boolean }): Promise<boolean>;
  /** The names of this project's work trees that belong to none of these conversations. */
  findStrayWorktrees(ids: Iterable<string>): Promise<string[]>;
  /** Deletes what killed processes left among this project's work trees, such as one that was half removed. */
  collectScratch(options: { dryRun: boolean }): Promise<{ path: string; bytes: number }[]>;
}

export type WorktreeOwner = Pick<Work, "ref" | "landings"> & { log: Pick<CheckpointLog, "id"> };

export interface FileRewind {
  log: CheckpointLog;
  ref?: WorkspaceRef;
  worktree?: boolean;
  /** Those whose changes are taken back. */
  checkpoints: Checkpoint[];
  /** The result so far, with nothing yet about files. */
  result: RewindResult;
  /** Writes the rewind, with its talk. Not called for a dry run, or on a conflict. */
  writer: CheckpointWriter;
}

export type RewindPlace = Pick<FileRewind, "log" | "ref" | "worktree">;

/** What a program that an agent may have written is given, outside any turn. */
export interface CommandAccess {
  env: Record<string, string>;
  mask(text: string): string;
  /** Present if it must run in a sandbox. */
  sandbox?: Pick<Resources, "allowedHosts" | "credentials"> & {
    settings: SandboxOptions;
    /** It throws if no sandbox can be made here. */
    hands(): Promise<Hands>;
  };
}

/** All that a log says about a conversation's files, and how they came about. */
export interface Work {
  log: CheckpointLog;
  checkpoints: Checkpoint[];
  landings: Landing[];
  /** `message` is the start of what was asked. */
  turns: Map<string, { harness: string; message: string; askedAt: number }>;
  /** The calls that were allowed, oldest first. */
  approvals: { seq: number; turnId?: string; toolCallId: string; actor: string; automatic?: boolean }[];
  ref?: WorkspaceRef;
  /** In a fork: the events up to `historyEnd` are copies of this conversation's. */
  parent?: { id: string; historyEnd: number };
  /** The profiles that its turns had, and whether any of them asked for a sandbox. */
  profiles: string[];
  sandboxed: boolean;
  /** The last work that was saved as a bundle. */
  saved?: SavedWorkspace;
}

export interface WorkReader {
  find(query: ChangeQuery): Promise<string[]>;
  /** Undefined if there is no such conversation, or the caller may not read it. */
  read(id: string): Promise<Work | undefined>;
}

export interface LandJob extends LandRequest {
  work: Work;
  /** A shell command. */
  gate?: string;
  commands: CommandAccess;
  /** Puts a landing in the log. It is called once the branch has moved, and before any push. */
  record(landing: Landing): Promise<void>;
}

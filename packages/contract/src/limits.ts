const KiB = 1024;
const MiB = 1024 * KiB;

/** Everything has a limit. Input past one is refused with `too_large`, unless a note says that it is cut. */
export const limits = {
  /** A message, or any request body. */
  messageBytes: 8 * MiB,
  jsonDepth: 64,
  pageEvents: 500,
  /** A page always holds one event at least. */
  pageBytes: 8 * MiB,
  pageConversations: 500,
  queuedTurns: 1000,
  /** One line from an agent. Past it the turn fails, and the next starts from a briefing. */
  agentLineBytes: 128 * MiB,
  /** How long `drive`, and so `run` and `resume`, stay for a turn that sleeps at a provider's limit. */
  shortSleepMs: 2 * 60_000,
  /** Silence from an agent, approvals aside. */
  agentIdleMs: 30 * 60_000,
  /** What is kept of one tool result: its head and its tail. */
  toolResultBytes: MiB,
  /** What is read of an env file, for its secrets. */
  envFileBytes: 256 * KiB,
  /** A larger file, or bundle of commits, is left out of checkpoints, and named. */
  checkpointFileBytes: 50 * MiB,
  /** All of a conversation's attachments. Past it, changed files are left out, and named. */
  checkpointBytes: 1024 * MiB,
  /** With more untracked files than this at a turn's start, only the paths that edit tools name are kept. */
  untrackedFiles: 10_000,
  /** A question with its form, or an answer. A larger question is declined. */
  questionBytes: 256 * KiB,
  /** What a fresh agent session is told of earlier turns. */
  briefingChars: 48 * KiB,
  /** A turn fails after this many crashes with no finished tool call between them. */
  crashesPerTurn: 3,
  /** A turn fails after this many crashes in all, whatever it has finished. */
  totalCrashesPerTurn: 25,
  /** For one conversation, or one project. */
  rememberedRules: 500,
  schedules: 500,
  /** Browsers that a store's servers push to. */
  pushSubscriptions: 100,
  /** A schedule's message. Every server reads it once a minute. */
  scheduleBytes: 256 * KiB,
  /** The ids of its conversations add a date to it. */
  scheduleNameChars: 100,
  testedCommandChars: 64 * KiB,
  idChars: 128,
  keyChars: 256,
  titleChars: 200,
  reasonChars: 4000,
  searchChars: 256,
  /** What a search of all conversations gives of each. */
  matchesPerConversation: 3,
  labels: 32,
  controlMs: 24 * 60 * 60_000,
} as const;

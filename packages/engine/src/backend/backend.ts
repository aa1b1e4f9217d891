import { setMaxListeners } from "node:events";
import {
  adoptTurnRequestSchema,
  answerRequestSchema,
  type BackendOptions,
  blameRequestSchema,
  cancelRequestSchema,
  changeQuerySchema,
  checkpointQuerySchema,
  controlRequestSchema,
  createRequestSchema,
  decideRequestSchema,
  diffQuerySchema,
  type EmbeddedBackend,
  emitRequestSchema,
  eventQuerySchema,
  forkRequestSchema,
  hasCode,
  isTurnEnd,
  landRequestSchema,
  limits,
  listRequestSchema,
  negotiateRequestSchema,
  parse,
  parseId,
  rewindRequestSchema,
  rulePreviewRequestSchema,
  ruleQuerySchema,
  ruleTestRequestSchema,
  type SenderLimits,
  scheduleRequestSchema,
  searchRequestSchema,
  setBudgetRequestSchema,
  sha256Schema,
  ThreadkeepError,
  updateRequestSchema,
  wakeRequestSchema,
} from "@threadkeep/contract";
import { readShared } from "../budgets/ledger.ts";
import type { ClientCommand } from "../core/commands.ts";
import { invariant } from "../core/invariant.ts";
import type { State } from "../core/state.ts";
import { summarize } from "../core/summary.ts";
import { lookUp } from "../core/table.ts";
import { approvalsOf } from "../core/waits/approvals.ts";
import { reachedBudgetsOf } from "../core/waits/budgets.ts";
import { questionsOf } from "../core/waits/questions.ts";
import { sleep, systemClock } from "../log/clock.ts";
import { createFollow } from "../log/follow.ts";
import { createLogs } from "../log/logs.ts";
import { readPage } from "../log/pages.ts";
import { describeHarnesses, hasRegistry, listRunners } from "../log/runner-registry.ts";
import { search } from "../search/search.ts";
import { refuseIfTooLarge, toSendCommand } from "./admission.ts";
import { listBudgets, releaseAll, setBudget } from "./budgets.ts";
import { diff, listCheckpoints } from "./checkpoints.ts";
import { findChanges } from "./find-changes.ts";
import { fork } from "./fork.ts";
import { describeProfiles, mergeHarnesses, negotiate, onlyReadyHarness } from "./harnesses.ts";
import { land } from "./landing.ts";
import { changes, listConversations, listFromWaiting, withLiveStatus } from "./listing.ts";
import { createWorkReader } from "./read-work.ts";
import { type LocalFiles, removeConversation } from "./removal.ts";
import { rewind } from "./rewind.ts";
import { allowAndRemember, removeRule } from "./rules/change.ts";
import { listRules, testRules } from "./rules/explain.ts";
import { previewRules } from "./rules/preview.ts";
import { addSchedule, listSchedules, removeSchedule } from "./schedules/manage.ts";
import { tickSchedules } from "./schedules/tick.ts";
import { exportLog, importLog, verify } from "./transfer.ts";
import { whyUnclaimed } from "./unclaimed.ts";

/** A follower stays through a restart of the store. A command fails at once, and its caller retries. */
const FOLLOWER_RETRY_MS = 60_000;

export function openBackend(options: BackendOptions, files: LocalFiles): EmbeddedBackend {
  const { store, harnesses = [], defaultHarness, env = process.env, clock = systemClock } = options;
  const logs = createLogs({ store, clock, retryForMs: 0, onWritten: options.onWritten });
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);

  const follow = createFollow(store, { clock, retryForMs: FOLLOWER_RETRY_MS, giveUp: closing.signal });

  const storage = { store, logs };
  const checkpoints = { store, logs, history: files.history, sleep: (ms: number) => sleep(clock, ms) };
  const findHarnesses = () => Promise.all([describeHarnesses(harnesses, env), listRunners(store, clock)]);
  const listHarnesses = async () => mergeHarnesses(...(await findHarnesses()), defaultHarness);
  const findFallback = async () =>
    defaultHarness === undefined
      ? onlyReadyHarness(await listHarnesses())
      : { harness: parseId(defaultHarness) };
  const view = (state: State) => withLiveStatus(store, summarize(state));
  async function listOpenWaits<Open>(
    id: string | undefined,
    of: (state: State) => Open[],
    since: (wait: Open) => string,
  ) {
    const open =
      id === undefined ? await listFromWaiting(store, logs, of) : of(await logs.require(parseId(id)));
    return structuredClone(open.sort((a, b) => Date.parse(since(a)) - Date.parse(since(b))));
  }
  async function close() {
    closing.abort();
    await logs.settled();
  }

  function as(actor: string, senderLimits?: SenderLimits): EmbeddedBackend {
    const submit = (id: string, command: ClientCommand) => logs.open(parseId(id)).submit(command, actor);

    const backend: EmbeddedBackend = {
      as,
      listHarnesses,
      negotiate: async (request) => ({
        ...negotiate(
          parse(negotiateRequestSchema, request, "The request"),
          ...(await findHarnesses()),
          defaultHarness,
        ),
        profiles: describeProfiles(options.profiles, senderLimits),
        gates: Object.keys(options.gates ?? {}),
      }),

      async createConversation(request = {}) {
        const { id = clock.randomId().slice(0, 12), ...details } = parse(
          createRequestSchema,
          request,
          "The conversation",
        );
        return view((await submit(id, { type: "create", ...details })).state);
      },
      getConversation: async (id) => view(await logs.require(parseId(id))),
      async listConversations(request = {}) {
        const query = parse(listRequestSchema, request, "The query");
        const page = await listConversations(store, logs, query);
        if (!query.explain || !hasRegistry(store)) return page;
        const runners = await listRunners(store, clock);
        const conversations = page.conversations.map(async (conversation) => {
          const unclaimed = whyUnclaimed(conversation, runners);
          return unclaimed && !(await store.isLeased(conversation.id))
            ? { ...conversation, unclaimed }
            : conversation;
        });
        return { ...page, conversations: await Promise.all(conversations) };
      },
      search: async (request) => search(store, logs, parse(searchRequestSchema, request, "The search")),
      async updateConversation(id, request) {
        const details = parse(updateRequestSchema, request, "The update");
        return view((await submit(id, { type: "update", ...details })).state);
      },
      closeConversation: async (id) => view((await submit(id, { type: "close" })).state),
      removeConversation: async (id) =>
        removeConversation({ ...storage, backend, files, clock }, parseId(id)),
      async *collectGarbage(request = {}) {
        const { collectGarbage } = await import("./garbage/collect.ts");
        yield* collectGarbage({ ...storage, backend, files, clock }, request);
      },
      async fork(id, request) {
        const details = parse(forkRequestSchema, request, "The fork");
        await fork(parseId(id), { store, clock, actor, ...details });
        return view(await logs.require(details.id));
      },

      async send(id, request) {
        const command = { ...toSendCommand(request, clock.randomId, options.profiles), limits: senderLimits };
        if (command.settings.steer)
          command.budgetedSender = (await readShared(store)).tokens.find(({ name }) => name === actor)?.name;
        const fallback = defaultHarness === undefined ? undefined : { harness: parseId(defaultHarness) };
        const { state, events } = await submit(id, { ...command, fallback }).catch(async (error) => {
          // Only a first message that names no harness pays for finding out which are ready.
          if (!hasCode(error, "harness_required")) throw error;
          return submit(id, { ...command, fallback: onlyReadyHarness(await listHarnesses()) });
        });
        const { turnId, seq, cursor, steering } = invariant(
          lookUp(state.keys, command.key),
          "an admitted key is in the state",
        );
        const duplicate = events.length === 0;
        if (command.budget)
          await releaseAll(storage, { kind: "conversation", id: state.id }, { now: clock.now(), actor });
        return {
          conversationId: state.id,
          turnId,
          seq,
          cursor,
          duplicate,
          ...(steering && { steering: { ...steering } }),
        };
      },
      async adoptTurn(id, request) {
        refuseIfTooLarge(request, "The turn");
        const details = parse(adoptTurnRequestSchema, request, "The turn");
        const { state, events } = await submit(id, { type: "adopt", ...details });
        const { turnId } = invariant(lookUp(state.keys, details.key), "an adopted key is in the state");
        return { conversationId: state.id, turnId, duplicate: events.length === 0 };
      },
      async cancel(id, request = {}) {
        const details = parse(cancelRequestSchema, request, "The request");
        const { events } = await submit(id, { type: "cancel", ...details });
        return { cancelled: events.flatMap((event) => (isTurnEnd(event) && event.turnId) || []).reverse() };
      },
      async wake(id, request = {}) {
        const details = parse(wakeRequestSchema, request, "The request");
        const { events } = await submit(id, { type: "wake", ...details });
        return { woken: events.length > 0 };
      },
      async control(id, request) {
        const details = parse(controlRequestSchema, request, "The request");
        const { state } = await submit(id, { type: "control", ...details });
        const { epoch, expiresAt } = state.control;
        return { controlEpoch: epoch, ...(expiresAt && { expiresAt }) };
      },

      listApprovals: (id) => listOpenWaits(id, approvalsOf, ({ requestedAt }) => requestedAt),
      async decide(id, request) {
        const details = parse(decideRequestSchema, request, "The decision");
        const { approvalId, decision, remember } = details;
        const { state, events, rules } = remember
          ? await allowAndRemember({ store, logs, clock, actor }, parseId(id), { ...details, remember })
          : { ...(await submit(id, { type: "decide", ...details })), rules: undefined };
        const { turnId } = invariant(
          lookUp(state.approvals, approvalId),
          "a decided approval is in the state",
        );
        return {
          conversationId: state.id,
          turnId,
          approvalId,
          decision,
          duplicate: events.length === 0,
          ...(rules && { rules }),
        };
      },
      previewRules: async (id, request) =>
        previewRules(
          { store, logs, configured: options.rules ?? [] },
          parseId(id),
          parse(rulePreviewRequestSchema, request, "The request"),
        ),
      listRules: async (query = {}) => listRules(options, logs, parse(ruleQuerySchema, query, "The query")),
      removeRule: (ruleId) => removeRule({ store, logs, clock, actor }, ruleId),
      testRules: async (request) =>
        testRules(options, { logs, view: files.view }, parse(ruleTestRequestSchema, request, "The request")),
      listQuestions: (id) => listOpenWaits(id, questionsOf, ({ askedAt }) => askedAt),
      async answer(id, request) {
        const details = parse(answerRequestSchema, request, "The answer");
        refuseIfTooLarge(details.values, "The answer", limits.questionBytes);
        const { questionId } = details;
        const { state, events } = await submit(id, { type: "answer", ...details });
        const { turnId } = invariant(
          lookUp(state.questions, questionId),
          "an answered question is in the state",
        );
        return { conversationId: state.id, turnId, questionId, duplicate: events.length === 0 };
      },

      listBudgets: async (id) => listBudgets(storage, id === undefined ? id : parseId(id), clock.now()),
      listReachedBudgets: (id) => listOpenWaits(id, reachedBudgetsOf, ({ reachedAt }) => reachedAt),
      setBudget: async (request) =>
        setBudget(storage, parse(setBudgetRequestSchema, request, "The budget"), { now: clock.now(), actor }),

      addSchedule: async (request) =>
        addSchedule(
          { ...storage, clock, actor, senderLimits, profiles: options.profiles, findFallback },
          parse(scheduleRequestSchema, request, "The schedule"),
        ),
      listSchedules: () => listSchedules(store, clock.now()),
      removeSchedule: async (name) => removeSchedule(store, parseId(name)),
      tickSchedules: () => tickSchedules({ ...options, logs, clock }),

      getEvents: async (id, query = {}) =>
        readPage(store, parseId(id), parse(eventQuerySchema, query, "The query")),
      async emitEvent(id, request) {
        const { type, data } = parse(emitRequestSchema, request, "The event");
        refuseIfTooLarge(data, "The event");
        const { events } = await submit(id, { type: "emit", eventType: type as `x.${string}`, data });
        return invariant(events[0], "an emitted event is written");
      },
      follow: (id, { after, signal } = {}) => follow(id, after, signal),
      changes: ({ signal } = {}) => changes(store, logs, [signal, closing.signal]),

      listCheckpoints: async (id, query = {}) =>
        listCheckpoints(checkpoints, parseId(id), parse(checkpointQuerySchema, query, "The query")),
      diff: async (id, query = {}) =>
        diff(checkpoints, parseId(id), parse(diffQuerySchema, query, "The query")),
      rewind: async (id, request = {}) =>
        rewind(checkpoints, parseId(id), parse(rewindRequestSchema, request, "The rewind"), actor),
      land: async (id, request = {}) =>
        land(
          checkpoints,
          { backend, actor, options },
          parseId(id),
          parse(landRequestSchema, request, "The landing"),
        ),
      async blame(given) {
        const request = parse(blameRequestSchema, given, "The request");
        return (await files.history()).blame(request, createWorkReader(backend, request.prefix));
      },
      findChanges: async (query) => findChanges(store, parse(changeQuerySchema, query, "The query")),
      async getAttachment(given, name) {
        const id = parseId(given);
        const bytes = await store.attachments?.get(id, parse(sha256Schema, name, "The attachment's name"));
        if (bytes) return bytes;
        throw new ThreadkeepError("not_found", `"${id}" has no attachment ${name}.`);
      },

      verify: async (id) => verify(store, parseId(id)),
      exportLog: (id, { after } = {}) => exportLog(store, id, after),
      importLog: (lines, importOptions) => importLog(store, lines, importOptions),

      close,
      [Symbol.asyncDispose]: close,
    };
    return backend;
  }

  return as(options.actor ?? "client");
}

import {
  adoptedTurnSchema,
  adoptTurnRequestSchema,
  answerReceiptSchema,
  answerRequestSchema,
  blameRequestSchema,
  blameResultSchema,
  budgetReceiptSchema,
  cancelRequestSchema,
  changeMatchesSchema,
  changeQuerySchema,
  checkpointPageSchema,
  checkpointQuerySchema,
  controlRequestSchema,
  controlSchema,
  conversationPageSchema,
  conversationSchema,
  createRequestSchema,
  decideRequestSchema,
  decisionReceiptSchema,
  diffQuerySchema,
  type EventPage,
  emitRequestSchema,
  envelopeSchema,
  eventQuerySchema,
  forkRequestSchema,
  grantSchema,
  type HttpBackend,
  type HttpClientOptions,
  hasCode,
  ignoreCodes,
  type LogEvent,
  landRequestSchema,
  landResultSchema,
  listRequestSchema,
  negotiateRequestSchema,
  negotiationSchema,
  parse,
  parseId,
  receiptSchema,
  rewindRequestSchema,
  rewindResultSchema,
  rulePreviewRequestSchema,
  rulePreviewSchema,
  ruleQuerySchema,
  ruleTestRequestSchema,
  ruleTestSchema,
  scheduleRequestSchema,
  scheduleSchema,
  searchPageSchema,
  searchRequestSchema,
  sendRequestSchema,
  setBudgetRequestSchema,
  sha256Schema,
  updateRequestSchema,
  verificationSchema,
  wakeRequestSchema,
  workspaceDiffSchema,
} from "@threadkeep/contract";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import type * as z from "zod";
import {
  approvalsSchema,
  budgetsSchema,
  cancelledSchema,
  eventPageSchema,
  exportPageSchema,
  harnessesSchema,
  pushKeySchema,
  questionsSchema,
  reachedBudgetsSchema,
  rulesSchema,
  scheduleRunsSchema,
  schedulesSchema,
  wokenSchema,
} from "../wire.ts";
import { queryOf } from "./address.ts";
import { type Call, connect } from "./connection.ts";
import { keepFollowing, type Subject } from "./event-stream.ts";
import { changesSubject, eventsSubject } from "./subjects.ts";

const FITS_A_HEADER = /^[!-~]+$/;

const conversationQuery = (id?: string) =>
  queryOf({ conversationId: id === undefined ? undefined : parseId(id) });
const pathOf = (id: string, rest = "") => `/v1/conversations/${parseId(id)}${rest}`;

/**
 * A backend that talks to a server, from Node or a browser. Transient failures are retried.
 * @example const backend = createHttpBackend({ url: "https://threadkeep.example.com", token });
 */
export function createHttpBackend(options: HttpClientOptions): HttpBackend {
  const connection = connect(options);
  const { request, get } = connection;
  const followers = new Set<AbortController>();
  let closed = false;

  const post = <Result>(
    path: string,
    body: unknown,
    schema: z.ZodType<Result>,
    more?: Partial<Call<Result>>,
  ) => request({ method: "POST", path, body, schema, ...more });
  const getConversation = async (id: string) => get(pathOf(id), conversationSchema);

  async function* following<Item>(
    signal: AbortSignal | undefined,
    stop: AbortController,
    subject: () => Subject<Item>,
  ) {
    if (closed || signal?.aborted) return;
    followers.add(stop);
    const stopListening = onAbort([signal], () => stop.abort());
    try {
      yield* keepFollowing(connection, options, subject(), stop.signal);
    } finally {
      followers.delete(stop);
      stopListening();
    }
  }

  /** Find the turn's id first. Retrying a cancel of "the oldest turn" could cancel the next one too. */
  async function oldestTurn(id: string): Promise<{ turnId?: string } | "unknown"> {
    return getConversation(id).catch((error) =>
      hasCode(error, "forbidden") ? "unknown" : Promise.reject(error),
    );
  }

  async function close(): Promise<void> {
    closed = true;
    for (const follower of followers) follower.abort();
  }

  return {
    getGrant: () => get("/v1/token", grantSchema),
    // A token that is no longer good is signed out already.
    signOut: () => request({ method: "DELETE", path: "/v1/token" }).catch(ignoreCodes("unauthorized")),
    getPushKey: async () => (await get("/v1/push/key", pushKeySchema)).publicKey,
    subscribeToPush: (body) => request({ method: "POST", path: "/v1/push/subscribe", body }),
    unsubscribeFromPush: (endpoint) =>
      request({ method: "POST", path: "/v1/push/unsubscribe", body: { endpoint } }),
    negotiate: async (given) =>
      post("/v1/negotiate", parse(negotiateRequestSchema, given, "The request"), negotiationSchema),
    listHarnesses: async () => (await get("/v1/harnesses", harnessesSchema)).harnesses,

    async createConversation(given = {}) {
      const body = parse(createRequestSchema, given, "The conversation");
      // The id is made here, so that a retry finds the same conversation.
      body.id ??= ((await get("/v1/token", grantSchema)).prefix ?? "") + crypto.randomUUID().slice(-12);
      return post("/v1/conversations", body, conversationSchema);
    },
    getConversation,
    async listConversations(given = {}) {
      const query = parse(listRequestSchema, given, "The query");
      if (query.status?.length === 0) return { conversations: [] };
      return get(`/v1/conversations${queryOf(query)}`, conversationPageSchema);
    },
    search: async (given) =>
      get(`/v1/search${queryOf(parse(searchRequestSchema, given, "The search"))}`, searchPageSchema),
    updateConversation: async (id, given) =>
      request({
        method: "PATCH",
        path: pathOf(id),
        body: parse(updateRequestSchema, given, "The update"),
        schema: conversationSchema,
      }),
    closeConversation: async (id) => post(pathOf(id, "/close"), {}, conversationSchema),
    removeConversation: async (id) =>
      request({ method: "DELETE", path: pathOf(id), isEcho: ({ code }) => code === "not_found" }),
    fork: async (id, given) =>
      post(pathOf(id, "/fork"), parse(forkRequestSchema, given, "The fork"), conversationSchema, {
        slow: true,
      }),

    async send(id, given) {
      const { key = crypto.randomUUID(), ...body } = parse(sendRequestSchema, given, "The message");
      const path = pathOf(id, "/messages");
      if (!FITS_A_HEADER.test(key)) return post(path, { ...body, key }, receiptSchema);
      return post(path, body, receiptSchema, { headers: { "idempotency-key": key } });
    },
    async cancel(id, given = {}) {
      const body = parse(cancelRequestSchema, given, "The request");
      const turn = body.all || body.turnId !== undefined ? body : await oldestTurn(id);
      if (turn === "unknown") return post(pathOf(id, "/cancel"), body, cancelledSchema, { once: true });
      if (turn.turnId === undefined && !body.all) return { cancelled: [] };
      return post(pathOf(id, "/cancel"), { ...body, turnId: turn.turnId }, cancelledSchema);
    },
    wake: async (id, given = {}) =>
      post(pathOf(id, "/wake"), parse(wakeRequestSchema, given, "The request"), wokenSchema),
    control: async (id, given) =>
      post(pathOf(id, "/control"), parse(controlRequestSchema, given, "The request"), controlSchema),

    async listApprovals(id) {
      const query = conversationQuery(id);
      return (await get(`/v1/approvals${query}`, approvalsSchema)).approvals;
    },
    async decide(id, given) {
      const { approvalId, ...body } = parse(decideRequestSchema, given, "The decision");
      return post(
        pathOf(id, `/approvals/${encodeURIComponent(approvalId.toWellFormed())}`),
        body,
        decisionReceiptSchema,
      );
    },
    async previewRules(id, given) {
      const { approvalId, ...query } = parse(rulePreviewRequestSchema, given, "The request");
      const path = pathOf(
        id,
        `/approvals/${encodeURIComponent(approvalId.toWellFormed())}/rules${queryOf(query)}`,
      );
      return request({ method: "GET", path, schema: rulePreviewSchema, slow: true });
    },
    listRules: async (given = {}) =>
      (await get(`/v1/rules${queryOf(parse(ruleQuerySchema, given, "The query"))}`, rulesSchema)).rules,
    removeRule: async (ruleId) =>
      request({
        method: "DELETE",
        path: `/v1/rules/${parseId(ruleId)}`,
        isEcho: ({ code }) => code === "not_found",
      }),
    testRules: async (given) =>
      post("/v1/rules/test", parse(ruleTestRequestSchema, given, "The request"), ruleTestSchema),
    adoptTurn: async (id, request) =>
      post(
        pathOf(id, "/adopted-turns"),
        parse(adoptTurnRequestSchema, request, "The turn"),
        adoptedTurnSchema,
      ),
    async listBudgets(id) {
      const query = conversationQuery(id);
      return (await get(`/v1/budgets${query}`, budgetsSchema)).budgets;
    },
    async listReachedBudgets(id) {
      const query = conversationQuery(id);
      return (await get(`/v1/budgets/reached${query}`, reachedBudgetsSchema)).reached;
    },
    setBudget: async (request) =>
      post("/v1/budgets", parse(setBudgetRequestSchema, request, "The budget"), budgetReceiptSchema),
    async listQuestions(id) {
      const query = conversationQuery(id);
      return (await get(`/v1/questions${query}`, questionsSchema)).questions;
    },
    async answer(id, given) {
      const { questionId, ...body } = parse(answerRequestSchema, given, "The answer");
      return post(
        pathOf(id, `/questions/${encodeURIComponent(questionId.toWellFormed())}`),
        body,
        answerReceiptSchema,
      );
    },

    addSchedule: async (given) =>
      post("/v1/schedules", parse(scheduleRequestSchema, given, "The schedule"), scheduleSchema),
    listSchedules: async () => (await get("/v1/schedules", schedulesSchema)).schedules,
    removeSchedule: async (name) =>
      request({
        method: "DELETE",
        path: `/v1/schedules/${parseId(name)}`,
        isEcho: ({ code }) => code === "not_found",
      }),
    tickSchedules: async () => (await post("/v1/schedules/tick", undefined, scheduleRunsSchema)).runs,

    getEvents: async (id, query = {}) =>
      get(
        pathOf(id, `/events${queryOf(parse(eventQuerySchema, query, "The query"))}`),
        eventPageSchema,
      ) as Promise<EventPage>,
    emitEvent: async (id, given) =>
      post(pathOf(id, "/events"), parse(emitRequestSchema, given, "The event"), envelopeSchema, {
        once: true,
      }) as Promise<LogEvent>,
    follow(id, { after = 0, signal } = {}) {
      const stop = new AbortController();
      return following(signal, stop, () =>
        eventsSubject(connection, pathOf(id, "/events"), after, stop.signal),
      );
    },
    changes({ signal } = {}) {
      const stop = new AbortController();
      // Create it now, since it reports only the changes after its creation.
      const subject = changesSubject(connection, stop.signal);
      return following(signal, stop, () => subject);
    },

    async listCheckpoints(id, given = {}) {
      const query = queryOf(parse(checkpointQuerySchema, given, "The query"));
      return get(pathOf(id, `/checkpoints${query}`), checkpointPageSchema);
    },
    async diff(id, given = {}) {
      const path = pathOf(id, `/diff${queryOf(parse(diffQuerySchema, given, "The query"))}`);
      return request({ method: "GET", path, schema: workspaceDiffSchema, slow: true });
    },
    async rewind(id, given = {}) {
      const body = parse(rewindRequestSchema, given, "The rewind");
      return post(pathOf(id, "/rewind"), body, rewindResultSchema, {
        slow: true,
        once: !body.dryRun,
        // To wait for a running turn would be to take back work that the caller has not seen.
        isFinal: ({ code }) => code === "busy",
      });
    },
    land: async (id, given = {}) =>
      post(pathOf(id, "/land"), parse(landRequestSchema, given, "The landing"), landResultSchema, {
        slow: true,
        // The server goes on after a timeout, so a retry would run the gate a second time beside the first.
        once: given.gate !== undefined,
      }),
    async blame(given) {
      const path = `/v1/blame${queryOf(parse(blameRequestSchema, given, "The request"))}`;
      return request({ method: "GET", path, schema: blameResultSchema, slow: true });
    },
    findChanges: async (given) =>
      post("/v1/checkpoints/find", parse(changeQuerySchema, given, "The query"), changeMatchesSchema, {
        slow: true,
      }),
    async getAttachment(id, name) {
      const path = pathOf(id, `/attachments/${parse(sha256Schema, name, "The attachment's name")}`);
      return request<Uint8Array>({ method: "GET", path, bytes: true, slow: true });
    },

    verify: async (id) =>
      request({ method: "GET", path: pathOf(id, "/verify"), schema: verificationSchema, slow: true }),
    async *exportLog(id, { after = 0 } = {}) {
      for (let seq = after, more = true; more; ) {
        const page = await get(pathOf(id, `/export${queryOf({ after: seq })}`), exportPageSchema);
        yield* page.lines;
        seq += page.lines.length;
        more = page.more;
      }
    },

    close,
    // Not every browser has this symbol yet.
    [Symbol.asyncDispose ?? Symbol.for("Symbol.asyncDispose")]: close,
  } as HttpBackend;
}

import {
  grantSchema,
  negotiateRequestSchema,
  negotiationSchema,
  PROTOCOL_VERSION,
  ThreadkeepError,
} from "@threadkeep/contract";
import * as z from "zod";
import { harnessesSchema, healthSchema } from "../../wire.ts";
import { requireEveryConversation } from "../access/permissions.ts";
import { type Route, route } from "./route.ts";

interface Service {
  isClosing(): boolean;
  openApi(): object;
  metrics(): string;
}

export const createServiceRoutes = (service: Service): Route[] => [
  route({
    operationId: "getHealth",
    method: "GET",
    path: "/v1/health",
    summary: "Whether the server takes requests",
    scopes: "public",
    response: healthSchema,
    answer() {
      if (service.isClosing()) throw new ThreadkeepError("unavailable", "The server is shutting down.");
      return { status: "ok", version: PROTOCOL_VERSION, time: new Date().toISOString() };
    },
  }),
  route({
    operationId: "negotiate",
    method: "POST",
    path: "/v1/negotiate",
    summary: "Agree on a protocol version, and learn what is on offer",
    scopes: [],
    body: negotiateRequestSchema,
    response: negotiationSchema,
    answer: ({ backend, body }) => backend.negotiate(body),
  }),
  route({
    operationId: "listHarnesses",
    method: "GET",
    path: "/v1/harnesses",
    summary: "List the harnesses of every server and worker",
    scopes: [],
    response: harnessesSchema,
    answer: async ({ backend }) => ({ harnesses: await backend.listHarnesses() }),
  }),
  route({
    operationId: "getGrant",
    method: "GET",
    path: "/v1/token",
    summary: "What the caller's token may do",
    scopes: [],
    response: grantSchema,
    answer: ({ grant }) => grant,
  }),
  route({
    operationId: "getOpenApi",
    method: "GET",
    path: "/v1/openapi.json",
    summary: "This document",
    scopes: [],
    response: z.looseObject({ openapi: z.string() }),
    answer: service.openApi,
  }),
  route({
    operationId: "getMetrics",
    method: "GET",
    path: "/metrics",
    summary: "This process's figures, for Prometheus",
    scopes: ["read"],
    response: { text: "text/plain; version=0.0.4" },
    answer({ grant }) {
      requireEveryConversation(grant);
      return service.metrics();
    },
  }),
];

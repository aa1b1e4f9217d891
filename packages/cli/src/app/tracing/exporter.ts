import { SpanKind, SpanStatusCode, TraceFlags } from "@opentelemetry/api";
import { millisToHrTime } from "@opentelemetry/core";
import {
  detectResources,
  envDetector,
  type Resource,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import { BatchSpanProcessor, type ReadableSpan, type SpanExporter } from "@opentelemetry/sdk-trace";
import type { Environment } from "@threadkeep/contract";
import type { Span } from "./spans.ts";
import { otlpVariable } from "./variables.ts";

const FLUSH_MS = 2000;
const BATCH_MS = 1000;
/** A long turn brings all of its spans at once. Past this, they are dropped. */
const QUEUED_SPANS = 20_000;
const INSTRUMENTATION = { name: "threadkeep" };

export interface Exporter {
  add(spans: Span[]): void;
  /** Sends what is left, and gives up after a short time. */
  close(): Promise<void>;
}

const loaders = new Map<string, () => Promise<{ OTLPTraceExporter: new () => SpanExporter }>>([
  ["http/protobuf", () => import("@opentelemetry/exporter-trace-otlp-proto")],
  ["http/json", () => import("@opentelemetry/exporter-trace-otlp-http")],
]);

/** Undefined, after a warning, if the variables cannot be used. No warning shows the address, which may hold a key. */
export async function openExporter(
  env: Environment,
  warn: (why: string) => void,
): Promise<Exporter | undefined> {
  const load = loaders.get(otlpVariable(env, "PROTOCOL") ?? "http/protobuf");
  if (!load) return void warn("OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf or http/json.");
  // The library would send to its default address instead.
  const endpoint = otlpVariable(env, "ENDPOINT") ?? "";
  if (!/^https?:\/\//i.test(endpoint) || !URL.canParse(endpoint))
    return void warn("OTEL_EXPORTER_OTLP_ENDPOINT must be a URL, like http://localhost:4318.");

  const otlp = new (await load()).OTLPTraceExporter();
  const exporter: SpanExporter = {
    export: (spans, done) =>
      otlp.export(spans, (result) => {
        const { code = "no answer" } = (result.error ?? {}) as { code?: string | number };
        if (result.error) warn(`The collector did not take them (${code}).`);
        done(result);
      }),
    shutdown: () => otlp.shutdown(),
  };
  const processor = new BatchSpanProcessor({
    exporter,
    scheduledDelayMillis: BATCH_MS,
    maxQueueSize: QUEUED_SPANS,
  });
  const resource = resourceFromAttributes({ "service.name": "threadkeep" }).merge(
    detectResources({ detectors: [envDetector] }),
  );

  return {
    add(spans) {
      for (const span of spans) processor.onEnd(toReadable(span, resource));
    },
    close: () =>
      new Promise((resolve) => {
        const timeoutMs = Number(otlpVariable(env, "TIMEOUT"));
        const timer = setTimeout(
          () => resolve(warn("The collector did not answer in time.")),
          timeoutMs > 0 ? Math.min(timeoutMs, 2 ** 31 - 1) : FLUSH_MS,
        );
        // A failure has been reported as a warning already.
        const done = () => resolve(clearTimeout(timer));
        processor.shutdown().then(done, done);
      }),
  };
}

/** The SDK's tracer makes up ids, so the finished span is built here. */
function toReadable(span: Span, resource: Resource): ReadableSpan {
  const { traceId, spanId, parentId, name, start, end, attributes } = span;
  const contextOf = (spanId: string) => ({ traceId, spanId, traceFlags: TraceFlags.SAMPLED });
  return {
    name,
    kind: SpanKind.INTERNAL,
    spanContext: () => contextOf(spanId),
    parentSpanContext: parentId === undefined ? undefined : contextOf(parentId),
    startTime: millisToHrTime(start),
    endTime: millisToHrTime(end),
    duration: millisToHrTime(end - start),
    status: { code: attributes["error.type"] ? SpanStatusCode.ERROR : SpanStatusCode.UNSET },
    attributes: Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined)),
    links: [],
    events: [],
    ended: true,
    resource,
    instrumentationScope: INSTRUMENTATION,
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  };
}

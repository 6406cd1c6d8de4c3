import { type Context, defaultTextMapGetter, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { setGlobalErrorHandler, W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import type { DecisionEntry } from '@/lib/engine/model/entries';
import { entryId } from '@/lib/engine/model/entry-id';
import { proxyAgentFor } from '@/lib/server/platform/outbound/proxy-agent';
import { decisionAttributes } from './decision-attributes';
import type { Observed } from './observed';
import type { RequestObserver } from './observer';

const DECISION_ID = /"decision_id":"(\w+)"/g;

/** The provider is not made global, which would have Next trace its own internals. */
export function startTracing(
  { env, ledgers, logger }: Observed,
  url: string,
): { observer: RequestObserver; stop: () => Promise<void> } {
  const warn = (err: unknown): void => logger.warn({ err }, 'could not export spans');
  setGlobalErrorHandler(warn);
  const agent = proxyAgentFor(env.proxies, url);
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ 'service.name': 'sluice' }).merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter(agent && { httpAgentOptions: () => agent }))],
  });
  const tracer = provider.getTracer('sluice');
  const propagator = new W3CTraceContextPropagator();

  // A commit serves many requests, so a decision waits one turn of the event loop for its answer to claim it.
  const committed = new Map<string, { workspaceId: string; entry: DecisionEntry; parent?: Context }>();
  function recordCommitted(): void {
    for (const [id, { workspaceId, entry, parent }] of committed) {
      const attributes = decisionAttributes(workspaceId, id, entry);
      tracer.startSpan('sluice.decision', { attributes, startTime: entry.at }, parent ?? ROOT_CONTEXT).end();
    }
    committed.clear();
  }
  ledgers.observe((workspaceId, entries) => {
    if (committed.size === 0) setImmediate(recordCommitted);
    for (const entry of entries) {
      if (entry.type === 'decision' && !entry.kind) committed.set(entryId(workspaceId, entry), { workspaceId, entry });
    }
  });

  const observer: RequestObserver = ({ method, path }, request) => {
    const caller = propagator.extract(ROOT_CONTEXT, request.headers, defaultTextMapGetter);
    const attributes = { 'http.request.method': method, 'http.route': path };
    const span = tracer.startSpan(`${method} ${path}`, { kind: SpanKind.SERVER, attributes }, caller);
    return ({ status, body }) => {
      for (const [, id = ''] of committed.size > 0 && typeof body === 'string' ? body.matchAll(DECISION_ID) : []) {
        const decision = committed.get(id);
        if (decision) decision.parent = trace.setSpan(caller, span);
      }
      if (status >= 500) span.setStatus({ code: SpanStatusCode.ERROR });
      span.setAttribute('http.response.status_code', status).end();
    };
  };
  return { observer, stop: () => provider.shutdown().catch(warn) };
}

import { setGlobalErrorHandler } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import type { Route } from '@/lib/server/platform/http/route';
import { proxyAgentFor } from '@/lib/server/platform/outbound/proxy-agent';
import { carrier } from './current-span';
import { genAiSpans } from './gen-ai-spans';
import { inMcpSpan } from './mcp-span';
import type { Observed } from './observed';
import { traceRoute } from './request-spans';
import { tracing } from './spans';

/** The provider is not made global, which would have Next trace its own internals. */
export function startTracing<Runtime extends Observed>(
  { env, logger }: Runtime,
  url: string,
): { trace: (route: Route<Runtime>) => Route<Runtime>; stop: () => Promise<void> } {
  const warn = (err: unknown): void => logger.warn({ err }, 'could not export spans');
  setGlobalErrorHandler(warn);
  const agent = proxyAgentFor(env.proxies, url);
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ 'service.name': 'sluice' }).merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter(agent && { httpAgentOptions: () => agent }))],
  });
  const tracer = provider.getTracer('sluice');
  tracing.spans = { ...genAiSpans(tracer), mcp: (request, work) => inMcpSpan(tracer, request, work), carrier };
  return { trace: (route) => traceRoute(tracer, route), stop: () => provider.shutdown().catch(warn) };
}

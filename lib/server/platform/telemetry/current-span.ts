import { AsyncLocalStorage } from 'node:async_hooks';
import {
  type Context,
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  type Span,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';

interface Current {
  span: Span;
  /** It is an MCP request's, which already stands for the tool call. */
  isMcp?: true;
  mcpVersion?: string;
}

export const current = new AsyncLocalStorage<Current>();

const propagator = new W3CTraceContextPropagator();

export function currentContext(): Context {
  const span = current.getStore()?.span;
  return span ? trace.setSpan(ROOT_CONTEXT, span) : ROOT_CONTEXT;
}

/** Without a valid `traceparent` it gives `otherwise` itself. */
export function contextIn(carrier: object, otherwise = ROOT_CONTEXT): Context {
  const { traceparent, tracestate } = carrier as Record<string, unknown>;
  // In MCP's `_meta` these are any JSON, and the propagator expects text.
  const texts = { traceparent, tracestate: typeof tracestate === 'string' ? tracestate : undefined };
  return typeof traceparent === 'string' ? propagator.extract(otherwise, texts, defaultTextMapGetter) : otherwise;
}

export function carrier(): Record<string, string> {
  const headers = {};
  propagator.inject(currentContext(), headers, defaultTextMapSetter);
  return headers;
}

/** With no description: an error's message may repeat arguments. */
export function fail(span: Span, type: string): void {
  span.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR });
}

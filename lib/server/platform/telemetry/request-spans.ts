import { AsyncResource } from 'node:async_hooks';
import { type Span, SpanKind, type Tracer } from '@opentelemetry/api';
import type { Reply } from '@/lib/server/platform/http/message';
import type { Route } from '@/lib/server/platform/http/route';
import { toApiError } from '@/lib/server/platform/http/to-api-error';
import type { Logger } from '@/lib/server/platform/logger';
import { contextIn, current, fail } from './current-span';

function end(span: Span, status: number): void {
  if (status >= 500) fail(span, String(status));
  span.setAttribute('http.response.status_code', status).end();
}

/** A streamed body is read from outside the request's context, and the relay judges calls while it is. */
function keepContext(reply: Reply): Reply {
  const { body } = reply;
  if (typeof body !== 'object' || !(Symbol.asyncIterator in body)) return reply;
  const chunks = body[Symbol.asyncIterator]();
  const next = AsyncResource.bind(() => chunks.next());
  return { ...reply, body: { [Symbol.asyncIterator]: () => ({ next, return: chunks.return?.bind(chunks) }) } };
}

/** Makes each request a server span in the caller's trace. A stream's span ends at its first byte. */
export function traceRoute<Runtime extends { logger: Logger }>(tracer: Tracer, route: Route<Runtime>): Route<Runtime> {
  const { method, path } = route.endpoint;
  const attributes = { 'http.request.method': method, 'http.route': path };
  return {
    endpoint: route.endpoint,
    handle(runtime, request, params): Promise<Reply> {
      const span = tracer.startSpan(
        `${method} ${path}`,
        { kind: SpanKind.SERVER, attributes },
        contextIn(request.headers),
      );
      return current.run({ span, mcpVersion: request.header('mcp-protocol-version') }, async () => {
        try {
          const reply = await route.handle(runtime, request, params);
          end(span, reply.status);
          return keepContext(reply);
        } catch (error) {
          const failure = toApiError(runtime, error);
          end(span, failure.status);
          throw failure;
        }
      });
    },
  };
}

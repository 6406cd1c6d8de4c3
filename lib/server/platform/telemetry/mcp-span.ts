import { SpanKind, type Tracer } from '@opentelemetry/api';
import { LIMITS } from '@/lib/contracts/limits';
import { contextIn, current, currentContext, fail } from './current-span';
import type { McpRequest } from './spans';

/** The trace in `_meta` is the parent, and the HTTP request's span is then a link: one request can carry several calls. */
export function inMcpSpan<Result>(
  tracer: Tracer,
  { method, name, meta = {} }: McpRequest,
  work: () => Promise<Result>,
): Promise<Result> {
  const request = current.getStore();
  const ambient = currentContext();
  const parent = contextIn(meta, ambient);
  const target = name?.slice(0, LIMITS.idLength);
  const attributes = {
    'mcp.method.name': method,
    'mcp.protocol.version': request?.mcpVersion,
    'network.protocol.name': 'http',
    'network.transport': 'tcp',
    ...(method === 'tools/call'
      ? { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': target }
      : { 'gen_ai.prompt.name': target }),
  };
  const links = request && parent !== ambient ? [{ context: request.span.spanContext() }] : [];
  const span = tracer.startSpan(
    target ? `${method} ${target}` : method,
    { kind: SpanKind.SERVER, attributes, links },
    parent,
  );
  return current.run({ span, isMcp: true }, async () => {
    try {
      const result = await work();
      if ((result as { isError?: unknown }).isError === true) fail(span, 'tool_error');
      return result;
    } catch (error) {
      const code = String((error as { code?: unknown }).code ?? '_OTHER');
      fail(span.setAttribute('rpc.response.status_code', code), code);
      throw error;
    } finally {
      span.end();
    }
  });
}

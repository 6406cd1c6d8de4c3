import { randomUUID } from 'node:crypto';
import {
  createMcpHandler,
  isLegacyRequest,
  type McpServer,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';

/** The official SDK's handlers: sessions for the 2025 revisions and, unless `legacyOnly`, 2026-07-28 beside them. */
export function sdkHandler(create: () => McpServer, legacyOnly = false) {
  const modern = createMcpHandler(create, { legacy: 'reject' });
  const sessions = new Map<string, { transport: WebStandardStreamableHTTPServerTransport; product: McpServer }>();
  return {
    sessions,
    modern,
    async fetch(request: Request) {
      if (!legacyOnly && !(await isLegacyRequest(request))) return modern.fetch(request);
      const id = request.headers.get('mcp-session-id');
      if (id) return sessions.get(id)?.transport.handleRequest(request) ?? new Response(null, { status: 404 });
      const product = create();
      const transport: WebStandardStreamableHTTPServerTransport = new WebStandardStreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (opened) => void sessions.set(opened, { transport, product }),
        onsessionclosed: (closed) => void sessions.delete(closed),
      });
      await product.connect(transport);
      return transport.handleRequest(request);
    },
  };
}

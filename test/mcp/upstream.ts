import { McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { serveOnLoopback, type WebHandler } from './loopback';
import { sdkHandler } from './sdk-handler';

export const tool = (name: string, fields: object = {}) => ({
  name,
  description: `The tool ${name}.`,
  inputSchema: { type: 'object' },
  ...fields,
});

export const text = (said: string) => ({ content: [{ type: 'text', text: said }] });

/** An MCP server whose tools a test can change, and which remembers what reached it. By default it echoes. */
export async function startUpstream(tools: any[], { legacyOnly = false, pageSize = Infinity } = {}) {
  const state = {
    tools,
    calls: [] as { name: string; arguments?: unknown; _meta?: unknown }[],
    headers: [] as Headers[],
    onCall: (params: any, _ctx: ServerContext): unknown => text(JSON.stringify(params.arguments ?? {})),
    /** May answer a request in the server's place. */
    intercept: undefined as
      ((...args: Parameters<WebHandler>) => Promise<Response | undefined> | Response | undefined) | undefined,
  };
  const handler = sdkHandler(() => {
    const product = new McpServer({ name: 'fixture', version: '1.2.3' });
    product.server.registerCapabilities({ tools: { listChanged: true } });
    product.server.setRequestHandler('tools/list', ({ params }) => {
      const start = Number(params?.cursor ?? 0);
      const end = start + pageSize;
      return { tools: state.tools.slice(start, end), nextCursor: end < state.tools.length ? String(end) : undefined };
    });
    product.server.setRequestHandler('tools/call', ({ params }, ctx) => {
      state.calls.push(params);
      return state.onCall(params, ctx) as any;
    });
    return product;
  }, legacyOnly);
  const http = await serveOnLoopback(async (request) => {
    state.headers.push(request.headers);
    return (await state.intercept?.(request)) ?? handler.fetch(request);
  });
  return Object.assign(state, http, {
    url: `${http.origin}/mcp`,
    sessions: handler.sessions,
    announceChange() {
      handler.modern.notify.toolsChanged();
      for (const { product } of handler.sessions.values()) product.sendToolListChanged();
    },
  });
}

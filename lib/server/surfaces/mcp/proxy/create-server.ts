import {
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type Result,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/server/validators/ajv';
import { UpstreamError } from '@/lib/server/platform/outbound/upstream-error';
import { tracing } from '@/lib/server/platform/telemetry/spans';
import { SLUICE_INFO } from '../identity';
import { complete, getPrompt, listContent, listPrompts, readResource, setSubscription } from './content';
import { patiently } from './gather';
import type { Proxy } from './proxy';
import { Refusal } from './refusal';
import { withClaimedContext } from './request-meta';
import { callTool, listTools } from './tools';

export interface Serves {
  resources: boolean;
  prompts: boolean;
}

type Answer = <T>(ctx: ServerContext, work: (proxy: Proxy) => Promise<Result>, name?: string) => Promise<T>;

// Instances are many; they can share this.
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** Lets nothing of an internal failure reach the client. */
function toProtocolError(proxy: Proxy, error: unknown): ProtocolError {
  if (error instanceof ProtocolError) return error;
  if (error instanceof Refusal) return error.toProtocolError();
  const message = error instanceof UpstreamError ? `The MCP server failed. ${error.message}` : proxy.explain(error);
  return new ProtocolError(ProtocolErrorCode.InternalError, message);
}

function serveResources(server: Server, answer: Answer): void {
  server.setRequestHandler('resources/list', (_, ctx) =>
    answer(ctx, async (proxy) => ({ resources: await listContent(proxy, 'resources/list') })),
  );
  server.setRequestHandler('resources/templates/list', (_, ctx) =>
    answer(ctx, async (proxy) => ({ resourceTemplates: await listContent(proxy, 'resources/templates/list') })),
  );
  server.setRequestHandler('resources/read', ({ params }, ctx) =>
    answer(ctx, (proxy) => readResource(proxy, ctx, params.uri)),
  );
  server.setRequestHandler('resources/subscribe', ({ params }, ctx) =>
    answer(ctx, (proxy) => setSubscription(proxy, params.uri, true)),
  );
  server.setRequestHandler('resources/unsubscribe', ({ params }, ctx) =>
    answer(ctx, (proxy) => setSubscription(proxy, params.uri, false)),
  );
}

function servePrompts(server: Server, answer: Answer): void {
  server.setRequestHandler('prompts/list', (_, ctx) =>
    answer(ctx, async (proxy) => ({ prompts: await listPrompts(proxy) })),
  );
  server.setRequestHandler('prompts/get', ({ params }, ctx) =>
    answer(ctx, (proxy) => getPrompt(proxy, ctx, params), params.name),
  );
}

/** The MCP server that a client sees. A server's `instructions` are left out: they reach the model, and nobody reviewed them. */
export function createProxyServer({ resources, prompts }: Serves, proxyFor: (ctx: ServerContext) => Proxy): McpServer {
  const product = new McpServer(SLUICE_INFO, { jsonSchemaValidator });
  const { server } = product;
  const respond: Answer = async <T>(ctx: ServerContext, work: (proxy: Proxy) => Promise<Result>) => {
    const proxy = withClaimedContext(proxyFor(ctx), ctx);
    try {
      return (await work(proxy)) as T;
    } catch (error) {
      throw toProtocolError(proxy, error);
    }
  };
  const answer: Answer = (ctx, work, name) =>
    tracing.spans?.mcp({ method: ctx.mcpReq.method, name, meta: ctx.mcpReq._meta }, () => respond(ctx, work)) ??
    respond(ctx, work);
  server.registerCapabilities({
    tools: { listChanged: true },
    logging: {},
    ...(resources && { resources: { subscribe: true, listChanged: true } }),
    ...(prompts && { prompts: { listChanged: true } }),
    ...((resources || prompts) && { completions: {} }),
  });
  server.setRequestHandler('tools/list', (_, ctx) => answer(ctx, async (proxy) => ({ tools: await listTools(proxy) })));
  server.setRequestHandler('tools/call', ({ params }, ctx) =>
    answer(ctx, (proxy) => callTool(proxy, server, params, ctx), params.name),
  );
  server.setRequestHandler('logging/setLevel', ({ params }, ctx) =>
    answer(ctx, async (proxy) => {
      proxy.session.logLevel = params.level;
      await Promise.all(proxy.sources().map(({ link }) => patiently(proxy, link.setLogLevel(params.level))));
      return {};
    }),
  );
  if (resources) serveResources(server, answer);
  if (prompts) servePrompts(server, answer);
  if (resources || prompts)
    server.setRequestHandler('completion/complete', ({ params }, ctx) =>
      answer(ctx, (proxy) => complete(proxy, params)),
    );
  return product;
}

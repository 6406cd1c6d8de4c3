import { randomUUID } from 'node:crypto';
import {
  createMcpHandler,
  type JSONRPCMessage,
  type McpHttpHandler,
  type McpServer,
  specTypeSchemas,
} from '@modelcontextprotocol/server';
import type { Reply } from '@/lib/server/platform/http/message';
import { fromWebResponse, toWebRequest } from '@/lib/server/platform/http/web-adapter';
import { setSubscription } from '../proxy/content';
import { createProxyServer } from '../proxy/create-server';
import { announceChange } from '../proxy/listener';
import { featuresIn } from '../proxy/request-meta';
import type { Listener } from '../upstream/caller';
import type { Link } from '../upstream/link';
import type { LinkOwner } from './links';
import type { Visit } from './visit';
import { watch } from './watch';

/** A client that calls a tool by its id, and not by its listed name, has no definition to make such headers from. */
function cannotMirror({ serverName, request }: Visit, name: string): boolean {
  const hasMirrored = Object.keys(request.headers).some((header) => header.startsWith('mcp-param-'));
  return serverName === undefined && name.includes('.') && !hasMirrored;
}

function serverFor(visit: Visit): McpServer {
  const product = createProxyServer(visit.serves, (ctx) =>
    visit.proxy(visit.sharedOwner(featuresIn(ctx.mcpReq.envelope))),
  );
  // The SDK compares a call's Mcp-Param headers with its arguments through this.
  product.toolInputSchemaJson = (name) => (cannotMirror(visit, name) ? undefined : visit.pinnedTool(name)?.inputSchema);
  return product;
}

function listenerOf({ notify }: McpHttpHandler): Listener {
  return {
    notify({ method, params }): void {
      if (method === 'notifications/tools/list_changed') notify.toolsChanged();
      if (method === 'notifications/prompts/list_changed') notify.promptsChanged();
      if (method === 'notifications/resources/list_changed') notify.resourcesChanged();
      if (method === 'notifications/resources/updated') notify.resourceUpdated(String(params?.uri));
    },
  };
}

/** A `subscriptions/listen` stream has links of its own, so that its subscriptions end with it. */
function feed(first: Visit, handler: McpHttpHandler, filter: unknown): void {
  const wanted = specTypeSchemas.SubscriptionFilter['~standard'].validate(filter);
  const uris = wanted.issues ? [] : (wanted.value.resourceSubscriptions ?? []);
  const listener = listenerOf(handler);
  const links = new Set<Link>();
  const owner: LinkOwner = { id: randomUUID(), features: 0, isExclusive: true, adopt: (link) => void links.add(link) };
  const ignore = (): void => undefined;
  watch(first, {
    look(visit, hasChanged) {
      const proxy = visit.proxy(owner);
      const opened = proxy.sources().filter(({ link }) => !link.listeners.has(listener));
      for (const { link } of opened) {
        link.listeners.add(listener);
        link.read(async () => undefined).catch(ignore);
      }
      if (opened.length > 0)
        void uris.reduce(
          (last, uri) => last.then(() => setSubscription(proxy, uri, true).then(ignore, ignore)),
          Promise.resolve(),
        );
      if (hasChanged) announceChange(listener);
    },
    end() {
      void handler.close();
      for (const link of links) void link.dispose();
    },
  });
}

/** 2026-07-28, in which every request stands alone. The SDK also answers here whatever is malformed. */
export async function serveModern(visit: Visit, body: unknown): Promise<Reply> {
  const handler = createMcpHandler(() => serverFor(visit), { legacy: 'reject' });
  const response = await handler.fetch(toWebRequest(visit.request, visit.agent.runtime.env.publicUrl), {
    parsedBody: body,
  });
  const reply = fromWebResponse(response);
  if (!response.headers.get('content-type')?.startsWith('text/event-stream'))
    return { ...reply, body: await response.text() };
  const { method, params } = body as Extract<JSONRPCMessage, { method: string }>;
  if (method === 'subscriptions/listen') feed(visit, handler, params?.notifications);
  return reply;
}

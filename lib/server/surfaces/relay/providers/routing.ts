import { LRUCache } from 'lru-cache';
import type { ProviderProtocol } from '@/lib/contracts/providers';
import { compileGlob } from '@/lib/engine/values/glob';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import type { Runtime } from '@/lib/server/decision/runtime';
import { findPrice, type Price } from './prices';
import { openHeaders, openKey } from './secrets';
import { type StoredProvider, toStored } from './stored';

/** A provider, ready to be called. */
export interface Upstream extends StoredProvider {
  origin: string;
  basePath: string;
  /** The base URL's own query, such as Azure's `api-version`. */
  query: string;
  apiKey: string | undefined;
  extraHeaders: Record<string, string>;
  /** The length of the most specific glob that matches, or -1. */
  fit(model: string): number;
}

export interface ModelRoute {
  model: string;
  upstream: Upstream;
  price: Price | undefined;
}

export function toUpstream(runtime: Runtime, provider: StoredProvider): Upstream {
  const url = new URL(provider.base_url);
  const globs = provider.models.map((glob) => ({
    matches: compileGlob(glob),
    weight: glob.replaceAll('*', '').length,
  }));
  return {
    ...provider,
    origin: url.origin,
    basePath: url.pathname.replace(/\/+$/, ''),
    query: url.search.slice(1),
    apiKey: openKey(runtime, provider),
    extraHeaders: openHeaders(runtime, provider),
    fit: (model) => Math.max(-1, ...globs.filter(({ matches }) => matches(model)).map(({ weight }) => weight)),
  };
}

export class Router {
  // Callers choose model names, so the cache is bounded.
  private readonly routes = new LRUCache<string, ModelRoute>({ max: 500 });

  constructor(readonly upstreams: Upstream[]) {}

  /** The most specific glob wins, and then the older provider. */
  upstreamFor(model: string, protocol?: ProviderProtocol): Upstream | undefined {
    return this.upstreams
      .filter((each) => each.protocol === (protocol ?? each.protocol) && each.fit(model) >= 0)
      .sort((a, b) => b.fit(model) - a.fit(model))[0];
  }

  route(model: string, protocol?: ProviderProtocol): ModelRoute | undefined {
    const key = `${protocol} ${model}`;
    const known = this.routes.get(key);
    if (known) return known;
    const upstream = this.upstreamFor(model, protocol);
    if (!upstream) return undefined;
    const route = { model, upstream, price: findPrice(upstream, model) };
    this.routes.set(key, route);
    return route;
  }
}

export async function loadRouter(runtime: Runtime, workspaceId: string): Promise<Router> {
  const rows = await runtime.db.provider.findMany({ where: { workspace_id: workspaceId }, orderBy: { id: 'asc' } });
  return new Router(rows.map((row) => toUpstream(runtime, toStored(row))));
}

export function routerOf({ runtime, workspaceId, ledger }: Agent): Promise<Router> {
  return ledger.cached('providers', () => loadRouter(runtime, workspaceId));
}

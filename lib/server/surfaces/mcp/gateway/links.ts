import { LRUCache } from 'lru-cache';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import type { Runtime } from '@/lib/server/decision/runtime';
import { openLink } from '../servers/open-link';
import { allowedFeatures, type Features } from '../upstream/features';
import type { Link } from '../upstream/link';
import type { CatalogServer } from './catalog';

const MAX_LINKS = 2000;
const IDLE_MS = 30 * 60_000;
const SWEEP_MS = 60_000;

/** Whose connections these are. Servers may keep state per connection, so no two keys ever share one. */
export interface LinkOwner {
  id: string;
  features: Features;
  /** It is a single client, and not all the callers of a key. */
  isExclusive: boolean;
  /** Told of every link that it uses. */
  adopt?(link: Link): void;
}

const pools = new WeakMap<Runtime, LRUCache<string, Link>>();

function poolOf(runtime: Runtime): LRUCache<string, Link> {
  const existing = pools.get(runtime);
  if (existing) return existing;
  const pool = new LRUCache<string, Link>({
    max: MAX_LINKS,
    ttl: IDLE_MS,
    updateAgeOnGet: true,
    dispose: (link) => void link.dispose(),
  });
  setInterval(() => pool.purgeStale(), SWEEP_MS).unref();
  runtime.stopping.addEventListener('abort', () => pool.clear());
  pools.set(runtime, pool);
  return pool;
}

/** Only a key's own tenant and person pick credentials: those that a request claims prove nothing. */
export function linkFor({ runtime, key }: Agent, owner: LinkOwner, server: CatalogServer): Link {
  const pool = poolOf(runtime);
  const features = owner.features & allowedFeatures(server);
  const id = `${key.id} ${server.id} ${server.access_version} ${features} ${JSON.stringify([key.tenant_id, key.user_id, key.member_id, owner.id])}`;
  let link = pool.get(id);
  if (!link || link.isDisposed)
    pool.set(id, (link = openLink(runtime, server, { features, isExclusive: owner.isExclusive }, key)));
  owner.adopt?.(link);
  return link;
}

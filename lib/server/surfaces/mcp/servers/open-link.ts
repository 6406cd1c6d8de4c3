import { LRUCache } from 'lru-cache';
import type { Key } from '@/lib/engine/model/config-types';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { McpServer } from '@/lib/server/platform/db/generated/client';
import { outboundDispatcher } from '@/lib/server/platform/outbound/dispatcher';
import { outboundFetch } from '@/lib/server/platform/outbound/fetch';
import { openAccess } from '@/lib/server/policy/mcp-review/access';
import { PersonalAccess } from '../grants/personal-access';
import type { ConnectionOptions } from '../upstream/connection';
import { createCredentials, type Credentials } from '../upstream/credentials';
import { createHttpEndpoint } from '../upstream/http-endpoint';
import { UpstreamHttpTransport } from '../upstream/http-transport';
import { Link } from '../upstream/link';

// Shared by every link with the same credentials, so that an OAuth token is fetched once.
const shared = new LRUCache<string, Credentials>({ max: 2000 });

/** A link to an HTTP server: with the tenant's own credentials if it has some, and as the person if the server wants one. */
export function openLink(
  runtime: Runtime,
  server: McpServer,
  options: Pick<ConnectionOptions, 'features' | 'isExclusive'>,
  { tenant_id, user_id, member_id }: Pick<Key, 'tenant_id' | 'user_id' | 'member_id'>,
): Link {
  const { url = '', auth: usual, tenants } = openAccess(runtime.keyring, server);
  const auth = tenants.find(([id]) => id === tenant_id)?.[1] ?? usual;
  const transportWith = (credentials: Credentials): UpstreamHttpTransport =>
    new UpstreamHttpTransport(createHttpEndpoint(url, credentials, outboundDispatcher(runtime)));
  if (auth.type === 'oauth_per_user') {
    const access = new PersonalAccess(runtime, server, { url, auth }, { user_id, member_id });
    return new Link({
      ...options,
      openTransport: () => transportWith(access.credentials()),
      missingGrant: () => access.missingGrant(),
    });
  }
  const key = `${server.workspace_id} ${server.id} ${server.access_version} ${tenant_id ?? ''}`;
  const credentials = shared.get(key) ?? createCredentials(auth, url, outboundFetch(runtime));
  shared.set(key, credentials);
  return new Link({ ...options, openTransport: () => transportWith(credentials) });
}

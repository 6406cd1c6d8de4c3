import {
  type FetchLike,
  type OAuthClientInformationMixed,
  registerClient,
  selectClientAuthMethod,
} from '@modelcontextprotocol/client';
import { GRANT_CALLBACK_PAGE } from '@/lib/contracts/mcp-grants';
import type { PerUserAuth } from '@/lib/contracts/mcp-servers';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { McpServer } from '@/lib/server/platform/db/generated/client';
import { type Discovered, discover } from './discover';
import type { Terms } from './grant';
import { issuerFetch } from './issuer-requests';

/** What a server's `oauth_client` holds. Saving its `auth` again clears it. */
interface Known {
  issuer: string;
  redirect: string;
  scope?: string;
  registered?: OAuthClientInformationMixed;
}

export const redirectUriOf = ({ env }: Runtime): string => env.publicUrl + GRANT_CALLBACK_PAGE;

function register(
  { metadata, scope }: Discovered,
  redirect: string,
  fetchFn: FetchLike,
): Promise<OAuthClientInformationMixed> {
  if (!metadata.registration_endpoint)
    throw new Error(
      `Its issuer does not register clients. An Admin must make one there, for ${redirect}, and give its id.`,
    );
  const methods = metadata.token_endpoint_auth_methods_supported ?? [];
  const clientMetadata = {
    client_name: 'Sluice',
    redirect_uris: [redirect],
    grant_types: ['authorization_code', 'refresh_token'].filter(
      (type) => metadata.grant_types_supported?.includes(type) ?? true,
    ),
    response_types: ['code'],
    token_endpoint_auth_method: selectClientAuthMethod({ client_id: '', client_secret: '' }, methods),
  };
  return registerClient(metadata.issuer, { metadata, clientMetadata, scope, fetchFn });
}

const hasLapsed = ({ client_secret_expires_at: seconds }: OAuthClientInformationMixed): boolean =>
  Boolean(seconds && seconds * 1000 < Date.now());

/** Discovers a server's issuer, and registers Sluice there once unless a client was given. */
export async function settleTerms(runtime: Runtime, server: McpServer, url: string, auth: PerUserAuth): Promise<Terms> {
  const { db, keyring } = runtime;
  const { workspace_id, id, access_version, oauth_client } = server;
  const context = `mcp-client:${workspace_id}:${id}`;
  const fetch = issuerFetch(runtime);
  const discovered = await discover(url, auth, fetch);
  const now: Known = { issuer: discovered.metadata.issuer, redirect: redirectUriOf(runtime), scope: discovered.scope };
  const known = oauth_client ? (JSON.parse(keyring.decrypt(oauth_client, context)) as Known) : undefined;
  // Otherwise a server could have the client's secret sent to an issuer of its own.
  if (auth.client_id && known && known.issuer !== now.issuer)
    throw new Error(`It now names another issuer, ${now.issuer}. An Admin must save its authentication again.`);
  if (!auth.client_id) {
    const isSame = known?.issuer === now.issuer && known.redirect === now.redirect && known.scope === now.scope;
    const kept = isSame ? known.registered : undefined;
    now.registered = kept && !hasLapsed(kept) ? kept : await register(discovered, now.redirect, fetch);
  }
  await db.mcpServer.updateMany({
    where: { workspace_id, id, access_version },
    data: { oauth_client: keyring.encrypt(JSON.stringify(now), context) },
  });
  return { ...discovered, origin: new URL(url).origin, registered: now.registered };
}

import { type AuthorizationServerMetadata, type FetchLike, selectClientAuthMethod } from '@modelcontextprotocol/client';
import type { PerUserAuth } from '@/lib/contracts/mcp-servers';
import type { Runtime } from '@/lib/server/decision/runtime';
import { clientOf, type Grant } from './grant';
import { issuerFetch } from './issuer-requests';

/** The SDK drops this field from an OpenID provider's metadata, so that is read again. */
async function endpointOf(metadata: AuthorizationServerMetadata, fetch: FetchLike): Promise<unknown> {
  if ('revocation_endpoint' in metadata) return metadata.revocation_endpoint;
  const response = await fetch(`${metadata.issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
  return ((await response.json()) as { revocation_endpoint?: unknown }).revocation_endpoint;
}

/** Tells the issuer, as RFC 7009 has it and the SDK cannot. Sluice's copy is gone already, so a failure changes nothing. */
export async function revoke(runtime: Runtime, grant: Grant, auth: PerUserAuth): Promise<void> {
  const { metadata } = grant.terms;
  const fetch = issuerFetch(runtime);
  const url = await endpointOf(metadata, fetch).catch(() => undefined);
  if (typeof url !== 'string') return;
  const client = clientOf(grant.terms, auth);
  const { client_id, client_secret = '' } = client;
  const method = selectClientAuthMethod(client, metadata.token_endpoint_auth_methods_supported ?? []);
  const isBasic = method === 'client_secret_basic';
  const body = new URLSearchParams({
    token: grant.refresh_token ?? grant.access_token,
    ...(!isBasic && { client_id }),
    ...(method === 'client_secret_post' && { client_secret }),
  });
  const headers = isBasic ? { authorization: `Basic ${btoa(`${client_id}:${client_secret}`)}` } : undefined;
  await fetch(url, { method: 'POST', headers, body }).catch(() => undefined);
}

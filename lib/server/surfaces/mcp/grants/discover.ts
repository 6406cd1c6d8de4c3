import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  type FetchLike,
  type OAuthProtectedResourceMetadata,
} from '@modelcontextprotocol/client';
import type { PerUserAuth } from '@/lib/contracts/mcp-servers';
import { resourceOf } from '../upstream/credentials';
import { POST_HEADERS } from '../upstream/http-transport';

export interface Discovered {
  metadata: AuthorizationServerMetadata;
  resource?: string;
  scope?: string;
}

/** A request without a token is answered with where to get one. */
async function challengeOf(url: string, fetch: FetchLike): Promise<ReturnType<typeof extractWWWAuthenticateParams>> {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' });
  return extractWWWAuthenticateParams(await fetch(url, { method: 'POST', headers: POST_HEADERS, body }));
}

/** A server that could name another's resource would be handed tokens that work there. */
function resourceFor(url: URL, stated: OAuthProtectedResourceMetadata | undefined): string {
  if (!stated) return url.href;
  if (checkResourceAllowed({ requestedResource: url, configuredResource: stated.resource })) return stated.resource;
  throw new Error(`Its metadata describes another resource, ${stated.resource}. Check the server's URL.`);
}

/** Without `offline_access` an OpenID provider gives no refresh token. */
function defaultScope(wanted: string[], { scopes_supported }: AuthorizationServerMetadata): string | undefined {
  const offline = wanted.length > 0 && scopes_supported?.includes('offline_access') ? ['offline_access'] : [];
  return [...new Set([...wanted, ...offline])].join(' ') || undefined;
}

/** Who issues a server's tokens, and what to ask for. */
export async function discover(serverUrl: string, auth: PerUserAuth, fetchFn: FetchLike): Promise<Discovered> {
  const url = resourceOf(serverUrl);
  const { resourceMetadataUrl, scope } = await challengeOf(serverUrl, fetchFn);
  const { authorizationServerMetadata: metadata, resourceMetadata } = auth.issuer
    ? {
        authorizationServerMetadata: await discoverAuthorizationServerMetadata(auth.issuer, { fetchFn }),
        // With the issuer given, the server need not describe itself.
        resourceMetadata: await discoverOAuthProtectedResourceMetadata(url, { resourceMetadataUrl }, fetchFn).catch(
          () => undefined,
        ),
      }
    : await discoverOAuthServerInfo(url, { resourceMetadataUrl, fetchFn });
  if (!metadata) throw new Error('No OAuth metadata was found for it. An Admin can name its issuer in auth.issuer.');
  if (!/^https?:\/\//i.test(metadata.authorization_endpoint)) throw new Error('Its sign-in page is not a web address.');
  return {
    metadata,
    resource: auth.send_resource ? resourceFor(url, resourceMetadata) : undefined,
    scope: auth.scope || defaultScope(scope?.split(' ') ?? resourceMetadata?.scopes_supported ?? [], metadata),
  };
}

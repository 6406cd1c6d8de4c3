import { generateKeyPairSync } from 'node:crypto';
import type { Provider } from 'oidc-provider';
import { CONSENT_PAGE, MCP_SCOPE, oauthEndpoints } from '@/lib/contracts/mcp-sign-in';
import type { Runtime } from '@/lib/server/decision/runtime';
import { adapterFor } from './adapters';
import { originOf, resourceAt, resourceUrl } from './resources';

export const RESUME_COOKIE = 'sluice.mcp-request';
/** Long enough to sign in to the console on the way. */
export const REQUEST_SECONDS = 15 * 60;
const TOKEN_SECONDS = 3600;
export const IDLE_SECONDS = 30 * 86_400;
const OFF = { enabled: false };

async function createProvider(runtime: Runtime): Promise<Provider> {
  const { Provider, errors } = await import('oidc-provider');
  const gateway = resourceUrl(runtime, { server: null });
  const provider = new Provider(originOf(runtime), {
    adapter: (kind) => adapterFor(runtime, kind, () => new errors.InvalidGrant('authorization code already consumed')),
    // The library insists on a key for ID tokens, of which none is ever issued.
    jwks: { keys: [generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' })] },
    clientDefaults: { id_token_signed_response_alg: 'ES256' },
    clientAuthMethods: ['none'],
    responseTypes: ['code'],
    pkce: { required: () => true },
    cookies: {
      keys: [runtime.keyring.key('mcp-sign-in')],
      names: { resume: RESUME_COOKIE, interaction: 'sluice.mcp-consent', session: 'sluice.mcp-session' },
      long: { path: oauthEndpoints.authorize.path, sameSite: 'lax' },
    },
    routes: {
      authorization: oauthEndpoints.authorize.path,
      token: oauthEndpoints.token.path,
      revocation: oauthEndpoints.revoke.path,
    },
    features: {
      devInteractions: OFF,
      pushedAuthorizationRequests: OFF,
      rpInitiatedLogout: OFF,
      userinfo: OFF,
      revocation: { enabled: true },
      resourceIndicators: {
        defaultResource: () => gateway,
        useGrantedResource: () => true,
        getResourceServerInfo(_, url) {
          if (!resourceAt(runtime, url))
            throw new errors.InvalidTarget(`resource must be ${gateway} or a server below it`);
          return { scope: MCP_SCOPE, accessTokenFormat: 'opaque' };
        },
      },
    },
    interactions: { url: (_, { uid }) => `${CONSENT_PAGE}?request=${uid}` },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    ttl: {
      AccessToken: TOKEN_SECONDS,
      RefreshToken: IDLE_SECONDS,
      Interaction: REQUEST_SECONDS,
      Session: REQUEST_SECONDS,
    },
    renderError(ctx, { error, error_description = error }) {
      ctx.type = 'text';
      ctx.body = error_description;
    },
  });
  provider.proxy = true;
  // Ours have been checked already, and the library's check refuses schemes without a dot, such as Cursor's.
  const { Schema } = provider.Client as unknown as { Schema: { prototype: { redirectUris(): void } } };
  Schema.prototype.redirectUris = () => undefined;
  provider.on('server_error', (_, err) => runtime.logger.error({ err }, 'MCP sign-in failed'));
  return provider;
}

const providers = new WeakMap<Runtime, Promise<Provider>>();

/** Loaded by the first sign-in, so that a start does not wait for it. */
export function providerOf(runtime: Runtime): Promise<Provider> {
  const provider = providers.get(runtime) ?? createProvider(runtime);
  providers.set(runtime, provider);
  return provider;
}

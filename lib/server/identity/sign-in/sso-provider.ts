import { decodeProtectedHeader } from 'jose';
import type { OAuthConfig, TokenEndpointHandler } from 'next-auth/providers/oauth';
import { z } from 'zod';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { OidcEnv } from '@/lib/server/platform/env';
import { proxyAgentFor } from '@/lib/server/platform/outbound/proxy-agent';
import { readPerson, type SsoPerson } from './sso-claims';

type Client = Parameters<NonNullable<TokenEndpointHandler['request']>>[0]['client'];
type TokenSet = Awaited<ReturnType<Client['callback']>>;
type Validate = (jwt: string, algorithm: string, ...rest: unknown[]) => Promise<unknown>;

/** openid-client expects one algorithm, fixed beforehand, but an issuer lists several and does not say which it will use. */
function acceptIssuersAlgorithms(client: Client): void {
  const listed = z.array(z.string()).catch([]).parse(client.issuer.metadata.id_token_signing_alg_values_supported);
  const validate = (client.validateJWT as Validate).bind(client);
  client.validateJWT = ((jwt, usual, ...rest) => {
    const { alg = 'none' } = decodeProtectedHeader(jwt);
    return validate(jwt, alg !== 'none' && listed.includes(alg) ? alg : usual, ...rest);
  }) satisfies Validate;
}

export function ssoProvider({ env, logger }: Runtime, oidc: OidcEnv): OAuthConfig<SsoPerson> {
  const { issuer, clientId, clientSecret, name, scopes, groupsClaim } = oidc;

  /** Userinfo is optional, and some providers refuse it their own access token. The ID token may be enough. */
  async function personOf(client: Client, tokens: TokenSet): Promise<SsoPerson> {
    const idToken = tokens.claims();
    if (!client.issuer.metadata.userinfo_endpoint) return readPerson(idToken, {}, oidc);
    const userinfo = await client.userinfo(tokens).catch((error: Error) => {
      if (!idToken.email || (groupsClaim !== undefined && !idToken[groupsClaim])) throw error;
      logger.warn({ cause: error.message }, 'signed in without userinfo');
      return {};
    });
    return readPerson(idToken, userinfo, oidc);
  }

  return {
    id: 'sso',
    name,
    type: 'oauth',
    wellKnown: `${issuer}/.well-known/openid-configuration`,
    httpOptions: { agent: proxyAgentFor(env.proxies, issuer) },
    clientId,
    clientSecret,
    authorization: { params: { scope: scopes } },
    idToken: true,
    checks: ['pkce', 'state', 'nonce'],
    token: {
      async request({ client, provider, params, checks }) {
        acceptIssuersAlgorithms(client);
        return { tokens: await client.callback(provider.callbackUrl, params, checks) };
      },
    },
    userinfo: { request: ({ client, tokens }) => personOf(client, tokens as TokenSet) },
    profile: ({ sub }) => ({ id: `${issuer} ${sub}` }),
  };
}

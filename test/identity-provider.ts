import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';
import { cookieClient } from './people';

/**
 * A certified OpenID provider on loopback. Any email logs in, as verified unless it contains `unverified` or `unmarked`.
 * Claims are in userinfo alone, or for an email that contains `id-token` in the ID token alone.
 */
export async function startIdentityProvider(sluiceUrl: string, algorithm: 'RS256' | 'ES256' = 'RS256') {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = { client_id: 'sluice', client_secret: 'a secret for this test' };
  const groups = new Map<string, string[]>();
  const curveKey = () => generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' });
  const provider = new Provider(issuer, {
    ...(algorithm === 'ES256' && { jwks: { keys: [curveKey()] } }),
    conformIdTokenClaims: false,
    clients: [
      { ...client, id_token_signed_response_alg: algorithm, redirect_uris: [`${sluiceUrl}/api/auth/callback/sso`] },
    ],
    claims: { email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    cookies: { keys: ['a cookie key for this test'] },
    findAccount: (_context: unknown, email: string) => ({
      accountId: email,
      claims: (use: string) =>
        (use === 'id_token') !== email.includes('id-token')
          ? { sub: email }
          : {
              sub: email,
              email,
              email_verified: email.includes('unmarked') ? undefined : !email.includes('unverified'),
              name: 'From the provider',
              groups: groups.get(email),
            },
    }),
  });
  server.on('request', provider.callback());

  return {
    env: {
      SLUICE_OIDC_ISSUER: issuer,
      SLUICE_OIDC_CLIENT_ID: client.client_id,
      SLUICE_OIDC_CLIENT_SECRET: client.client_secret,
    },
    /** By email, for the `groups` scope. */
    groups,
    close: () => void server.close().closeAllConnections(),

    /** Goes through the provider's log-in and consent forms, and gives the address it sends the browser back to. */
    async logIn(authorizationUrl: string, login: string) {
      return (await passProviderForms(issuer, authorizationUrl, login)).slice(sluiceUrl.length);
    },
  };
}

/** Logs in and consents at an `oidc-provider`, and gives the whole address that it sends the browser back to. */
export async function passProviderForms(issuer: string, authorizationUrl: string, login: string) {
  const browser = cookieClient('');
  const forms = [new URLSearchParams({ prompt: 'login', login }), new URLSearchParams({ prompt: 'consent' })];
  let address = authorizationUrl;
  while (address.startsWith(`${issuer}/`)) {
    const { headers, body } = address.includes('/interaction/')
      ? await browser.send('POST', address, String(forms.shift()), {
          'content-type': 'application/x-www-form-urlencoded',
        })
      : await browser.send('GET', address);
    if (!headers.has('location')) throw new Error(`The provider stopped at ${address}: ${body}`);
    address = new URL(headers.get('location')!, issuer).href;
  }
  return address;
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';
import { cookieClient } from './people';

/** A certified OpenID provider on loopback. Any email logs in, as verified unless it contains `unverified` or `unmarked`. */
export async function startIdentityProvider(sluiceUrl: string) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = { client_id: 'sluice', client_secret: 'a secret for this test' };
  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [`${sluiceUrl}/api/auth/callback/sso`] }],
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    cookies: { keys: ['a cookie key for this test'] },
    findAccount: (_context: unknown, email: string) => ({
      accountId: email,
      claims: () => ({
        sub: email,
        email,
        email_verified: email.includes('unmarked') ? undefined : !email.includes('unverified'),
        name: 'From the provider',
      }),
    }),
  });
  server.on('request', provider.callback());

  return {
    env: {
      SLUICE_OIDC_ISSUER: issuer,
      SLUICE_OIDC_CLIENT_ID: client.client_id,
      SLUICE_OIDC_CLIENT_SECRET: client.client_secret,
    },
    close: () => void server.close().closeAllConnections(),

    /** Goes through the provider's log-in and consent forms, and gives the address it sends the browser back to. */
    async logIn(authorizationUrl: string, login: string) {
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
      return address.slice(sluiceUrl.length);
    },
  };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';
import { GRANT_CALLBACK_PAGE } from '@/lib/contracts/mcp-grants';
import { passProviderForms } from '../identity-provider';
import type { cookieClient } from '../people';
import { startUpstream, text, tool } from './upstream';

const SERVERS = '/api/workspace/firewall/mcp_servers';
const SCOPE = 'tickets';

type Browser = Pick<ReturnType<typeof cookieClient>, 'send'>;

interface Options {
  tools?: object[];
  legacyOnly?: boolean;
  /** With false, only `client` is known. */
  registers?: boolean;
  /** As Entra ID does. */
  refusesResource?: boolean;
}

function expectOk({ status, body }: { status: number; body: any }) {
  if (status >= 300) throw new Error(`${status}: ${JSON.stringify(body)}`);
  return body;
}

/**
 * An SDK server behind a certified issuer that rotates refresh tokens, and ends a grant whose old one comes back.
 * Every tool answers with the account that called it. Call `close` when done.
 */
export async function startPerUserServer(sluiceUrl: string, options: Options = {}) {
  const { tools = [tool('whoami')], legacyOnly, registers = true, refusesResource = false } = options;
  const upstream = await startUpstream(tools, { legacyOnly });
  const http = createServer().listen(0, '127.0.0.1');
  await once(http, 'listening');
  const issuer = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  const client = { client_id: 'given', client_secret: 'the-secret-of-the-given-client' };
  const state = { isIssuerDown: false, refreshes: 0, registrations: 0, tokens: [] as string[] };
  const provider = new Provider(issuer, {
    clients: [
      {
        ...client,
        redirect_uris: [sluiceUrl + GRANT_CALLBACK_PAGE],
        grant_types: ['authorization_code', 'refresh_token'],
      },
    ],
    scopes: ['openid', 'offline_access', SCOPE],
    rotateRefreshToken: true,
    cookies: { keys: ['a cookie key for this test'] },
    ttl: { Interaction: 600, Session: 600, Grant: 600, RefreshToken: 600, AccessToken: 600 },
    findAccount: (_context: unknown, sub: string) => ({ accountId: sub, claims: () => ({ sub }) }),
    features: {
      registration: { enabled: registers },
      revocation: { enabled: true },
      resourceIndicators: {
        defaultResource: () => (refusesResource ? upstream.url : undefined),
        useGrantedResource: () => refusesResource,
        getResourceServerInfo({ oidc }: any, audience: string) {
          if (refusesResource && (oidc.body?.resource || new URL(oidc.ctx.href).searchParams.has('resource')))
            throw new Error('This issuer takes no resource parameter.');
          return { scope: SCOPE, audience };
        },
      },
    },
  });
  provider.on('registration_create.success', () => state.registrations++);
  provider.on('grant.success', ({ oidc, body }: any) => {
    state.tokens.push(body.access_token, body.refresh_token);
    if (oidc.params.grant_type === 'refresh_token') state.refreshes++;
  });
  const serveIssuer = provider.callback();
  http.on('request', (req, res) => (state.isIssuerDown ? res.writeHead(503).end() : serveIssuer(req, res)));

  async function accountOf(headers: Headers | undefined): Promise<string | undefined> {
    const token = await provider.AccessToken.find(headers?.get('authorization')?.replace('Bearer ', '') ?? '');
    return token?.aud === upstream.url ? token.accountId : undefined;
  }

  upstream.onCall = async (_params, ctx) => text(String(await accountOf(ctx.http?.req?.headers)));
  upstream.intercept = async ({ url, headers }) => {
    if (url === `${upstream.origin}/about`)
      return Response.json({ resource: upstream.url, authorization_servers: [issuer], scopes_supported: [SCOPE] });
    if (await accountOf(headers)) return undefined;
    const challenge = `Bearer resource_metadata="${upstream.origin}/about"`;
    return new Response(null, { status: 401, headers: { 'www-authenticate': challenge } });
  };

  /** Signs in at the issuer, and gives what it sends the browser back with. */
  async function authorize(browser: Browser, server: string, account: string) {
    const { authorization_url } = expectOk(await browser.send('POST', `${SERVERS}/${server}/grant`));
    return Object.fromEntries(new URL(await passProviderForms(issuer, authorization_url, account)).searchParams);
  }

  return Object.assign(state, {
    ...{ upstream, url: upstream.url, client, authorize, accountOf },

    /** Connects a person who is signed in to Sluice, to their `account` here. */
    async connect(browser: Browser, server: string, account: string) {
      expectOk(await browser.send('POST', '/api/account/mcp_grants', await authorize(browser, server, account)));
    },

    /** Forgets every token of a kind that was issued so far. */
    async forget(kind: 'AccessToken' | 'RefreshToken') {
      for (const token of state.tokens) await (await provider[kind].find(token))?.destroy();
    },

    close() {
      upstream.close();
      http.close().closeAllConnections();
    },
  });
}

export type PerUserServer = Awaited<ReturnType<typeof startPerUserServer>>;

/** Adds the server, and syncs and approves its tools under an Admin's own grant. */
export async function addPerUserServer(admin: Browser, name: string, server: PerUserServer, auth: object = {}) {
  const body = { name, url: server.url, owner_team: 'Platform', auth: { type: 'oauth_per_user', ...auth } };
  expectOk(await admin.send('POST', SERVERS, body));
  await server.connect(admin, name, 'admin');
  expectOk(await admin.send('POST', `${SERVERS}/${name}/sync`));
  expectOk(await admin.send('POST', `${SERVERS}/${name}/approve`, { tools: 'all' }));
}

// @both-databases: the authorization server's storage, and a race for one code.
import { createHash, randomUUID } from 'node:crypto';
import { UnauthorizedError } from '@modelcontextprotocol/client';
import { Client as FirstClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as FirstTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { httpClient, newWorkspace, sharedServer } from '@/test/harness';
import { addServer, ERAS, said, startUpstream, tool } from '@/test/mcp';
import { desktopClient, REDIRECT_URI } from '@/test/mcp/desktop-client';
import { beginConsent, consent, signInClient } from '@/test/mcp/sign-in';

const GATEWAY = '/api/v1/firewall/mcp';
const anyone = () => httpClient(sharedServer().url);
const register = (fields = {}) => anyone().post('/api/oauth/register', { redirect_uris: [REDIRECT_URI], ...fields });
const postForm = (step, fields) =>
  anyone().post(`/api/oauth/${step}`, new URLSearchParams(fields).toString(), {
    'content-type': 'application/x-www-form-urlencoded',
  });
const ping = (token, path = GATEWAY) =>
  httpClient(sharedServer().url, token).post(
    path,
    { jsonrpc: '2.0', id: 1, method: 'ping' },
    { accept: 'application/json, text/event-stream' },
  );

async function company() {
  const [ws, upstream] = await Promise.all([newWorkspace(), startUpstream([tool('get_note'), tool('get_user')])]);
  const [person] = await Promise.all([ws.newMember('employee'), addServer(ws, 'crm', upstream.url)]);
  return { ws, person };
}

/** A client's side of the protocol, step by step. */
async function byHand(query = {}, metadata = {}) {
  const { client_id } = (await register(metadata)).body;
  const code_verifier = randomUUID().repeat(2);
  const code_challenge = createHash('sha256').update(code_verifier).digest('base64url');
  const params = { client_id, redirect_uri: REDIRECT_URI, response_type: 'code', state: 'mine', ...query };
  const search = new URLSearchParams({ code_challenge, code_challenge_method: 'S256', ...params });
  const exchange = (code, more = {}) =>
    postForm('token', { ...params, grant_type: 'authorization_code', code, code_verifier, ...more });
  return {
    client_id,
    url: new URL(`${sharedServer().url}/api/oauth/authorize?${search}`),
    exchange,
    refresh: (refresh_token, more = {}) =>
      postForm('token', { client_id, grant_type: 'refresh_token', refresh_token, ...more }),
    async signIn(browser, options?) {
      return (await exchange((await consent(browser, this.url, options)).get('code'))).body;
    },
  };
}

test.each(ERAS)('given only the URL, the %s client calls as its person, and refreshes by itself', async (era) => {
  const { ws, person } = await company();
  const client = await signInClient(ws, person.browser, { era });
  expect(said(await client.call('crm_get_note', { id: 7 }))).toBe('{"id":7}');
  const [event] = (await ws.ok.get('/firewall/events?tool_name=crm.get_note')).items;
  expect(event).toMatchObject({ user_id: person.email, key_name: `${person.email} on Desktop (MCP)` });

  const { kept } = client.desktop;
  const first = kept.tokens.refresh_token;
  kept.tokens.access_token = 'lapsed';
  expect(await client.names()).toEqual(['crm_get_note', 'crm_get_user']);
  expect(kept.tokens.refresh_token).not.toBe(first);

  await ws.ok.delete(`/members/${person.id}`);
  await expect(client.call('crm_get_note')).rejects.toThrow(UnauthorizedError);
});

test('the first SDK signs in to one server, and its token opens nothing else', async () => {
  const { ws, person } = await company();
  const desktop = desktopClient();
  const open = () => new FirstTransport(new URL(`${ws.url}${GATEWAY}/crm`), { authProvider: desktop });
  const [client, first] = [new FirstClient({ name: 'test', version: '1' }), open()];
  onTestFinished(() => client.close());
  await expect(new FirstClient({ name: 'test', version: '1' }).connect(first)).rejects.toThrow('Unauthorized');
  await first.finishAuth((await consent(person.browser, desktop.kept.authorizationUrl)).get('code'));
  await client.connect(open());
  expect(said(await client.callTool({ name: 'get_note', arguments: { id: 1 } }))).toBe('{"id":1}');

  const { access_token, refresh_token } = desktop.kept.tokens;
  const others = [GATEWAY, `${GATEWAY}/other`, '/api/v1/firewall/evaluate', '/v1/messages', '/api/workspace/tokens'];
  for (const path of others) expect([path, (await ping(access_token, path)).status]).toEqual([path, 401]);
  expect((await ping(refresh_token, `${GATEWAY}/crm`)).headers.get('www-authenticate')).toBe(
    `Bearer error="invalid_token", resource_metadata="${ws.url}/.well-known/oauth-protected-resource${GATEWAY}/crm", scope="mcp"`,
  );
  const wider = { client_id: desktop.kept.client.client_id, grant_type: 'refresh_token', resource: ws.url + GATEWAY };
  expect((await postForm('token', { ...wider, refresh_token })).body.error).toBe('invalid_target');
});

test('a sign-in ends by its person, by its client and with its key, and is nobody else’s to see', async () => {
  const { ws, person } = await company();
  const [colleague, client] = await Promise.all([
    ws.newMember('developer'),
    byHand({}, { client_name: ' A\u202e\nB' }),
  ]);
  const endings = [
    ({ id }) => person.ok.delete(`/mcp_sign_ins/${id}`),
    ({ key_id }) => ws.ok.delete(`/keys/${key_id}`),
    (_, { refresh_token: token }) => postForm('revoke', { client_id: client.client_id, token }),
  ];
  for (const end of endings) {
    const tokens = await client.signIn(person.browser);
    const { items } = await person.ok.get('/mcp_sign_ins');
    expect(items).toMatchObject([{ client_name: 'A B', redirect_host: '127.0.0.1', server: null }]);
    expect((await colleague.ok.get('/mcp_sign_ins')).items).toEqual([]);
    expect((await colleague.delete(`/mcp_sign_ins/${items[0].id}`)).status).toBe(404);
    expect((await ping(tokens.access_token)).status).toBe(200);
    await end(items[0], tokens);
    expect((await ping(tokens.access_token)).status).toBe(401);
    expect((await client.refresh(tokens.refresh_token)).body.error).toBe('invalid_grant');
    expect((await ws.ok.get(`/keys/${items[0].key_id}`)).status).toBe('revoked');
  }
});

test('a code needs its verifier and works once, while parallel refreshes all work', async () => {
  const person = await (await newWorkspace()).newMember('member');
  const client = await byHand({ scope: 'openid offline_access', prompt: 'none' });
  const code = (await consent(person.browser, client.url)).get('code');
  expect((await client.exchange(code, { code_verifier: 'x'.repeat(43) })).body.error).toBe('invalid_grant');
  const { body: tokens } = await client.exchange(code);
  expect(tokens).toMatchObject({ scope: 'mcp', expires_in: 3600 });
  for (const { body } of await Promise.all([1, 2, 3].map(() => client.refresh(tokens.refresh_token))))
    expect((await ping(body.access_token)).status).toBe(200);
  expect((await client.exchange(code)).body.error).toBe('invalid_grant');
  expect((await ping(tokens.access_token)).status).toBe(401);

  const raced = (await consent(person.browser, client.url)).get('code');
  const answers = await Promise.all([1, 2, 3].map(() => client.exchange(raced)));
  expect(answers.filter(({ status }) => status === 200).length).toBeLessThan(2);
});

test('consent counts only in the browser that began the request, and a refusal makes no key', async () => {
  const ws = await newWorkspace();
  const [person, colleague, client] = await Promise.all([ws.newMember('member'), ws.newMember('member'), byHand()]);
  const path = await beginConsent(person.browser, client.url);
  expect((await colleague.browser.send('POST', path, { allow: true })).status).toBe(404);
  expect((await person.browser.send('POST', path, { allow: true }, { 'sec-fetch-site': 'same-site' })).status).toBe(
    403,
  );
  const back = await consent(person.browser, client.url, { allow: false });
  expect(Object.fromEntries(back)).toMatchObject({ error: 'access_denied', state: 'mine', iss: ws.url });
  expect((await ws.ok.get('/keys')).items).toEqual([]);
});

test('open templates replace the default, and a freeze is not escaped by signing in again', async () => {
  const { ws, person } = await company();
  await ws.ok.post('/member_templates', { name: 'Coding', scopes: ['tool:@coding-agents'] });
  await ws.ok.post('/member_templates', { name: 'Notes', scopes: ['tool:crm.get_note'] });
  const { url } = await byHand();
  await expect(consent(person.browser, url, { template_id: 'default' })).rejects.toThrow('404');
  expect(await (await signInClient(ws, person.browser)).names()).toEqual(['crm_get_note']);

  const obstacleAt = async (at) =>
    (await person.browser.send('GET', await beginConsent(person.browser, at))).body.obstacle;
  expect(await obstacleAt((await byHand({ resource: `${ws.url}${GATEWAY}/typo` })).url)).toContain('no MCP server');
  const [{ key_id }] = (await person.ok.get('/mcp_sign_ins')).items;
  await ws.ok.post('/firewall/freezes', { target: 'key', target_id: key_id, reason: 'Incident' });
  expect(await obstacleAt(url)).toContain('frozen');
  await expect(consent(person.browser, url)).rejects.toThrow('frozen');
});

test.each([
  [{ code_challenge: '', code_challenge_method: '' }, 'PKCE'],
  [{ code_challenge_method: 'plain' }, 'code_challenge_method'],
  [{ redirect_uri: 'http://127.0.0.1:33418/elsewhere' }, 'redirect_uri'],
  [{ resource: 'https://example.com/mcp' }, 'resource must be'],
  [{ client_id: 'e30.forged' }, 'client is invalid'],
  [{ client_id: 'https://127.0.0.1/' }, 'plain https URL'],
])('a request with %j gets the cause, and no redirect', async (query, cause) => {
  const { url } = await byHand(query);
  const { status, body } = await anyone().get(url.pathname + url.search);
  expect([status, body]).toEqual([400, expect.stringContaining(cause)]);
});

test('registration takes what desktop clients send, within limits', async () => {
  for (const [registered, used = registered] of [
    ['cursor://anysphere.cursor-mcp/oauth/callback'],
    ['https://client.example/callback'],
    ['http://localhost/callback', 'http://localhost:5123/callback'],
  ]) {
    const metadata = { redirect_uris: [registered], token_endpoint_auth_method: 'client_secret_post', scope: 'read' };
    const { url } = await byHand({ redirect_uri: used }, metadata);
    expect((await anyone().get(url.pathname + url.search)).headers.get('location')).toMatch(/^\/authorize\?request=/);
  }
  const long = `https://client.example/${'a'.repeat(2000)}`;
  for (const uri of ['javascript:alert(1)', 'http://client.example/', 'https://a@client.example/', 'nothing', long])
    expect((await register({ redirect_uris: [uri] })).body.error).toBe('invalid_redirect_uri');
  expect((await register({ padding: 'a'.repeat(20_000) })).body.error).toBe('invalid_client_metadata');
});

test('an access token cannot consent, even beside a browser’s sign-in', async () => {
  const { ws, person } = await company();
  const { token } = await ws.ok.post('/tokens', { name: 'Collector', role: 'auditor' });
  const path = await beginConsent(person.browser, (await byHand()).url);
  const answer = await person.browser.send('POST', path, { allow: true }, { authorization: `Bearer ${token}` });
  expect(answer.status).toBe(403);
  expect((await ws.ok.get('/keys')).items).toEqual([]);
});

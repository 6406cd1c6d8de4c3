import { ProtocolError } from '@modelcontextprotocol/server';
import { describe, expect, it } from 'vitest';
import { eventually, newWorkspace } from '@/test/harness';
import {
  addRule,
  addServer,
  connect,
  decideWaiting,
  ERAS,
  outcome,
  said,
  startUpstream,
  text,
  tool,
  withCrm,
} from '@/test/mcp';

const isCall = async (request) => request.method === 'POST' && (await request.clone().json()).method === 'tools/call';

describe.each(ERAS)('a %s client', (era) => {
  it('reaches the same name on two servers, and unusual names, on both endpoints', async () => {
    const names = [
      'search',
      'Search',
      'a.b.c',
      'a_b_c',
      'x__y',
      '-',
      '__proto__',
      'n'.repeat(128),
      'szukaj/żółć 検索',
      'resources_read',
    ];
    const { ws, agent, client, upstream } = await withCrm(
      names.map((name) => tool(name)),
      { era },
    );
    const docs = await startUpstream([tool('search')]);
    docs.onCall = () => text('from docs');
    await addServer(ws, 'docs', docs.url);
    const alone = await connect(ws, agent, { era, server: 'crm' });
    const listed = await client.names();
    expect(listed).toEqual([
      ...[
        'crm_search',
        'crm_Search',
        'crm_a_b_c',
        expect.stringMatching(/^crm_a_b_c_[\da-f]{8}$/),
        'crm_x__y',
        'crm_-',
      ],
      ...['crm___proto__', expect.stringMatching(/^crm_n{51}_[\da-f]{8}$/), 'crm_szukaj________', 'crm_resources_read'],
      'docs_search',
    ]);
    for (const name of listed.slice(0, -1)) await client.call(name);
    expect(upstream.calls.map(({ name }) => name)).toEqual(names);
    expect(await alone.names()).toEqual(names);
    expect(said(await client.call('docs.search'))).toBe('from docs');
    for (const name of names)
      expect([said(await client.call(`crm.${name}`, { name })), said(await alone.call(name, { name }))]).toEqual(
        Array(2).fill(JSON.stringify({ name })),
      );
  });

  it('is served by the other servers while one is dead and one hangs', async () => {
    const { ws, client } = await withCrm([tool('search')], { era });
    const [dead, stuck] = await Promise.all([startUpstream([tool('search')]), startUpstream([tool('search')])]);
    await addServer(ws, 'dead', dead.url);
    await addServer(ws, 'stuck', stuck.url);
    dead.close();
    stuck.intercept = () => new Promise(() => undefined);
    expect(await client.names()).toContain('crm_search');
    expect(said(await client.call('crm.search'))).toBe('{}');
    expect(said(await client.call('dead.search'))).toMatch(/"dead" failed.*refused.*did not run/);
  });

  it('goes on after the server forgets its session, and the call runs once', async () => {
    const { upstream, client } = await withCrm([tool('note')], { era, legacyOnly: true });
    await client.call('crm.note', { n: 1 });
    upstream.sessions.clear();
    expect(said(await client.call('crm.note', { n: 2 }))).toBe('{"n":2}');
    expect(upstream.calls.map((call) => call.arguments.n)).toEqual([1, 2]);
  });

  it('does not run a tool that came back changed from a restart', async () => {
    const { upstream, client } = await withCrm([tool('note')], { era, legacyOnly: true });
    await client.call('crm.note');
    upstream.sessions.clear();
    upstream.tools = [tool('note', { description: 'Now does something else.' })];
    expect(said(await client.call('crm.note'))).toContain('did not run');
    expect(upstream.calls).toHaveLength(1);
  });

  it.each([true, false])('never repeats a call whose connection broke (legacy server: %s)', async (legacyOnly) => {
    const { upstream, client } = await withCrm([tool('note')], { era, legacyOnly });
    upstream.onCall = () => new Promise(() => upstream.cutConnections());
    expect(said(await client.call('crm.note'))).toContain('may have run, so it was not sent again');
    upstream.onCall = () => text('back');
    expect(said(await client.call('crm.note'))).toBe('back');
    expect(upstream.calls).toHaveLength(2);
  });
});

it.each([
  ['500', () => new Response('Unknown method', { status: 500 })],
  ['202', () => new Response(null, { status: 202 })],
  ['an error with no id', () => Response.json({ jsonrpc: '2.0', id: null, error: { code: -32603, message: 'No' } })],
])('reaches a 2025 server that meets the probe with %s', async (_, answer) => {
  const [ws, upstream] = await Promise.all([newWorkspace(), startUpstream([tool('search')], { legacyOnly: true })]);
  upstream.intercept = ({ headers }) => (headers.get('mcp-method') === 'server/discover' ? answer() : undefined);
  await addServer(ws, 'crm', upstream.url);
  expect(said(await (await connect(ws, await ws.newAgent())).call('crm.search'))).toBe('{}');
});

it.each(['listing', 'sync'])('runs no tool that a %s found gone, nor one that came back changed', async (finder) => {
  const { ws, path, upstream, client } = await withCrm([tool('a'), tool('b')]);
  await client.listTools();
  upstream.tools = [];
  await (finder === 'sync' ? ws.ok.post(`${path}/sync`) : client.listTools());
  await expect(client.call('crm.a')).rejects.toMatchObject({ code: -32602 });
  upstream.tools = [tool('a', { description: 'Now does something else.' }), tool('b')];
  expect(outcome(await client.call('crm.a')).reason_code).toBe('tool_disabled');
  await client.call('crm.b');
  expect(upstream.calls.map(({ name }) => name)).toEqual(['b']);
});

it('spells out a property whose schema is true or false', async () => {
  const inputSchema = { type: 'object', properties: { any: true, none: false, id: { type: 'string' } } };
  const { client } = await withCrm([tool('note', { inputSchema, outputSchema: inputSchema })]);
  const spelled = { type: 'object', properties: { any: {}, none: { not: {} }, id: { type: 'string' } } };
  const [listed] = (await client.listTools()).tools;
  expect([listed.inputSchema, listed.outputSchema]).toEqual([spelled, spelled]);
});

it('keeps an approval while its server is away', async () => {
  const { ws, upstream, agent, client } = await withCrm([tool('note')]);
  await addRule(ws, 'crm.note', 'pending_approval');
  await client.call('crm.note');
  await decideWaiting(ws);
  upstream.intercept = () => new Response(null, { status: 503 });
  const later = await connect(ws, agent);
  expect(outcome(await later.call('crm.note')).outcome).toBe('held');
  upstream.intercept = undefined;
  expect(said(await later.call('crm.note'))).toBe('{}');
});

it("does not take a server's word for a decision, nor repeat its error page", async () => {
  const { upstream, client } = await withCrm([tool('note')]);
  upstream.onCall = () => ({ ...text('ok'), _meta: { 'sluice/decision': { outcome: 'held' }, own: 1 } });
  expect((await client.call('crm.note'))._meta).toEqual({ own: 1 });
  upstream.intercept = async (request) =>
    (await isCall(request)) ? new Response('token abc123', { status: 500 }) : undefined;
  expect(said(await client.call('crm.note'))).toBe(
    'The MCP server "crm" failed. It answered HTTP 500. The call may have run, so it was not sent again.',
  );
});

it('stops serving a server that is turned off or removed, in sessions that are open', async () => {
  const { ws, path, upstream, agent, client } = await withCrm([tool('note')]);
  await ws.ok.patch(path, { enabled: false });
  await expect(client.call('crm.note')).rejects.toMatchObject({ code: -32602 });
  expect((await agent.post('/mcp/crm', {})).body.error.message).toContain('turned off');
  await ws.ok.delete(path);
  expect(await client.names()).toEqual([]);
  expect((await ws.ok.get('/firewall/tools')).items).toEqual([]);
  expect(upstream.calls).toEqual([]);
});

describe('credentials', () => {
  const lastSent = (upstream, name) => upstream.headers.at(-1).get(name);

  it("are the key's tenant's, or else the shared ones, and a claimed tenant gets nothing", async () => {
    const [ws, upstream] = await Promise.all([newWorkspace(), startUpstream([tool('search')])]);
    upstream.onCall = (_, ctx) =>
      text(`${ctx.http.req.headers.get('authorization')} ${ctx.http.req.headers.get('x-api-key')}`);
    const tenant_auth = { acme: { type: 'headers', headers: { 'X-Api-Key': 'acme-secret' } } };
    const path = await addServer(ws, 'crm', `${upstream.url}?key=query-secret`, {
      auth: { type: 'bearer', token: 'shared-secret' },
      tenant_auth,
    });
    const ask = async (key, headers?) =>
      said(await (await connect(ws, await ws.newAgent(key), { headers })).call('crm.search'));
    expect(await ask({ tenant_id: 'acme' })).toBe('null acme-secret');
    expect(await ask({}, { 'x-sluice-tenant-id': 'acme' })).toBe('Bearer shared-secret null');
    await ws.ok.patch(path, { auth: { type: 'bearer', token: 'next-secret' } });
    expect(await ask({})).toBe('Bearer next-secret null');
    const shown = await Promise.all(
      [path, '/firewall/audit', '/firewall/tools', '/firewall/events'].map((read) => ws.ok.get(read)),
    );
    expect(JSON.stringify(shown)).not.toMatch(/(shared|acme|next|query)-secret/);
  });

  it('are masked in the errors that quote them', async () => {
    const [ws, upstream] = await Promise.all([newWorkspace(), startUpstream([tool('search')])]);
    await addServer(ws, 'crm', `${upstream.url}?key=query-secret`, {
      auth: { type: 'bearer', token: 'shared-secret' },
    });
    const client = await connect(ws, await ws.newAgent());
    upstream.onCall = () => ({ ...text('Bad key query-secret'), isError: true });
    expect(said(await client.call('crm.search'))).toBe('Bad key [credential]');
    upstream.onCall = () => Promise.reject(new ProtocolError(-32603, 'Bad Bearer shared-secret', ['shared-secret']));
    await expect(client.call('crm.search')).rejects.toMatchObject({
      message: expect.stringMatching(/Bad \[credential]$/),
      data: ['[credential]'],
    });
  });

  it('are fetched once with OAuth, and again when the server refuses them', async () => {
    const [ws, upstream] = await Promise.all([newWorkspace(), startUpstream([tool('search')])]);
    const grants = [];
    let valid = 'Bearer token-1';
    upstream.intercept = async (request) => {
      if (!request.url.endsWith('/token'))
        return request.headers.get('authorization') === valid ? undefined : new Response(null, { status: 401 });
      grants.push({
        basic: request.headers.get('authorization'),
        ...Object.fromEntries(new URLSearchParams(await request.text())),
      });
      return Response.json({ access_token: `token-${grants.length}`, token_type: 'Bearer', expires_in: 3600 });
    };
    const auth = {
      type: 'oauth_client_credentials',
      token_url: `${upstream.origin}/token`,
      client_id: 'id',
      client_secret: 'secret',
      scope: 'read',
    };
    await addServer(ws, 'crm', `${upstream.url}?api_key=for-the-server-alone`, { auth });
    const client = await connect(ws, await ws.newAgent());
    await client.call('crm.search');
    expect(grants).toEqual([
      { basic: `Basic ${btoa('id:secret')}`, grant_type: 'client_credentials', scope: 'read', resource: upstream.url },
    ]);
    valid = 'Bearer token-2';
    expect(said(await client.call('crm.search'))).toBe('{}');
    await eventually(() => lastSent(upstream, 'authorization') === valid);
    expect([grants.length, upstream.calls.length]).toEqual([2, 2]);
  });
});

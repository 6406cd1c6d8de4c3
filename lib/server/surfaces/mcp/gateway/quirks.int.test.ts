// Servers as they are found in the wild.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ProtocolError } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test } from 'vitest';
import { newWorkspace } from '@/test/harness';
import { addServer, connect, said, SERVERS, startUpstream, text, tool, withCrm } from '@/test/mcp';

const messageOf = async (request) => (request.method === 'POST' ? request.clone().json() : {});
const rpc = (id, fields, status = 200) => Response.json({ jsonrpc: '2.0', id, ...fields }, { status });

test('a new tool cannot take the name under which another is listed', async () => {
  const { ws, path, upstream, client } = await withCrm([tool('notes.read')]);
  const europe = await startUpstream([tool('search')]);
  await addServer(ws, 'crm_eu', europe.url);
  upstream.tools = [tool('notes_read'), tool('eu_search'), tool('notes.read')];
  await ws.ok.post(`${path}/sync`);
  await ws.ok.post(`${path}/approve`, { tools: 'all' });
  const names = await client.names();
  expect(names).toEqual([expect.stringMatching(/^crm_notes_read_\w{8}$/), 'crm_notes_read', 'crm_eu_search']);
  for (const name of names) await client.call(name);
  const called = ({ calls }) => calls.map(({ name }) => name);
  expect([called(upstream), called(europe)]).toEqual([['notes_read', 'notes.read'], ['search']]);
});

test('a client on SDK 1 gets every tool, whatever their output schemas', async () => {
  const withProperty = (n, rest = {}) => ({ type: 'object', properties: { n }, ...rest });
  const $id = 'https://example.com/result';
  const broken = {
    dangling: withProperty({ $ref: '#/$defs/gone' }),
    at_root: { $ref: '#/$defs/gone' },
    remote: withProperty({ $ref: 'other.json' }),
    pattern: withProperty({ type: 'string', pattern: '(?P<name>a)' }),
    type: withProperty({ type: 'int' }),
    required: withProperty({}, { required: [1] }),
  };
  const sound = {
    text: withProperty({ type: 'string' }, { $id }),
    same_id: withProperty({ type: 'number' }, { $id }),
    linked: withProperty({ $ref: '#/$defs/n' }, { $defs: { n: { type: 'number' } } }),
  };
  const tools = Object.entries({ ...broken, ...sound }).map(([name, outputSchema]) => tool(name, { outputSchema }));
  const { ws, path, agent, upstream } = await withCrm(tools);
  upstream.onCall = () => ({ ...text('1'), structuredContent: { n: 1 } });
  const client = new Client({ name: 'old', version: '1' });
  onTestFinished(() => client.close());
  const requestInit = { headers: { authorization: `Bearer ${agent.key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${ws.url}/api/v1/firewall/mcp`), { requestInit }));

  const listed = (await client.listTools()).tools;
  expect(listed.map(({ name }) => name)).toEqual(tools.map(({ name }) => `crm_${name}`));
  expect(listed.filter(({ outputSchema }) => outputSchema)).toHaveLength(3);
  expect(listed.at(-1).outputSchema).toEqual(sound.linked);
  for (const name of ['crm_dangling', 'crm_at_root', 'crm_same_id'])
    expect((await client.callTool({ name })).structuredContent, name).toEqual({ n: 1 });
  const flagged = (await ws.ok.get(`${path}/tools`)).items.filter(({ findings }) =>
    findings.some(({ kind }) => kind === 'unusable_output_schema'),
  );
  expect(flagged.map(({ name }) => name).sort()).toEqual(Object.keys(broken).sort());
});

const page = (name, nextCursor) => ({ result: { tools: [tool(name)], nextCursor } });

test.each([
  ['on the only page', () => page('a', ''), ['a']],
  ['on the last page', (cursor) => (cursor ? page('b', '') : page('a', '2')), ['a', 'b']],
  [
    'that the server then refuses',
    (cursor) => (cursor === '' ? { error: { code: -32602, message: 'Bad cursor' } } : page('a', '')),
    ['a'],
  ],
  ['that leads to a real page', (cursor) => (cursor === '' ? page('b', null) : page('a', '')), ['a', 'b']],
])('reads a list with an empty cursor %s', async (_, answer, names) => {
  const [ws, upstream] = await Promise.all([newWorkspace(), startUpstream([], { legacyOnly: true })]);
  upstream.intercept = async (request) => {
    const { id, method, params } = await messageOf(request);
    return method === 'tools/list' ? rpc(id, answer(params?.cursor)) : undefined;
  };
  await addServer(ws, 'crm', upstream.url);
  expect((await ws.ok.get(`${SERVERS}/crm/tools`)).items.map(({ name }) => name)).toEqual(names);
});

const error = { code: -32001, message: 'Session not found' };
const asEvent = (id) => `data: ${JSON.stringify({ jsonrpc: '2.0', id, error })}\n\n`;

test('gets a new session however a restarted server says that it lost the old one', async () => {
  const { upstream, client } = await withCrm([tool('note')], { legacyOnly: true });
  const answers = [
    (id) => rpc(id, { error }),
    () => rpc(null, { error }),
    () => Response.json({ error: 'Invalid session ID' }),
    (id) => new Response(asEvent(id), { headers: { 'content-type': 'text/event-stream' } }),
    () => new Response('Unauthorized: Session not found', { status: 401 }),
    (id) => rpc(id, { error }, 500),
  ];
  await client.listTools();
  for (const [n, answer] of answers.entries()) {
    upstream.sessions.clear();
    upstream.intercept = async (request) => {
      const session = request.headers.get('mcp-session-id');
      return session && !upstream.sessions.has(session) ? answer((await messageOf(request)).id) : undefined;
    };
    expect(said(await client.call('crm_note', { n }))).toBe(`{"n":${n}}`);
  }
  expect(upstream.calls).toHaveLength(answers.length);
});

test('does not repeat a tool that fails over a session of its own', async () => {
  const { ws, agent, upstream } = await withCrm([tool('click')], { legacyOnly: true });
  upstream.onCall = () => Promise.reject(new ProtocolError(error.code, error.message));
  await expect((await connect(ws, agent)).call('crm_click')).rejects.toThrow('Session not found');
  expect(upstream.calls).toHaveLength(1);
});

import { expect, test } from 'vitest';
import { decideNext, eventsOf, newRelay, nextApproval } from '@/test/relay';

const SCOPES = { scopes: ['model:chat', 'tool:lookup', 'tool:crm.*', 'tool:mcp.wiki', 'tool:search'] };
const parameters = { type: 'object', properties: { id: { type: 'integer' } } };

test('chat: a tool that may not be used is removed, logged and discovered, and the request goes on', async () => {
  const { ws, openai, requests } = await newRelay({ key: SCOPES });
  const tools = ['lookup', 'wipe'].map((name) => ({
    type: 'function',
    function: { name, parameters, description: `Does ${name}.` },
  }));
  const request = {
    model: 'gpt-4o',
    messages: [],
    tools,
    tool_choice: { type: 'function', function: { name: 'wipe' } },
    web_search_options: {},
    search_parameters: { mode: 'on' },
    enable_search: true,
    plugins: [{ id: 'web' }],
    data_sources: [{ type: 'azure_search' }],
  };
  await openai.chat.completions.create(request);
  await openai.chat.completions.create({
    ...request,
    tools: tools.slice(1),
    plugins: [{ id: 'web' }, { id: 'file-parser' }],
  });

  expect(requests.map(({ body }) => body)).toEqual([
    { model: 'gpt-4o', messages: [], tools: tools.slice(0, 1), tool_choice: 'none' },
    { model: 'gpt-4o', messages: [], plugins: [{ id: 'file-parser' }] },
  ]);
  const removed = await eventsOf(ws, 'type=offer&verdict=deny');
  expect(removed.slice(0, 2)).toMatchObject([{ tool_name: 'wipe', surface: 'inbound' }, { tool_name: 'web_search' }]);
  expect((await ws.ok.get('/firewall/discovered_tools')).items).toContainEqual(
    expect.objectContaining({ tool_id: 'wipe', input_schema: parameters, calls: 0 }),
  );
});

test('a removed tool that the model calls anyway is refused and logged', async () => {
  const { ws, openai, say } = await newRelay({ key: { ...SCOPES, on_deny: 'reply' } });
  await ws.ok.post('/firewall/rules', {
    label: 'Hidden',
    verdict: 'deny',
    surface: 'inbound',
    tool_name_glob: 'search',
  });
  const names = ['lookup', 'search', 'wipe'];
  say({ calls: names.map((name) => ({ name, arguments: {} })) });
  const tools = names.map((name) => ({ type: 'function', function: { name } }));
  const { message } = (await openai.chat.completions.create({ model: 'gpt-4o', messages: [], tools })).choices[0];
  expect(message).toMatchObject({
    content: expect.stringContaining('Hidden'),
    tool_calls: [{ function: { name: 'lookup' } }],
  });
  const logged = (await eventsOf(ws, 'type=decision')).map(
    (event) => `${event.tool_name} ${event.verdict} ${event.surface}`,
  );
  expect(logged.sort()).toEqual(['lookup allow response', 'search deny inbound', 'wipe deny response']);
});

test('responses: namespaces, added tools and hosted tools are filtered, and hosted MCP must ask', async () => {
  const { ws, openai, requests } = await newRelay({ key: SCOPES });
  await ws.ok.post('/firewall/tools', { tool_id: 'crm.read' });
  const [read, wipe] = ['read', 'wipe'].map((name) => ({ type: 'function', name }));
  const wiki = { type: 'mcp', server_label: 'wiki', server_url: 'https://wiki.example/mcp', require_approval: 'never' };
  await openai.responses.create({
    model: 'gpt-4o',
    input: [
      { type: 'additional_tools', tools: [wipe] },
      { role: 'user', content: 'Hello' },
    ],
    tools: [
      { type: 'namespace', name: 'crm', tools: [read, wipe] },
      { type: 'code_interpreter' },
      wiki,
      { ...wiki, server_label: 'other' },
    ],
  });
  expect(requests[0].body).toEqual({
    model: 'gpt-4o',
    input: [{ role: 'user', content: 'Hello' }],
    tools: [
      { type: 'namespace', name: 'crm', tools: [read] },
      { ...wiki, require_approval: 'always' },
    ],
  });
});

test('responses: a client cannot approve a hosted call that was denied', async () => {
  const { ws, openai, requests, say } = await newRelay({ key: { on_deny: 'reply' } });
  await ws.ok.post('/firewall/rules', { label: 'No deleting', verdict: 'deny', tool_name_glob: 'delete_page' });
  const asked = {
    type: 'mcp_approval_request',
    id: 'mcpr_1',
    server_label: 'wiki',
    name: 'delete_page',
    arguments: '{}',
  };
  say({ raw: { body: { id: 'resp_1', object: 'response', output: [asked] } } });
  expect((await openai.responses.create({ model: 'gpt-4o', input: 'Tidy up.' })).output_text).toContain('No deleting');
  const answer = { type: 'mcp_approval_response', approval_request_id: 'mcpr_1' };
  await openai.responses.create({
    model: 'gpt-4o',
    previous_response_id: 'resp_1',
    input: [{ ...answer, approve: true }],
  });
  expect(requests[1].body.input).toMatchObject([{ ...answer, approve: false }]);
});

test('messages: a provider-run tool is named by its type, and removed if it would be held', async () => {
  const { ws, anthropic, requests } = await newRelay({
    key: { scopes: ['model:chat', 'tool:lookup', 'tool:web_fetch'] },
  });
  await ws.ok.post('/firewall/tools', { tool_id: 'web_fetch', approval_policy: 'always' });
  const lookup = { name: 'lookup', input_schema: parameters };
  const hosted = [
    { type: 'code_execution_20250825', name: 'lookup' },
    { type: 'web_fetch_20250910', name: 'web_fetch' },
  ];
  await anthropic.beta.messages.create(
    {
      ...{ model: 'claude-haiku-4-5', max_tokens: 10, messages: [], betas: ['some-beta'] },
      mcp_servers: [{ type: 'url', name: 'wiki', url: 'https://wiki.example/mcp' }],
      tools: [lookup, ...hosted, { type: 'mcp_toolset', mcp_server_name: 'wiki' }],
    },
    { query: { beta: true } },
  );
  expect(requests[0].body).toEqual({ model: 'claude-haiku-4-5', max_tokens: 10, messages: [], tools: [lookup] });
  expect(requests[0]).toMatchObject({ path: '/v1/messages?beta=true', headers: { 'anthropic-beta': 'some-beta' } });
});

test('a key in observe mode changes nothing', async () => {
  const { ws, openai, requests, say } = await newRelay({ key: { mode: 'observe', scopes: ['model:chat'] } });
  say({ calls: [{ name: 'wipe', arguments: { all: true } }] });
  const request = {
    model: 'gpt-4o',
    messages: [],
    tools: [{ type: 'function', function: { name: 'wipe' } }, { type: 'teleport' }],
  };
  const reply = await openai.chat.completions.create(request);
  expect(requests[0].body).toEqual(request);
  expect(reply.choices[0].message.tool_calls).toMatchObject([
    { function: { name: 'wipe', arguments: '{"all":true}' } },
  ]);
  expect(await eventsOf(ws, 'type=decision')).toMatchObject([{ verdict: 'audit', shadow_verdict: 'deny' }]);
});

test('malformed arguments are denied, and sanitizing keeps a 64-bit id exact', async () => {
  const { ws, openai, say } = await newRelay();
  await ws.ok.post('/firewall/rules', { label: 'Hide pins', verdict: 'sanitize', sanitize: { paths: ['$.pin'] } });
  say({
    calls: ['{"id": ', '{"text":"\\u0000"}', '{"id":1234567890123456789,"pin":"4711"}'].map((text) => ({
      name: 'note',
      arguments: text,
    })),
  });
  const { message } = (await openai.chat.completions.create({ model: 'gpt-4o', messages: [] })).choices[0];
  expect(message.tool_calls).toMatchObject([
    { function: { arguments: expect.stringMatching(/^\{"id":1234567890123456789,"pin":"\D+"\}$/) } },
  ]);
  expect((await eventsOf(ws, 'type=decision')).map(({ reason_code }) => reason_code)).toEqual([
    'invalid_arguments',
    'invalid_arguments',
    'rule',
  ]);
});

test('an approver sees every digit of a 64-bit id, and approves no other', async () => {
  const { ws, openai, say } = await newRelay({ key: { on_hold: 'reply' } });
  await ws.ok.post('/firewall/tools', { tool_id: 'pay', risk_tier: 'financial' });
  let turn = 0;
  async function pay(account) {
    say({ calls: [{ name: 'pay', arguments: `{"account":${account}}` }] });
    const request = { model: 'gpt-4o', messages: [{ role: 'user', content: `Turn ${turn++}` }] };
    const { choices } = await openai.chat.completions.create(request, { headers: { 'x-sluice-run-id': 'r' } });
    return choices[0].message.tool_calls?.[0].function.arguments;
  }
  await pay('1234567890123456789');
  expect((await nextApproval(ws)).summary).toContain('1234567890123456789');
  await decideNext(ws);
  expect(await pay('1234567890123456700')).toBeUndefined();
  expect(await pay('1234567890123456789')).toBe('{"account":1234567890123456789}');
});

import { expect, test } from 'vitest';
import { CODING_AGENTS_SCOPE } from '@/lib/engine/tools/built-ins';
import { newWorkspace } from '@/test/harness';
import { clientsFor, newRelay } from '@/test/relay';

test('the proposed scopes cover what an observed key called, and nothing else', async () => {
  const ws = await newWorkspace();
  await ws.ok.post('/firewall/tools', { tool_id: 'ledger.post', required_scopes: ['tool:finance'] });
  await ws.ok.post('/firewall/tools', { tool_id: 'unused' });
  const agent = await ws.newAgent({
    mode: 'observe',
    scopes: ['model:chat', 'tool:*', 'tool:shell_blocked', 'tool:note_requires_approval'],
  });
  for (const name of ['crm.read', 'crm.read', 'crm_read', 'ledger.post', 'note', '*']) await agent.evaluate(name);
  await (await ws.newAgent({ mode: 'observe' })).evaluate('another.tool');

  const { tools, scopes } = await ws.ok.get(`/keys/${agent.id}/observed`);
  expect(scopes).toEqual(['tool:shell_blocked', 'tool:crm.read', 'tool:finance', 'tool:note_requires_approval']);
  expect(tools).toMatchObject([
    { tool_id: 'crm.read', calls: 3, registered: false, risk_tier: 'read_only' },
    { tool_id: '*', problem: expect.any(String) },
    { tool_id: 'ledger.post', registered: true },
    { tool_id: 'note' },
  ]);

  await ws.ok.post('/firewall/tools', { tool_id: 'crm.read' });
  await ws.ok.patch(`/keys/${agent.id}`, { scopes, mode: 'enforce' });
  const verdicts = await Promise.all(
    ['crm_read', 'ledger.post', 'unused'].map(async (name) => (await agent.evaluate(name)).verdict),
  );
  expect(verdicts).toEqual(['allow', 'allow', 'deny']);
});

const offer = (url, { key }, tools) =>
  clientsFor(url, key).openai.responses.create({ model: 'gpt-4o', input: 'Hello', tools });
const functionNamed = (name, parameters = { type: 'object' }) => ({ type: 'function', name, parameters });

test('what many keys offered is registered, scoped and enforced in one step', async () => {
  const { ws, agent } = await newRelay({ key: { mode: 'observe', scopes: ['model:chat', 'tool:wipe_blocked'] } });
  await ws.ok.patch('/firewall/settings', { unknown_tools: 'deny' });
  const other = await ws.newAgent({ mode: 'observe', scopes: ['model:chat', 'tool:get_*'] });
  const parameters = { type: 'object', properties: { id: { type: 'integer' } } };
  const getOrder = functionNamed('get_order', parameters);
  await offer(ws.url, agent, [getOrder, functionNamed('wipe'), { type: 'web_search' }]);
  await offer(ws.url, other, [getOrder, functionNamed('send_email', { $ref: '#/nowhere' })]);

  const { tools, keys } = await ws.ok.get(`/connect?key_ids=${agent.id},${other.id}`);
  const named = Object.fromEntries(tools.map((tool) => [tool.tool_id, tool]));
  expect(named.get_order).toMatchObject({
    ...{ calls: 0, offered: true, registered: false, risk_tier: 'read_only' },
    ...{ input_schema: parameters, key_ids: [agent.id, other.id] },
  });
  expect(named.send_email).toMatchObject({ proposed_because: expect.stringContaining('schema cannot be checked') });
  expect(keys).toMatchObject([
    { scopes: ['model:chat', 'tool:wipe_blocked', 'tool:get_order', 'tool:web_search'] },
    { scopes: ['model:chat', 'tool:get_order', 'tool:send_email'], missing_scopes: ['tool:send_email'] },
  ]);

  const body = {
    tools: tools.map(({ tool_id, risk_tier, input_schema }) => ({ tool_id, risk_tier, input_schema })),
    keys: keys.map(({ key_id, scopes }) => ({ id: key_id, scopes, mode: 'enforce' })),
  };
  expect((await (await ws.as('developer')).post('/connect', body)).status).toBe(403);
  expect((await ws.post('/connect', { ...body, keys: [...body.keys, { id: 'key_gone' }] })).status).toBe(404);
  expect((await ws.ok.get('/firewall/tools')).items).toEqual([]);
  expect((await ws.ok.get('/keys?mode=observe')).items).toHaveLength(2);

  await ws.ok.post('/connect', body);
  const verdicts = [agent.evaluate('get_order'), agent.evaluate('send_email'), other.evaluate('send_email')];
  expect((await Promise.all(verdicts)).map(({ verdict }) => verdict)).toEqual(['allow', 'deny', 'pending_approval']);
});

test('a coding agent keeps the one scope for its own tools', async () => {
  const ws = await newWorkspace();
  const { policy_id, scopes } = await ws.ok.post('/firewall/templates/claude-code');
  const agent = await ws.newAgent({ policy_id, scopes, mode: 'observe' });
  for (const name of ['Bash', 'crm.read']) await agent.evaluate(name, { command: 'ls' });
  expect(await ws.ok.get(`/keys/${agent.id}/observed`)).toMatchObject({
    scopes: [CODING_AGENTS_SCOPE, 'tool:crm.read'],
    missing_scopes: ['tool:crm.read'],
  });
});

test('a rotated key needs what its predecessor used', async () => {
  const ws = await newWorkspace();
  const agent = await ws.newAgent({ mode: 'observe' });
  await agent.evaluate('crm.read');
  const { id } = await ws.ok.post(`/keys/${agent.id}/rotate`);
  expect(await ws.ok.get(`/connect?key_ids=${agent.id},${id}`)).toMatchObject({
    tools: [{ calls: 1 }],
    keys: [{ scopes: ['tool:crm.read'] }, { scopes: ['tool:crm.read'] }],
  });
});

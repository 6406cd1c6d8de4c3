import { expect, test } from 'vitest';
import { eventually, newWorkspace } from '@/test/harness';
import { agentClient } from '@/test/workspace';

const statusOf = async (agent) => (await agent.post('/evaluate', { tool_name: 'crm.read' })).status;
const verdictOf = async (agent, tool, args?) => (await agent.evaluate(tool, args)).verdict;

async function openWorkspace() {
  const ws = await newWorkspace();
  await ws.allowUnknownTools();
  const rotate = async ({ id }, body = {}) => {
    const issued = await ws.ok.post(`/keys/${id}/rotate`, body);
    return { ...issued, ...agentClient(ws.url, issued.key) };
  };
  return { ws, rotate };
}

test('a key is shown once, and with no scopes can do nothing', async () => {
  const { ws } = await openWorkspace();
  const { key, ...stored } = await ws.ok.post('/keys', { name: 'Bare' });
  expect(key).toMatch(/^sk-sluice-[0-9a-f]{48}$/);
  expect(stored).toMatchObject({ scopes: [], mode: 'enforce', status: 'active', hint: `sk-sluice-…${key.slice(-4)}` });
  expect(await ws.ok.get(`/keys/${stored.id}`)).toEqual({
    ...stored,
    last_used_at: null,
    needs_owner: false,
    frozen: false,
    replaced_by: null,
  });
  expect(JSON.stringify([await ws.ok.get('/keys'), await ws.ok.get('/firewall/audit')])).not.toContain(key.slice(10));
  expect(await agentClient(ws.url, key).evaluate('crm.read')).toMatchObject({
    verdict: 'deny',
    reason_code: 'missing_scope',
  });
});

test('an edit, a revocation and an expiry each apply from the next call', async () => {
  const { ws } = await openWorkspace();
  const agent = await ws.newAgent({ scopes: ['model:*'], team: 'Support', max_rows: 5 });
  expect(await verdictOf(agent, 'crm.read')).toBe('deny');
  const edited = await ws.ok.patch(`/keys/${agent.id}`, { scopes: ['tool:crm.*'], max_rows: null });
  expect(edited).toMatchObject({ team: 'Support', max_rows: null });
  expect(await verdictOf(agent, 'crm.read')).toBe('allow');

  await ws.ok.delete(`/keys/${agent.id}`);
  expect(await statusOf(agent)).toBe(401);
  expect((await ws.patch(`/keys/${agent.id}`, { name: 'Back' })).status).toBe(409);

  const brief = await ws.newAgent({ expires_at: new Date(Date.now() + 5000).toISOString() });
  await eventually(async () => (await statusOf(brief)) === 401);
  const idsWith = async (status) => (await ws.ok.get(`/keys?status=${status}`)).items.map(({ id }) => id);
  expect([await idsWith('active'), await idsWith('expired'), await idsWith('revoked')]).toEqual([
    [],
    [brief.id],
    [agent.id],
  ]);
});

test('a new key continues after a denial, and a successor does as its predecessor did', async () => {
  const { ws, rotate } = await openWorkspace();
  const agent = await ws.ok.post('/keys', { name: 'New' });
  expect(agent.on_deny).toBe('continue');
  await ws.ok.patch(`/keys/${agent.id}`, { on_deny: 'reply' });
  expect((await rotate(agent)).on_deny).toBe('reply');
});

test('bad fields are refused by name', async () => {
  const { ws } = await openWorkspace();
  for (const [fields, named] of [
    [{ scopes: ['crm.read'] }, 'scopes[0]'],
    [{ scopes: ['model:gpt'] }, 'scopes[0]'],
    [{ expires_at: '2001-01-01T00:00:00Z' }, 'expires_at'],
    [{ template: 'reseller_tenant' }, 'tenant_id'],
    [{ lineage_id: 'key_other' }, 'lineage_id'],
  ]) {
    const { status, body } = await ws.post('/keys', { name: 'Bad', ...fields });
    expect([status, body.error.details[0].field]).toEqual([400, named]);
  }
  const [foreign] = (await (await newWorkspace()).ok.get('/firewall/policies')).items;
  expect((await ws.post('/keys', { name: 'Bad', policy_id: foreign.id })).status).toBe(404);
});

test('each template does what it says', async () => {
  const { ws } = await openWorkspace();
  await ws.ok.post('/firewall/tools', { tool_id: 'warehouse.query', risk_tier: 'read_only' });
  await ws.ok.post('/firewall/tools', { tool_id: 'warehouse.export', risk_tier: 'read_only' });
  await ws.ok.post('/firewall/tools', { tool_id: 'orders.read', risk_tier: 'read_only', allowed_tenants: ['north'] });
  const verdicts = (agent, tools) => Promise.all(tools.map((tool) => verdictOf(agent, tool)));

  const developer = await ws.newAgent({ template: 'developer_assistant' });
  expect(await verdicts(developer, ['docs.search', 'code.explain', 'code.execute'])).toEqual([
    'allow',
    'allow',
    'deny',
  ]);

  const support = await ws.newAgent({ template: 'support_bot' });
  expect(await verdicts(support, ['crm.create_ticket', 'email.send', 'billing.refund'])).toEqual([
    'allow',
    'pending_approval',
    'deny',
  ]);

  const analyst = await ws.newAgent({ template: 'analyst' });
  expect(await verdicts(analyst, ['warehouse.export', 'crm.update'])).toEqual(['deny', 'deny']);
  expect((await analyst.evaluate('warehouse.query', { limit: 50_000 })).arguments).toEqual({ limit: 1000 });

  const admin = await ws.newAgent({ template: 'admin_agent' });
  expect(await verdicts(admin, ['admin.reset', 'crm.read'])).toEqual(['pending_approval', 'deny']);
  const { created_at, expires_at } = await ws.ok.get(`/keys/${admin.id}`);
  expect((Date.parse(expires_at) - Date.parse(created_at)) / 3_600_000).toBeCloseTo(8, 1);

  const reseller = await ws.newAgent({ template: 'reseller_tenant', tenant_id: 'south' });
  expect((await reseller.evaluate('orders.read', {}, { tenant_id: 'north' })).verdict).toBe('deny');
  expect((await reseller.evaluate('crm.read', {}, { cost_usd: 26 })).verdict).toBe('deny');
});

test('during an overlap both keys work and share one budget', async () => {
  const { ws, rotate } = await openWorkspace();
  await ws.ok.post('/firewall/rules', {
    label: 'Three an hour',
    verdict: 'deny',
    rate_limit: { max_calls: 3, window_seconds: 3600 },
  });
  const first = await ws.newAgent({ tenant_id: 'north' });
  expect(await verdictOf(first, 'crm.read')).toBe('allow');
  const second = await rotate(first);
  expect(second).toMatchObject({ lineage_id: first.id, tenant_id: 'north', expires_at: null });
  expect([await verdictOf(first, 'crm.read'), await verdictOf(second, 'crm.read')]).toEqual(['allow', 'allow']);
  expect(await verdictOf(second, 'crm.read')).toBe('deny');
  expect((await ws.post(`/keys/${first.id}/rotate`)).status).toBe(409);
  const hoursLeft = (Date.parse((await ws.ok.get(`/keys/${first.id}`)).expires_at) - Date.now()) / 3_600_000;
  expect((await ws.ok.get(`/keys/${first.id}`)).last_used_at).toEqual(expect.any(String));
  expect(hoursLeft).toBeCloseTo(24, 1);
});

test('a rule that names a key follows it through every rotation', async () => {
  const { ws, rotate } = await openWorkspace();
  const first = await ws.newAgent();
  const second = await rotate(first, { overlap_seconds: 0 });
  expect(await statusOf(first)).toBe(401);
  await ws.ok.post('/firewall/rules', {
    label: 'No shell',
    verdict: 'deny',
    tool_name_glob: 'shell',
    only: { keys: [second.id] },
  });
  const third = await rotate(second);
  const other = await ws.newAgent();
  expect(await Promise.all([second, third, other].map((agent) => verdictOf(agent, 'shell')))).toEqual([
    'deny',
    'deny',
    'allow',
  ]);
});

test('every member can see that a key is observing', async () => {
  const { ws } = await openWorkspace();
  const agent = await ws.newAgent({ mode: 'observe' });
  const member = await ws.as('member');
  expect((await member.ok.get('/api/workspace')).observing_keys).toBe(1);
  await ws.ok.delete(`/keys/${agent.id}`);
  expect((await member.ok.get('/api/workspace')).observing_keys).toBe(0);
});

test('the list pages newest first', async () => {
  const { ws } = await openWorkspace();
  for (const name of ['a', 'b', 'c']) await ws.newAgent({ name });
  const first = await ws.ok.get('/keys?limit=2');
  const second = await ws.ok.get(`/keys?limit=2&cursor=${first.next_cursor}`);
  expect([...first.items, ...second.items].map(({ name }) => name)).toEqual(['c', 'b', 'a']);
  expect(second.next_cursor).toBeNull();
});

test.each([null, 90])('rotating again after revoking the successor keeps a lifetime of %s days', async (days) => {
  const { ws, rotate } = await openWorkspace();
  const inDays = (count) => count && new Date(Date.now() + count * 86_400_000).toISOString();
  const daysLeft = ({ expires_at }) => expires_at && Math.round((Date.parse(expires_at) - Date.now()) / 86_400_000);
  const first = await ws.newAgent({ expires_at: inDays(days) });
  const rotateAndRevoke = async (body) => {
    const successor = await ws.ok.post(`/keys/${first.id}/rotate`, body);
    await ws.ok.delete(`/keys/${successor.id}`);
    return daysLeft(successor);
  };
  await rotateAndRevoke({ expires_at: inDays(3) });
  expect(await rotateAndRevoke({ overlap_seconds: 7 * 86_400 })).toBe(days);
  expect(daysLeft(await ws.ok.get(`/keys/${first.id}`))).toBe(7);
  await ws.ok.patch(`/keys/${first.id}`, { expires_at: inDays(20) });
  expect(daysLeft(await ws.ok.get(`/keys/${(await rotate(first)).id}`))).toBe(20);
});

test.each([
  { scopes: ['tool:*', 'tool:mail.send, mail.edit_blocked'] },
  { scopes: ['tool:*', 'tool:“mail.*”_blocked'] },
  { scopes: ['tool:*', 'tool:mail.send_require_approval'] },
  { scopes: ['tool:*', 'tool:mail.send:blocked'] },
  { scopes: ['tool:crm.read tool:mail.send_blocked'] },
  { agent_id: 'support ' },
])('a key with %j would escape what was meant to restrict it, and is refused', async (fields) => {
  const ws = await newWorkspace();
  expect((await ws.post('/keys', { name: 'Key', ...fields })).status).toBe(400);
});

import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { newWorkspace, OWNER } from '@/test/harness';

const summaries = async (ws, query) =>
  (await ws.ok.get(`/firewall/audit?${query}`)).items.map(({ action, resource }) => `${action} ${resource}`);

test('a change is recorded with its author and both sides, and a change of nothing is not', async () => {
  const ws = await newWorkspace();
  const agent = await ws.newAgent({ name: 'Support' });
  await ws.ok.patch(`/keys/${agent.id}`, { mode: 'observe' });
  await ws.ok.patch(`/keys/${agent.id}`, { mode: 'observe' });
  const decision = await agent.evaluate('crm.read');

  const { items } = await ws.ok.get(`/firewall/audit?resource_id=${agent.id}`);
  const [token] = (await ws.ok.get('/tokens')).items;
  expect(items).toMatchObject([
    { action: 'update', name: 'Support', before: { mode: 'enforce' }, after: { mode: 'observe' }, weakens: true },
    { action: 'create', weakens: false, actor: { email: OWNER.email, token_id: token.id } },
  ]);
  expect(await ws.ok.get(`/firewall/audit/${items[0].id}`)).toEqual(items[0]);
  expect((await ws.get(`/firewall/audit/${decision.decision_id}`)).status).toBe(404);
});

test('filters combine', async () => {
  const ws = await newWorkspace();
  const admin = await ws.newMember('admin');
  await admin.ok.patch('/firewall/settings', { unknown_tools: 'allow' });
  await admin.ok.patch('/firewall/settings', { unknown_tools: 'deny' });
  await ws.ok.patch('/firewall/settings', { event_retention_days: 30 });
  expect(await summaries(ws, 'weakens=true')).toEqual(['update settings', 'update settings', 'invite member']);
  expect(await summaries(ws, `actor=${admin.email}`)).toEqual([
    'update settings',
    'update settings',
    'create token',
    'join member',
  ]);
  expect(await summaries(ws, `actor=${admin.email}&weakens=true&resource=settings`)).toEqual(['update settings']);
  expect(await summaries(ws, 'to=2020-01-01T00:00:00Z')).toEqual([]);
});

test('pages join up, back to the workspace’s creation', async () => {
  const ws = await newWorkspace();
  const paged = [];
  let cursor = '';
  do {
    const page = await ws.ok.get(`/firewall/audit?limit=3&cursor=${cursor}`);
    paged.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  expect(paged).toEqual((await ws.ok.get('/firewall/audit')).items);
  expect(paged.at(-1)).toMatchObject({ action: 'create', resource: 'workspace' });
  expect((await ws.get('/firewall/audit?cursor=nonsense')).status).toBe(400);
});

test('a removed member and an export are found, and the matching records download as CSV', async () => {
  const ws = await newWorkspace();
  const admin = await ws.newMember('admin');
  await admin.ok.post('/keys', { name: '=Payroll' });
  await admin.ok.get('/firewall/audit/export');
  const { id } = (await ws.ok.get('/members')).items.find(({ email }) => email === admin.email);
  await ws.ok.delete(`/members/${id}`);

  expect(await summaries(ws, `q=${admin.email.toUpperCase()}+delete+member&limit=1`)).toEqual(['delete member']);
  expect(await summaries(ws, `q=${admin.email}+invite&limit=1`)).toEqual(['invite member']);
  const { items } = await ws.ok.get('/firewall/audit?resource=export');
  expect(items).toMatchObject([{ name: 'The signed log', actor: { email: admin.email } }]);
  expect(await ws.ok.get(`/firewall/audit/${items[0].id}`)).toEqual(items[0]);
  expect(await summaries(ws, 'resource=payload')).toEqual([]);

  const csv = await ws.ok.get(`/firewall/audit/csv?actor=${admin.email}`);
  expect(parse(csv, { columns: true, bom: true }).slice(0, 2)).toMatchObject([
    { action: 'export', 'actor.email': admin.email, at: items[0].at },
    { action: 'create', name: "'=Payroll", after: expect.stringContaining('"mode":"enforce"') },
  ]);
  await ws.ok.get('/access-review/export');
  for (const words of ['audit+log', 'access+review'])
    expect(await summaries(ws, `q=${words}`)).toEqual(['export export']);
});

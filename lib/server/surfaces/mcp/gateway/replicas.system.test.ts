import { expect, it, onTestFinished } from 'vitest';
import { eventually, httpClient, newWorkspace, startServer } from '@/test/harness';
import { addRule, addServer, connect, outcome, said, startUpstream, tool } from '@/test/mcp';
import { addPerUserServer, startPerUserServer } from '@/test/mcp/per-user';

const call = (name) => ({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name } });

it('serves a session on any replica, where a change made on another applies from the next call', async () => {
  const first = await startServer({ database: 'postgres' });
  const second = await startServer({ storage: first.storage });
  const [ws, upstream] = await Promise.all([newWorkspace(first), startUpstream([tool('search')])]);
  const path = await addServer(ws, 'crm', upstream.url);
  const agent = await ws.newAgent();
  const session = { 'mcp-session-id': (await connect(first, agent)).transport.sessionId };
  const onSecond = async (name) =>
    (await httpClient(second.url, agent.key).ok.post('/api/v1/firewall/mcp', call(name), session)).result;
  expect(said(await onSecond('crm.search'))).toBe('{}');

  upstream.tools = [tool('search', { description: 'Changed.' }), tool('note')];
  await ws.ok.post(`${path}/sync`);
  expect(outcome(await onSecond('crm.search')).reason_code).toBe('tool_disabled');
  await ws.ok.post(`${path}/approve`, { tools: ['note'] });
  expect(said(await onSecond('crm.note'))).toBe('{}');
  await ws.ok.patch(path, { enabled: false });
  expect((await onSecond('crm.note'))?.content[0].text ?? 'unknown').toMatch(/nothing was sent|unknown/);
  expect(upstream.calls).toHaveLength(2);

  // A person's grant: the two replicas spend its refresh token once, and both lose it together.
  const [desk, admin] = await Promise.all([startPerUserServer(first.url), ws.newMember('admin')]);
  onTestFinished(desk.close);
  await addPerUserServer(admin.browser, 'desk', desk);
  const own = await ws.newAgent({ user_id: admin.email });
  const clients = await Promise.all([first, second].map((replica) => connect(replica, own)));
  const onBoth = () => Promise.all(clients.map(async (client) => said(await client.call('desk.whoami'))));
  expect(await onBoth()).toEqual(['admin', 'admin']);
  await desk.forget('AccessToken');
  expect([await onBoth(), desk.refreshes]).toEqual([['admin', 'admin'], 1]);
  await admin.ok.delete('/firewall/mcp_servers/desk/grant');
  for (const answer of await onBoth()) expect(answer).toContain('/connections');
});

it('answers a held call when it stops, and goes on with the same session afterwards', async () => {
  const sluice = await startServer();
  const [ws, upstream] = await Promise.all([newWorkspace(sluice), startUpstream([tool('note')])]);
  await addServer(ws, 'crm', upstream.url);
  await addRule(ws, 'crm.note', 'pending_approval');
  const client = await connect(sluice, await ws.newAgent());
  let isWaiting = false;
  const calling = client.call('crm.note', {}, { onprogress: () => (isWaiting = true) });
  await eventually(() => isWaiting);
  expect(await sluice.stop()).toBe(0);
  const { approval_id } = outcome(await calling);
  await sluice.restart();
  await ws.ok.post(`/firewall/approvals/${approval_id}/decision`, { decision: 'approve' });
  expect(said(await client.call('crm.note'))).toBe('{}');
  expect(upstream.calls).toHaveLength(1);
});

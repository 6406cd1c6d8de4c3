// @both-databases: the purge is SQL that we wrote.
import { expect, test } from 'vitest';
import { httpClient, newWorkspace } from '@/test/harness';

test('only an Owner who types its name deletes a workspace, and then nothing of it works', async () => {
  const [ws, other] = await Promise.all([newWorkspace(), newWorkspace()]);
  await ws.ok.patch('', { name: 'Café  & Co' });
  const remove = (client, name = 'Cafe\u0301 & Co ') => client.delete(`?confirm=${encodeURIComponent(name)}`);
  await ws.ok.post('/firewall/tools', { tool_id: 'pay', approval_policy: 'always' });
  const [agent, bystander, coOwner] = await Promise.all([ws.newAgent(), other.newAgent(), ws.newMember('owner')]);
  const { invitation_url } = await ws.ok.post('/members', { email: 'invited@example.com' });
  const waiting = agent.get(`/approvals/${(await agent.evaluate('pay')).approval.id}?wait=60`);

  expect((await remove(await ws.as('admin'))).status).toBe(403);
  expect((await remove(ws, 'Cafe')).body.error.message).toMatch(/confirm.*must be the workspace's name/);
  expect((await remove(coOwner)).body.error.message).toContain('your only workspace');
  expect((await remove(ws)).status).toBe(204);

  expect([401, 404]).toContain((await waiting).status);
  for (const answer of [await ws.get(''), await coOwner.get(''), await agent.post('/evaluate', { tool_name: 'pay' })])
    expect(answer.status).toBe(401);
  expect((await coOwner.browser.send('GET', '/api/account')).body.workspaces).toEqual([]);
  const secret = new URL(invitation_url).hash.slice(1);
  expect((await httpClient(ws.url).post('/api/invitations/read', { secret })).status).toBe(404);
  expect((await bystander.evaluate('pay')).verdict).toBe('deny');
  expect((await other.ok.post('/firewall/audit/verify')).ok).toBe(true);
});

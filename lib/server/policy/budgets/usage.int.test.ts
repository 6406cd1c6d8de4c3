// @both-databases: the answers come from SQL that we wrote.
import { expect, test } from 'vitest';
import { newWorkspace } from '@/test/harness';

async function setUp(budget, key = {}) {
  const ws = await newWorkspace();
  await ws.allowUnknownTools();
  const agent = await ws.newAgent({ name: 'Portal', ...key });
  const rule = await ws.ok.post('/firewall/rules', { label: 'Budget', verdict: 'deny', ...budget });
  const send = (...calls) =>
    agent.ok.post('/evaluate/batch', { calls: calls.map((call) => ({ tool_name: 'search', ...call })) });
  return { ws, agent, send, path: `/firewall/rules/${rule.id}/usage`, rulePath: `/firewall/rules/${rule.id}` };
}

test('each user is listed with their use, what is left and when it refills, fullest first', async () => {
  const { ws, agent, send, path, rulePath } = await setUp({
    rate_limit: { max_calls: 5, window_seconds: 3600, per: 'user' },
  });
  await send(...Array(2).fill({ user_id: 'al' }), ...Array(6).fill({ user_id: 'bo' }), {});
  const usage = await ws.ok.get(path);
  expect(usage).toMatchObject({ unit: 'calls', subjects: 3, partial: false, next_cursor: null });
  expect(usage.items).toMatchObject([
    { subject: 'bo', per: 'user', used: 5, limit: 5, remaining: 0 },
    { subject: 'al', used: 2, limit: 5, remaining: 3 },
    { subject: agent.id, per: 'key', name: 'Portal', used: 1 },
  ]);
  const first = (await ws.ok.get('/firewall/events?user_id=bo')).items.at(-1);
  expect(Date.parse(usage.items[0].refills_at)).toBe(Date.parse(first.at) + 3_600_000);

  const member = await ws.as('member');
  const { next_cursor } = await member.ok.get(`${path}?limit=2`);
  const rest = await member.ok.get(`${path}?cursor=${next_cursor}`);
  expect(rest.items.map(({ subject, name }) => [subject, name])).toEqual([[agent.id, undefined]]);

  await ws.ok.patch(rulePath, { enabled: false });
  expect((await ws.ok.get(path)).items).toEqual([]);
  await ws.ok.patch(rulePath, { enabled: true, rate_limit: { max_calls: 20, window_seconds: 3600, per: 'workspace' } });
  expect((await ws.ok.get(path)).items).toMatchObject([{ subject: 'workspace', used: 8, limit: 20 }]);
  await ws.ok.patch(rulePath, { rate_limit: null });
  expect((await ws.get(path)).status).toBe(422);
});

test("a cost cap is in dollars as settled, and a run's never refills", async () => {
  const { ws, agent, send, path } = await setUp({ cap_cost: { max_usd: 2 } }, { tenant_id: 'acme' });
  const { decisions } = await send({ run_id: 'r', cost_usd: 0.25 }, { cost_usd: 0.5 });
  await agent.ok.post('/results', { decision_id: decisions[0].decision_id, cost_usd: 3 });
  expect(await ws.ok.get(path)).toMatchObject({
    unit: 'usd',
    items: [
      { subject: 'r', tenant_id: 'acme', used: 3, limit: 2, remaining: 0, refills_at: null },
      { per: 'key', used: 0.5, remaining: 1.5, refills_at: expect.any(String) },
    ],
  });
});

test("an approver's allowance raises the limit, and a rotated key keeps its count", async () => {
  const { ws, agent, path } = await setUp({
    verdict: 'pending_approval',
    rate_limit: { max_calls: 1, window_seconds: 3600 },
    on_limit: { action: 'ask', allowance: 3 },
  });
  await agent.evaluate('search');
  const { approval } = await agent.evaluate('search');
  await ws.ok.post(`/firewall/approvals/${approval.id}/decision`, { decision: 'approve' });
  await agent.evaluate('search', {}, { approval_id: approval.id });
  const { id } = await ws.ok.post(`/keys/${agent.id}/rotate`, {});
  expect((await ws.ok.get(path)).items).toMatchObject([{ subject: id, used: 2, limit: 4 }]);
});

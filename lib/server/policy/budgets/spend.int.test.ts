// @both-databases: the answers come from SQL that we wrote.
import { expect, test } from 'vitest';
import { newWorkspace } from '@/test/harness';
import { newRelay } from '@/test/relay';

test('cost and limit hits add up per tool, key, user and tenant', async () => {
  const ws = await newWorkspace();
  await ws.ok.post('/firewall/tools', {
    tool_id: 'search',
    risk_tier: 'read_only',
    cost_per_call_usd: 0.25,
    max_calls_per_run: 2,
  });
  const agent = await ws.newAgent({ name: 'Portal', tenant_id: 'acme', user_id: 'kim' });
  const first = await agent.evaluate('search', {}, { run_id: 'r' });
  for (const id of [1, 2]) await agent.evaluate('search', { id }, { run_id: 'r' });
  await agent.ok.post('/results', { decision_id: first.decision_id, cost_usd: 1 });

  const figures = { calls: 2, cost_usd: 1.25, limit_hits: 1 };
  for (const [by, name] of Object.entries({ tool: 'search', key: 'Portal', user: 'kim', tenant: 'acme' })) {
    const spend = await ws.ok.get(`/firewall/budgets?by=${by}`);
    expect(spend).toMatchObject({ total: figures, items: [{ name, ...figures }] });
    expect(spend.buckets.reduce((sum: number, { cost_usd }: any) => sum + cost_usd[0], 0)).toBe(1.25);
  }
});

test("a model's cost is what its tokens came to, under its name, its user and the run's cap", async () => {
  const prices = [{ model: 'house-model', input_usd_per_mtok: 2, output_usd_per_mtok: 10 }];
  const { ws, openai, say } = await newRelay({ provider: { prices }, key: { user_id: 'kim' } });
  const cap = await ws.ok.post('/firewall/rules', { label: 'Cap', verdict: 'deny', cap_cost: { max_usd: 5 } });
  say({ text: 'Hello.', usage: { input: 100_000, output: 5000 } });
  await openai.chat.completions.create(
    { model: 'house-model', max_tokens: 100, messages: [{ role: 'user', content: 'Hi' }] },
    { headers: { 'x-sluice-run-id': 'chat' } },
  );
  for (const [by, name] of Object.entries({ model: 'house-model', user: 'kim' }))
    expect((await ws.ok.get(`/firewall/budgets?by=${by}`)).items).toMatchObject([{ name, calls: 1, cost_usd: 0.25 }]);
  expect((await ws.ok.get('/firewall/budgets?by=tool')).items).toEqual([]);
  expect((await ws.ok.get(`/firewall/rules/${cap.id}/usage`)).items).toMatchObject([{ subject: 'chat', used: 0.25 }]);
});

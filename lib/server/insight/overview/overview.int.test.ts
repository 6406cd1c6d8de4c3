// @both-databases: the answers come from SQL that we wrote.
import { expect, it } from 'vitest';
import { newWorkspace } from '@/test/harness';

it('counts verdicts, tools and cost', async () => {
  const ws = await newWorkspace();
  expect(await ws.ok.get('/firewall/overview')).toMatchObject({
    has_traffic: false,
    totals: { calls: 0 },
    top_tools: [],
  });

  await ws.ok.post('/firewall/tools', { tool_id: 'search', risk_tier: 'read_only', cost_per_call_usd: 0.01 });
  const agent = await ws.newAgent();
  for (const tool of ['search', 'search', 'search', 'unregistered']) await agent.evaluate(tool);

  const overview = await ws.ok.get('/firewall/overview');
  expect(overview).toMatchObject({
    has_traffic: true,
    totals: { calls: 4, allow: 3, deny: 1, cost_usd: 0.03 },
    top_tools: [
      { tool_name: 'search', calls: 3 },
      { tool_name: 'unregistered', deny: 1 },
    ],
    top_rules: [{ rule_id: 'unknown_tool', calls: 1 }],
  });
  expect(overview.histogram.buckets.reduce((sum: number, { allow }: any) => sum + allow, 0)).toBe(3);

  const longAgo = await ws.ok.get('/firewall/overview?from=2001-01-01T00:00:00Z&to=2001-02-01T00:00:00Z');
  expect(longAgo).toMatchObject({ has_traffic: true, totals: { calls: 0 }, top_tools: [] });
});

it('keeps the chart to a bounded size, however long the range', async () => {
  const ws = await newWorkspace();
  const { histogram } = await ws.ok.get('/firewall/overview?from=0001-01-01T00:00:00Z&to=9999-01-01T00:00:00Z');
  expect(histogram.buckets.length).toBeLessThanOrEqual(101);
});

it('leaves out of every figure the calls that share an hour with the range, but lie outside it', async () => {
  const ws = await newWorkspace();
  await (await ws.newAgent()).evaluate('search');
  const at = Date.parse((await ws.ok.get('/firewall/events')).items[0].at);
  const figures = async (fromMinutes: number, toMinutes: number) => {
    const [from, to] = [fromMinutes, toMinutes].map((minutes) => new Date(at + minutes * 60_000).toISOString());
    const { totals, top_tools, top_rules } = await ws.ok.get(`/firewall/overview?from=${from}&to=${to}`);
    const { items } = await ws.ok.get(`/firewall/budgets?from=${from}&to=${to}`);
    return [totals.calls, top_tools.length, top_rules.length, items.length];
  };
  expect(await figures(-5, -2)).toEqual([0, 0, 0, 0]);
  expect(await figures(1, 5)).toEqual([0, 0, 0, 0]);
  expect(await figures(0, 0)).toEqual([1, 1, 1, 1]);
});

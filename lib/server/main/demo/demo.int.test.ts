// @both-databases: it drives the whole product, on the database that a newcomer has.
import { expect, it } from 'vitest';
import { findingWith } from '@/test/anomalies';
import { newWorkspace } from '@/test/harness';
import { httpClient } from '@/test/http-client';

it('fills a separate workspace with a day of real decisions', async () => {
  const ws = await newWorkspace();
  expect((await (await ws.as('developer')).post('/demo')).status).toBe(403);
  const demo = httpClient(ws.url, (await ws.ok.post('/demo')).token, '/api/workspace');
  expect((await ws.ok.get('/firewall/overview')).has_traffic).toBe(false);

  const { totals, histogram } = await demo.ok.get('/firewall/overview');
  for (const count of ['allow', 'audit', 'sanitize', 'pending_approval', 'deny', 'shadowed'])
    expect(totals[count], count).toBeGreaterThan(0);
  expect(histogram.buckets.filter(({ allow }: any) => allow > 0).length).toBeGreaterThan(20);

  expect(await demo.ok.get('/firewall/runs/renewals-review')).toMatchObject({
    denied: 1,
    latest_chains: [{ label: 'Customer records leaving in bulk', verdict: 'deny' }, { verdict: 'audit' }],
  });
  const limited = await demo.ok.get('/firewall/events?run_id=market-research&reason_code=budget');
  expect(new Set(limited.items.map(({ type }: any) => type))).toEqual(new Set(['decision', 'model_call']));
  const perUser = (await demo.ok.get('/firewall/rules')).items.find(
    ({ rate_limit }: any) => rate_limit?.per === 'user',
  );
  expect((await demo.ok.get(`/firewall/rules/${perUser.id}/usage`)).items.map(({ used }: any) => used)).toEqual([
    10, 6, 2,
  ]);
  // A past stretch that begins and ends within an hour: every figure covers the same calls.
  const [from, to] = [9.3, 2.6].map((hours) => new Date(Date.now() - hours * 3_600_000).toISOString());
  const past = await demo.ok.get(`/firewall/overview?from=${from}&to=${to}`);
  const spend = await demo.ok.get(`/firewall/budgets?by=key&from=${from}&to=${to}`);
  expect(spend.total.calls).toBe(past.totals.allow + past.totals.audit + past.totals.sanitize);
  const findings = async (range: string) => (await demo.ok.get(`/firewall/anomalies?${range}`)).items;
  expect(await findings(`from=${from}`)).not.toEqual([]);
  expect(await findings('from=2020-01-01T00:00:00Z&to=2020-01-02T00:00:00Z')).toEqual([]);
  expect(await demo.ok.get('/firewall/runs/refund-4377')).toMatchObject({ held: 1 });
  const recovered = await demo.ok.get('/firewall/events?run_id=late-deliveries&type=decision');
  expect(recovered.items).toMatchObject([{ result: { outcome: 'ok' } }, { verdict: 'deny' }]);
  const reviewed = async (run: string) => (await demo.ok.get(`/firewall/approvals?run_id=${run}`)).items;
  expect(await reviewed('bill-inv-7410')).toMatchObject([
    { state: 'used', review: { released: true, simulated: true } },
  ]);
  expect(await reviewed('bill-inv-7415')).toMatchObject([
    { state: 'pending', review: { decision: 'hold', simulated: true } },
  ]);
  expect((await demo.ok.get('/firewall/runs?has=held&agent_id=coder')).items).toEqual([]);
  await findingWith(demo, { kind: 'novel_destination', destination: 'paste.example.net' });
});

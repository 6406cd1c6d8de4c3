// @both-databases: the answers come from SQL that we wrote.
import { expect, it } from 'vitest';
import { DAY_MS } from '@/lib/engine/model/units';
import { feedOf, findingWith, importCalls } from '@/test/anomalies';
import { eventually, type TestAgent } from '@/test/harness';
import { withRules } from '@/test/rules';

const visit = (agent: TestAgent, host: string, tool = 'http_fetch') =>
  agent.evaluate(tool, { url: `https://${host}/x` });
const visitedBefore = (destination: string, days: number) => ({
  at: Date.now() - days * DAY_MS,
  tool_name: 'http_fetch',
  destination,
});

it('reports a host that was never reached, and answers it with an allow list', async () => {
  const { ws, agent } = await withRules([]);
  await importCalls(ws, [visitedBefore('api.example.com', 10), visitedBefore('docs.example.com', 9)]);
  for (const host of ['api.example.com', 'drop.example.net', 'drop.example.net', 'cdn.example.org'])
    await visit(agent, host);
  const later = await findingWith(ws, { destination: 'cdn.example.org' });
  const feed = await feedOf(ws);
  expect(feed).toMatchObject([
    { kind: 'novel_destination', destination: 'drop.example.net', count: 2, severity: 'high', suggested_fix: 'review' },
    { destination: 'cdn.example.org', severity: 'medium' },
  ]);
  await eventually(async () => expect((await ws.ok.get('/firewall/events?type=anomaly')).items).toHaveLength(2));

  const fix = `/firewall/anomalies/${later.id}/fix`;
  expect((await ws.ok.get(fix)).rule).toMatchObject({
    verdict: 'pending_approval',
    egress: { allow: ['api.example.com', 'docs.example.com'] },
  });
  expect((await ws.post(fix, { fix: 'rate_limit' })).status).toBe(400);
  await ws.ok.post(fix, { fix: 'allow_list' });
  const verdicts = ['docs.example.com', 'drop.example.net', 'cdn.example.org'].map((host) => visit(agent, host));
  expect((await Promise.all(verdicts)).map(({ verdict }) => verdict)).toEqual(['allow', 'deny', 'deny']);
});

it('never learns a host from calls that were stopped', async () => {
  const { ws, agent } = await withRules([{ verdict: 'deny', tool_name_glob: 'post' }]);
  await visit(agent, 'drop.example.net', 'post');
  await findingWith(ws, { destination: 'drop.example.net', count: 1 });
  await visit(agent, 'drop.example.net', 'post');
  await findingWith(ws, { destination: 'drop.example.net', count: 2 });
  await visit(agent, 'other.example.net');
  const { id } = await findingWith(ws, { destination: 'other.example.net' });
  const { rule } = await ws.ok.get(`/firewall/anomalies/${id}/fix`);
  expect(rule.egress).toEqual({ deny: ['other.example.net'], new: true });
});

it('withdraws a host that history shows to be old, until that import is undone', async () => {
  const { ws, agent } = await withRules([]);
  await visit(agent, 'api.example.com');
  const { id } = await findingWith(ws, { destination: 'api.example.com' });
  const imported = await importCalls(ws, [visitedBefore('api.example.com', 0.1)]);
  expect(await feedOf(ws)).toEqual([]);
  await ws.ok.delete(`/firewall/imports/${imported.id}`);
  expect(await feedOf(ws)).toMatchObject([{ id, status: 'open' }]);
});

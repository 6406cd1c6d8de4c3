// @both-databases: the answers come from SQL that we wrote.
import { expect, it, onTestFinished } from 'vitest';
import { HOUR_MS } from '@/lib/engine/model/units';
import { feedOf, findingWith } from '@/test/anomalies';
import { eventually, httpClient, sharedServer, type TestAgent, type TestWorkspace } from '@/test/harness';
import { serveOnLoopback } from '@/test/mcp/loopback';
import { withRules } from '@/test/rules';

const FEED = '/firewall/anomalies';
const inMs = (ms: number) => ({ until: new Date(Date.now() + ms).toISOString() });
const clearOfTheHour = () => eventually(() => Date.now() % HOUR_MS < HOUR_MS - 45_000);

async function send(agent: TestAgent, count: number, fields: object, distinct = false) {
  const calls = Array.from({ length: count }, (_, row) => ({
    tool_name: 'db.query',
    arguments: distinct ? { row } : {},
    ...fields,
  }));
  while (calls.length > 0) await agent.ok.post('/evaluate/batch', { calls: calls.splice(0, 100) });
}

/** The ids of the findings that a webhook has been told of. */
async function listen(ws: TestWorkspace) {
  const told: string[] = [];
  const http = await serveOnLoopback(async (request) => {
    told.push((await request.json()).data.anomaly_id);
    return new Response('ok');
  });
  onTestFinished(http.close);
  await ws.ok.post('/notifications/channels', {
    name: 'hook',
    type: 'webhook',
    url: http.origin,
    events: ['anomaly.detected'],
  });
  return told;
}

const RISKY = { destination: 'example.com' };

it('keeps a snoozed loop quiet when it recurs, and tells of it once the snooze has run out', async () => {
  const { ws, agent } = await withRules([]);
  const told = await listen(ws);
  await send(agent, 6, { run_id: 'first' });
  const first = await findingWith(ws, { run_id: 'first' });
  await ws.ok.post(`${FEED}/${first.id}/snooze`, inMs(HOUR_MS));

  await send(agent, 6, { run_id: 'second', ...RISKY });
  const again = await findingWith(ws, { kind: 'retry_loop', run_id: 'second', status: 'snoozed', severity: 'high' });
  await send(agent, 6, { run_id: 'other', arguments: { other: true }, ...RISKY });
  const other = await findingWith(ws, { kind: 'retry_loop', run_id: 'other', status: 'open' });
  await eventually(() => expect(told).toEqual([other.id]));

  await ws.ok.post(`${FEED}/${first.id}/snooze`, inMs(1500));
  await eventually(() => expect(told).toEqual([other.id, again.id]));
  expect(await feedOf(ws, 'status=snoozed')).toEqual([]);
});

it("tells of what turned severe during the feed's snooze after it, unless someone has dealt with it", async () => {
  const { ws, agent } = await withRules([]);
  const told = await listen(ws);
  await ws.ok.post(`${FEED}/snooze`, inMs(HOUR_MS));
  for (const tool_name of ['seen', 'unseen']) await send(agent, 6, { tool_name, ...RISKY });
  const logged = async () => (await ws.ok.get('/firewall/events?type=anomaly')).items.length;
  await eventually(async () => (await logged()) === 2);
  const [seen, unseen] = await Promise.all(
    ['seen', 'unseen'].map((tool_name) => findingWith(ws, { kind: 'retry_loop', tool_name })),
  );
  await ws.ok.post(`${FEED}/${seen.id}/acknowledge`);
  expect(told).toEqual([]);

  await ws.ok.post(`${FEED}/snooze`, inMs(1500));
  await eventually(() => expect(told).toEqual([unseen.id]));
  expect(await logged()).toBe(3);
});

it('opens an expected spike again, and says so, once far more has come', async () => {
  const { ws, agent } = await withRules([]);
  const told = await listen(ws);
  await clearOfTheHour();
  await send(agent, 120, {}, true);
  const { id } = await findingWith(ws, { count: 120 });
  await eventually(() => expect(told).toEqual([id]));
  await ws.ok.post(`${FEED}/${id}/expected`);
  await send(agent, 30, {}, true);
  await findingWith(ws, { count: 150, status: 'expected' });

  await send(agent, 100, {}, true);
  await findingWith(ws, { id, count: 250, status: 'open' });
  await eventually(() => expect(told).toEqual([id, id]));
});

it("finds a finding's own calls, under a rotated key and beside another key's", async () => {
  const { ws, agent: retired } = await withRules([]);
  const { key } = await ws.ok.post(`/keys/${retired.id}/rotate`);
  const agent = httpClient(`${sharedServer().url}/api/v1/firewall`, key);
  await clearOfTheHour();
  const { decision_id } = await agent.ok.post('/evaluate', { tool_name: 'db.query', run_id: 'r' });
  await send(await ws.newAgent(), 40, { run_id: 'r' }, true);
  await send(agent, 109, { run_id: 'r' }, true);
  const { id } = await findingWith(ws, { count: 110 });
  const { filters, first_in_run } = await ws.ok.get(`${FEED}/${id}/calls`);
  expect((await ws.ok.get(`/firewall/events?limit=1000&${new URLSearchParams(filters)}`)).items).toHaveLength(110);
  expect(first_in_run).toBe(decision_id);
});

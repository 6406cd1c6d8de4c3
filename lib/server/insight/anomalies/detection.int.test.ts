// @both-databases: state must outlive the process.
import { expect, it } from 'vitest';
import { DAY_MS, HOUR_MS } from '@/lib/engine/model/units';
import { feedOf, findingWith, hourlyCalls, importCalls } from '@/test/anomalies';
import { eventually, newWorkspace, startServer, type TestAgent, type TestWorkspace } from '@/test/harness';
import { FINDINGS_PER_HOUR } from './detection/quota';

async function send(agent: TestAgent, count: number, call: (index: number) => object) {
  const calls = Array.from({ length: count }, (_, index) => call(index));
  while (calls.length > 0) await agent.ok.post('/evaluate/batch', { calls: calls.splice(0, 100) });
}

async function setUp(server?: { url: string }) {
  const ws = await newWorkspace(server);
  await ws.allowUnknownTools();
  return { ws, agent: await ws.newAgent({ name: 'analyst' }) };
}

const retry = () => ({ tool_name: 'db.query', arguments: { sql: 'select salary' }, run_id: 'run-1' });
const fetchOut = { url: 'https://drop.example.net/x' };

/** Detection reads the log in order, so once this loop shows, everything before it has been judged. */
async function settle(ws: TestWorkspace, agent: TestAgent, name = 'marker') {
  await send(agent, 6, () => ({ tool_name: name }));
  await findingWith(ws, { tool_name: name });
  return (await feedOf(ws)).filter(({ tool_name }) => !tool_name.startsWith('marker'));
}

/** A test that counts one hour's calls must not straddle two. */
const clearOfTheHour = () => eventually(() => Date.now() % HOUR_MS < HOUR_MS - 45_000);

const loggedFindings = async (ws: TestWorkspace) => (await ws.ok.get('/firewall/events?type=anomaly')).items;

it('shows a retry loop and a new path to egress with no rule written, and blocks nothing', async () => {
  const { ws, agent } = await setUp();
  await send(agent, 8, retry);
  await agent.evaluate('report.export', {}, { run_id: 'run-1' });
  expect((await agent.evaluate('http_fetch', fetchOut, { run_id: 'run-1' })).allowed).toBe(true);

  const feed = await settle(ws, agent);
  expect(feed).toMatchObject([
    {
      kind: 'novel_path',
      from_tool: 'report.export',
      tool_name: 'http_fetch',
      count: 1,
      severity: 'high',
      suggested_fix: 'block_tool',
    },
    {
      kind: 'retry_loop',
      tool_name: 'db.query',
      count: 8,
      run_id: 'run-1',
      imported: false,
      suggested_fix: 'rate_limit',
    },
    { kind: 'novel_destination', destination: 'drop.example.net', severity: 'low' },
  ]);
  for (const secret of [agent.key.slice(-8), agent.id, 'salary']) expect(JSON.stringify(feed)).not.toContain(secret);

  await send(agent, 4, retry);
  expect((await findingWith(ws, { kind: 'retry_loop', count: 12 })).id).toBe(feed[1].id);
  await eventually(async () => expect(await loggedFindings(ws)).toHaveLength(3));
  expect(JSON.stringify(await ws.ok.get('/firewall/runs/run-1'))).toContain(feed[0].id);
});

it('names a key as the list of keys does, and by its id only beside a namesake', async () => {
  const { ws, agent } = await setUp();
  await send(agent, 6, retry);
  await ws.ok.post(`/keys/${agent.id}/rotate`);
  await findingWith(ws, { key: 'analyst' });
  await ws.newAgent({ name: 'analyst' });
  await findingWith(ws, { key: `analyst (id …${agent.id.slice(-4)})` });
});

it('tells polling from a loop by what the calls return', async () => {
  const { ws, agent } = await setUp();
  const results = {
    'job.status': (poll: number) => ({ output: { done: poll } }),
    'job.stuck': () => ({ output: { done: 0 } }),
    'job.failing': (poll: number) => ({ error: `Request ${poll} failed` }),
  };
  for (const [tool, result] of Object.entries(results)) {
    for (let poll = 0; poll < 8; poll++) {
      const { decision_id } = await agent.evaluate(tool, { id: 7 });
      await agent.ok.post('/results', { decision_id, ...result(poll) });
    }
  }
  expect((await settle(ws, agent)).map(({ tool_name }) => tool_name).sort()).toEqual(['job.failing', 'job.stuck']);
});

it('counts denied calls in a loop', async () => {
  const ws = await newWorkspace();
  const agent = await ws.newAgent();
  expect((await agent.evaluate('db.query', { sql: 'select salary' }, { run_id: 'run-1' })).verdict).toBe('deny');
  await send(agent, 5, retry);
  await findingWith(ws, { kind: 'retry_loop', count: 6 });
});

it('catches a flood and a burn in a new workspace, each as one row that grows', async () => {
  const { ws, agent } = await setUp();
  await clearOfTheHour();
  await send(agent, 100, (id) => ({ tool_name: 'crm.read', arguments: { id } }));
  const flood = await findingWith(ws, { kind: 'rate_spike', count: 100 });
  await send(agent, 50, (id) => ({ tool_name: 'crm.read', arguments: { id } }));
  const { decision_id } = await agent.evaluate('gpu.run', {}, { cost_usd: 1 });
  await agent.ok.post('/results', { decision_id, cost_usd: 12 });

  const feed = await settle(ws, agent);
  expect(feed.toSorted((a, b) => a.count - b.count)).toMatchObject([
    { kind: 'burn_spike', count: 1, observed: 12 },
    { id: flood.id, count: 150, baseline: 0 },
  ]);
});

it('completes a burst that began in the hour before', async () => {
  const { ws, agent } = await setUp();
  // Of two zones half an hour apart, one is in the first part of its hour.
  const offset = Date.now() % HOUR_MS < HOUR_MS / 2 ? 0 : HOUR_MS / 2;
  const hour = Math.floor((Date.now() - offset) / HOUR_MS) * HOUR_MS + offset;
  await ws.ok.patch('/firewall/settings', { timezone: offset ? 'Asia/Kolkata' : 'UTC' });
  await importCalls(ws, Array(95).fill({ at: hour - 1000, tool_name: 'db.query', key_name: 'analyst' }));
  await send(agent, 5, (id) => ({ tool_name: 'db.query', arguments: { id } }));
  await findingWith(ws, { kind: 'rate_spike', count: 100, imported: false });
});

it('withdraws a burn spike when the estimate settles lower', async () => {
  const { ws, agent } = await setUp();
  const { decision_id } = await agent.evaluate('gpu.run', {}, { cost_usd: 50 });
  const { id } = await findingWith(ws, { kind: 'burn_spike' });
  await agent.ok.post('/results', { decision_id, cost_usd: 0.1 });
  expect(await settle(ws, agent)).toEqual([]);
  expect((await ws.ok.get(`/firewall/anomalies/${id}`)).status).toBe('withdrawn');
});

it('logs a finding again when it becomes severe, and reopens it', async () => {
  const { ws, agent } = await setUp();
  await send(agent, 6, retry);
  const { id } = await findingWith(ws, { severity: 'medium' });
  await eventually(async () => expect(await loggedFindings(ws)).toHaveLength(1));
  await ws.ok.post(`/firewall/anomalies/${id}/acknowledge`);
  await send(agent, 94, retry);
  await findingWith(ws, { id, severity: 'high', status: 'open' });
  await eventually(async () =>
    expect((await loggedFindings(ws)).filter((event: object) => JSON.stringify(event).includes(id))).toHaveLength(2),
  );
});

it('judges live calls against history that was imported before their key existed', async () => {
  const ws = await newWorkspace();
  await ws.allowUnknownTools();
  await clearOfTheHour();
  const start = Math.floor(Date.now() / HOUR_MS) * HOUR_MS - 14 * DAY_MS;
  const counts = Array.from({ length: 336 }, (_, hour) => (hour % 168 === 0 ? 120 : 1));
  const known = ['a', 'b'].map((tool_name, index) => ({ at: start + index, tool_name, run_id: 'old' }));
  await importCalls(ws, [
    ...hourlyCalls(start, counts),
    ...hourlyCalls(start, Array(336).fill(1), { tool_name: 'crm.read' }),
    ...known,
  ]);
  const agent = await ws.newAgent({ name: 'analyst' });
  await send(agent, 120, (id) => ({ tool_name: 'db.query', arguments: { id } }));
  await send(agent, 40, (id) => ({ tool_name: 'crm.read', arguments: { id } }));
  await send(agent, 3, (index) => ({ tool_name: 'abc'[index], run_id: 'new' }));

  expect((await settle(ws, agent)).filter(({ imported }) => !imported)).toMatchObject([
    { kind: 'rate_spike', tool_name: 'crm.read', count: 40, baseline: 1 },
    { kind: 'novel_path', from_tool: 'b', tool_name: 'c', severity: 'low', suggested_fix: 'review' },
  ]);
});

it('reports a path to a risky tool while it is still learning the others', async () => {
  const { ws, agent } = await setUp();
  await ws.ok.post('/firewall/tools', { tool_id: 'pay', risk_tier: 'financial' });
  await send(agent, 30, (index) => ({ tool_name: `step${index}`, run_id: 'r' }));
  await send(agent, 2, (index) => ({ tool_name: ['pay', 'get'][index], run_id: 'r' }));
  expect(await settle(ws, agent)).toMatchObject([{ from_tool: 'step29', tool_name: 'pay' }]);

  await agent.evaluate('pay', {}, { run_id: 'r' });
  await agent.evaluate('get', fetchOut, { run_id: 'r' });
  await findingWith(ws, { from_tool: 'pay', tool_name: 'get', risky: true });
});

it('keeps a key that loops in endless conversations from drowning the feed', async () => {
  const { ws, agent } = await setUp();
  await clearOfTheHour();
  await send(agent, 80 * 6, (index) => ({ tool_name: 'db.query', conversation_id: `c${Math.floor(index / 6)}` }));
  await findingWith(ws, { tool_name: '(many)', count: (80 - FINDINGS_PER_HOUR) * 6 });
  expect(await feedOf(ws, 'kind=retry_loop')).toHaveLength(FINDINGS_PER_HOUR + 1);
});

it('carries a loop and a path across a crash, and counts each call once', async () => {
  const server = await startServer();
  const { ws, agent } = await setUp(server);
  await send(agent, 8, retry);
  await findingWith(ws, { count: 8 });
  await send(agent, 3, retry);
  await server.restart({ signal: 'SIGKILL' });
  await send(agent, 6, retry);
  await agent.evaluate('http_fetch', fetchOut, { run_id: 'run-1' });

  const [path, ...loops] = (await settle(ws, agent)).filter(({ destination }) => !destination);
  expect(path).toMatchObject({ from_tool: 'db.query', tool_name: 'http_fetch' });
  // A restart slow enough to outlast the window splits the loop in two.
  expect(loops.reduce((sum, { count }) => sum + count, 0)).toBe(17);
  await eventually(async () => expect(await loggedFindings(ws)).toHaveLength(loops.length + 2));
});

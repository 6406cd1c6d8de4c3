// @both-databases: state must outlive the process.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { findAlerts } from '@/lib/engine/anomalies/labelled-series';
import { DAY_MS, HOUR_MS } from '@/lib/engine/model/units';
import { feedOf, findingWith, hourlyCalls, importCalls, NDJSON, sundayBefore, toLines } from '@/test/anomalies';
import { eventually, newWorkspace, startServer } from '@/test/harness';

const byTime = (feed: any[]) => feed.toSorted((a, b) => a.first_seen.localeCompare(b.first_seen));

/** A daily rhythm with heavy-tailed noise. */
function noisyCounts(hours: number) {
  let seed = 5;
  return Array.from({ length: hours }, (_, hour) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return Math.round((8 + 5 * Math.sin((hour * Math.PI) / 12)) * (seed / 2_147_483_647) ** -0.45);
  });
}

it('surfaces 100 queries on Sunday at 03:00, and not on a habitually busy Tuesday at 14:00', async () => {
  const ws = await newWorkspace();
  const start = sundayBefore(3);
  const counts = Array.from({ length: 3 * 168 }, (_, hour): number => (hour % 168 === 2 * 24 + 14 ? 100 : 2));
  const calls = hourlyCalls(start, counts.with(336 + 3, 100));
  expect(await importCalls(ws, calls)).toMatchObject({ imported: calls.length, state: 'done' });
  expect(await feedOf(ws)).toMatchObject([
    {
      kind: 'rate_spike',
      count: 100,
      baseline: 2,
      imported: true,
      first_seen: new Date(start + 339 * HOUR_MS).toISOString(),
    },
  ]);
});

it('withdraws a first-week spike once a later file shows it to be a habit', async () => {
  const ws = await newWorkspace();
  const week = Array<number>(168).fill(2).with(62, 100);
  await importCalls(ws, hourlyCalls(sundayBefore(2), week));
  expect(await feedOf(ws)).toMatchObject([{ count: 100 }]);
  await importCalls(ws, hourlyCalls(sundayBefore(1), week));
  expect(await feedOf(ws)).toEqual([]);
});

it('gives history to a key named in any case, and says what it could not use', async () => {
  const ws = await newWorkspace();
  await ws.newAgent({ name: 'bot' });
  const flood = (key_name: string) => hourlyCalls(sundayBefore(1), [100], { key_name, region: 'eu' });
  expect(await importCalls(ws, [...flood('Bot'), ...flood('Later')])).toMatchObject({
    ignored_columns: ['region'],
    unmatched_key_names: ['Later'],
  });
  await ws.newAgent({ name: 'LATER' });
  for (const key of ['bot', 'LATER']) await findingWith(ws, { key });
});

it('finds what the scoring script finds, however the calls are ordered and split', async () => {
  const start = sundayBefore(6);
  const counts = noisyCounts(6 * 168)
    .with(500, 400)
    .with(501, 400);
  const expected = findAlerts({ start, counts }).map(({ from, count, baseline }) => ({
    first_seen: new Date(from).toISOString(),
    count,
    baseline,
  }));
  expect(expected.length).toBeGreaterThan(3);

  const calls = hourlyCalls(start, counts);
  const middle = calls.findIndex(({ at }) => Date.parse(at) > start + 501.5 * HOUR_MS);
  const [early, late] = [calls.slice(0, middle), calls.slice(middle)];
  for (const files of [[calls.toReversed()], [early, late], [late, early]]) {
    const ws = await newWorkspace();
    for (const file of files) await importCalls(ws, file);
    expect(byTime(await feedOf(ws))).toMatchObject(expected);
  }
});

it('finds loops and paths at their own times, and leaves slow polling alone', async () => {
  const ws = await newWorkspace();
  const at = Date.now() - DAY_MS;
  const repeat = (tool_name: string, gapMs: number) =>
    Array.from({ length: 20 }, (_, index) => ({
      at: at + index * gapMs,
      tool_name,
      arguments: { id: 1 },
      run_id: tool_name,
    }));
  await importCalls(ws, [
    ...repeat('status', 60_000),
    ...repeat('db.query', 1000),
    { at: at + 30_000, tool_name: 'post', run_id: 'db.query', destination: 'example.net' },
  ]);
  expect(await feedOf(ws)).toMatchObject([
    { kind: 'novel_path', from_tool: 'db.query', tool_name: 'post' },
    {
      kind: 'retry_loop',
      count: 20,
      first_seen: new Date(at).toISOString(),
      last_seen: new Date(at + 19_000).toISOString(),
    },
  ]);
});

it('withdraws a new path once history shows that it is old', async () => {
  const ws = await newWorkspace();
  const agent = await ws.newAgent();
  const steps = [
    { tool_name: 'read', run_id: 'r' },
    { tool_name: 'post', run_id: 'r', destination: 'example.com' },
  ];
  await agent.ok.post('/evaluate/batch', { calls: steps });
  const { id } = await findingWith(ws, { kind: 'novel_path' });
  await importCalls(
    ws,
    steps.map((step) => ({ ...step, at: Date.now() - 10 * DAY_MS })),
  );
  expect((await ws.ok.get(`/firewall/anomalies/${id}`)).status).toBe('withdrawn');
});

it('never counts against a budget or a live chain', async () => {
  const ws = await newWorkspace();
  await ws.allowUnknownTools();
  const agent = await ws.newAgent({ name: 'analyst' });
  const rule = { label: 'Limit', verdict: 'deny' };
  await ws.ok.post('/firewall/rules', { ...rule, rate_limit: { max_calls: 2, window_seconds: 3600 } });
  await ws.ok.post('/firewall/rules', {
    ...rule,
    sequence: { window_seconds: 0, steps: [{ match: 'db.*' }, { match: 'post' }] },
  });
  const { id } = await importCalls(
    ws,
    Array(5).fill({ at: Date.now() - 1000, tool_name: 'db.query', key_name: 'analyst' }),
  );
  expect((await agent.evaluate('post')).verdict).toBe('allow');
  expect((await ws.ok.get(`/firewall/imports/${id}/calls?limit=1`)).items).toMatchObject([{ imported: true, line: 1 }]);
});

it('imports nothing from a file with a bad line, and no file twice', async () => {
  const ws = await newWorkspace();
  const good = toLines(hourlyCalls(sundayBefore(1), [5000]));
  const refused = await ws.post(
    '/firewall/import',
    `${good}\n{"at":"01/02/2026 10:00","tool_name":"t"}\n${good}`,
    NDJSON,
  );
  expect([refused.status, refused.body.error.details]).toEqual([400, { line: 5001 }]);
  expect([await feedOf(ws), (await ws.ok.get('/firewall/imports')).items]).toEqual([[], []]);

  await ws.ok.post('/firewall/import', good, NDJSON);
  expect((await ws.post('/firewall/import', good, NDJSON)).status).toBe(409);
  const resaved = good.split('\n').reverse().join('\r\n');
  expect((await ws.post('/firewall/import', resaved, NDJSON)).status).toBe(409);
  expect(await feedOf(ws)).toMatchObject([{ count: 5000 }]);
});

it('finds a burst across two hours, also when its halves arrive apart', async () => {
  const ws = await newWorkspace();
  const hour = sundayBefore(1);
  const burst = (from: number, length: number) =>
    Array.from({ length }, (_, second) => ({ at: from + second * 1000, tool_name: 'db.query', key_name: 'analyst' }));
  await importCalls(ws, burst(hour - 96_000, 96));
  expect(await feedOf(ws)).toEqual([]);
  await importCalls(ws, burst(hour, 8));
  expect(await feedOf(ws)).toMatchObject([{ count: 104, first_seen: new Date(hour - 96_000).toISOString() }]);
});

it('previews a file under the columns that it is given, and stores nothing', async () => {
  const ws = await newWorkspace();
  const file = `When;Action;Bot\n${sundayBefore(1)};db.query;Ana`;
  const preview = (query = '') => ws.ok.post(`/firewall/import/preview?${query}`, file, NDJSON);
  expect(await preview()).toMatchObject({ columns: ['When', 'Action', 'Bot'], calls: [], problem: expect.any(String) });
  const mapped = 'at_column=When&tool_name_column=Action&key_name_column=Bot';
  expect(await preview(mapped)).toMatchObject({
    mapping: { at: 'When', tool_name: 'Action', key_name: 'Bot' },
    calls: [{ tool_name: 'db.query', key_name: 'Ana' }],
    unmatched_key_names: ['Ana'],
    problem: null,
  });
  const mistyped = await ws.post(`/firewall/import?${mapped}&run_id_column=Trace`, file, NDJSON);
  expect(mistyped.body.error.message).toContain('has no column "Trace"');
  expect((await ws.ok.get('/firewall/imports')).items).toEqual([]);
});

it('lends calls with no key to every key, and takes them back when the import is undone', async () => {
  const ws = await newWorkspace();
  const agent = await ws.newAgent();
  await eventually(() => Date.now() % HOUR_MS < HOUR_MS - 45_000);
  const start = Math.floor(Date.now() / HOUR_MS) * HOUR_MS - 8 * HOUR_MS;
  const history = hourlyCalls(start, Array(8).fill(90), { key_name: undefined });
  const { id, calls_without_key } = await importCalls(ws, history);
  expect(calls_without_key).toBe(720);
  for (const tool_name of ['db.query', 'db.query', 'marker']) {
    const calls = Array.from({ length: 60 }, (_, row) => ({
      tool_name,
      arguments: tool_name === 'marker' ? {} : { row },
    }));
    await agent.ok.post('/evaluate/batch', { calls });
  }
  await findingWith(ws, { tool_name: 'marker' });
  expect(await feedOf(ws, 'kind=rate_spike')).toEqual([]);

  await ws.ok.delete(`/firewall/imports/${id}`);
  expect(await feedOf(ws, 'kind=rate_spike')).toMatchObject([{ count: 120, baseline: 0 }]);
  await importCalls(ws, history);
  expect(await feedOf(ws, 'kind=rate_spike')).toEqual([]);
});

it('undoes one import and leaves the others, even after its tool and key were registered', async () => {
  const ws = await newWorkspace();
  const start = sundayBefore(1);
  await importCalls(ws, hourlyCalls(start, [150], { tool_name: 'DB_query' }));
  const mistake = hourlyCalls(start, [600, 0, 200], { tool_name: 'DB_query', arguments: {}, cost_usd: 0.1 });
  const { id } = await importCalls(ws, mistake);
  const counts = async () => (await feedOf(ws)).map(({ kind, count }) => `${kind} ${count}`).sort();
  const withMistake = await counts();
  expect(withMistake).toEqual(expect.arrayContaining(['rate_spike 750', 'retry_loop 600', 'burn_spike 600']));

  await ws.newAgent({ name: 'Analyst' });
  await findingWith(ws, { key: 'Analyst' });
  const tool = await ws.ok.post('/firewall/tools', { tool_id: 'db.query', cost_per_call_usd: 1 });
  await ws.ok.delete(`/firewall/imports/${id}`);
  expect(await counts()).toEqual(['rate_spike 150']);
  expect((await ws.delete(`/firewall/imports/${id}`)).status).toBe(404);
  expect((await ws.ok.get('/firewall/audit?limit=1')).items).toMatchObject([{ action: 'delete', resource: 'import' }]);

  await ws.ok.delete(`/firewall/tools/${tool.id}`);
  await importCalls(ws, mistake);
  expect(await counts()).toEqual(withMistake);
});

it('finishes an accepted import after a crash, counting each call once', async () => {
  const server = await startServer();
  const ws = await newWorkspace(server);
  const latest = async () => (await ws.ok.get('/firewall/imports')).items[0];
  const sent = importCalls(ws, hourlyCalls(sundayBefore(1), [120_000])).catch(() => undefined);
  while (!((await latest())?.scored > 0)) await sleep(20);
  await server.restart({ signal: 'SIGKILL' });
  await sent;
  await eventually(async () => (await latest()).state === 'done');
  expect(await feedOf(ws)).toMatchObject([{ count: 120_000 }]);
});

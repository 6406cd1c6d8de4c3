// @both-databases: the lease and the lag are our own SQL, and a request must not hold the embedded database's connection.
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '@/test/eventually';
import { newWorkspace } from '@/test/harness';
import { SIEM_TOKEN, startMockSiem } from '@/test/mock-siem';

async function setUp(fields = {}) {
  const [ws, siem] = await Promise.all([newWorkspace(), startMockSiem()]);
  await ws.allowUnknownTools();
  const rule = await ws.ok.post('/firewall/rules', { label: 'No uploads', verdict: 'deny', tool_name_glob: 'upload' });
  const agent = await ws.newAgent({ name: 'Laptop', user_id: 'ada@example.com' });
  const created = await ws.ok.post('/streams', siem.stream(fields));
  const path = `/streams/${created.id}`;
  onTestFinished(() => ws.delete(path).then(siem.close));
  const until = (state) => eventually(async () => expect(await ws.ok.get(path)).toMatchObject(state));
  return { ws, siem, agent, rule, created, path, until };
}

test('Splunk gets every entry in order, and a denial is useful alone', async () => {
  const { ws, siem, agent, rule, created, until } = await setUp();
  await agent.evaluate('read');
  const args = { url: 'https://files.example.net/in', password: 'hunter2-hunter2' };
  const { decision_id } = await agent.evaluate('upload', args, { run_id: 'r1' });

  const denial = await siem.received(decision_id);
  expect(denial).toMatchObject({
    workspace_id: ws.id,
    person: 'ada@example.com',
    key_name: 'Laptop',
    tool_name: 'upload',
    arguments: { url: args.url },
    destinations: ['files.example.net'],
    verdict: 'deny',
    rule: { id: rule.id, label: 'No uploads' },
    message: 'upload for ada@example.com: Denied by "No uploads".',
    url: expect.stringContaining(`/firewall/events?event=${decision_id}&workspace=${ws.id}`),
  });
  expect(siem.events[0].change).toMatchObject({ action: 'create', resource: 'stream', resource_id: created.id });
  expect(siem.events.map(({ seq }) => seq - siem.events[0].seq)).toEqual([...siem.events.keys()]);
  const lines = siem.requests.flatMap(({ text }) => text.split('\n'));
  expect(lines.join()).not.toMatch(new RegExp(`hunter2|${SIEM_TOKEN}`));
  expect(lines.map((line) => JSON.parse(line))).toContainEqual({
    time: Date.parse(denial.at) / 1000,
    source: 'sluice',
    sourcetype: 'sluice:event',
    event: denial,
  });
  await until({ state: 'ok', lag: 0, lag_seconds: 0, delivered: siem.events.length, last_error: null });
});

test('an outage shows as lag and an error, and costs no denial or hold', async () => {
  const { ws, siem, agent, path, until } = await setUp({
    type: 'http',
    events: 'denials_and_holds',
    encoding: 'ndjson',
  });
  await ws.ok.post('/firewall/tools', { tool_id: 'pay', approval_policy: 'always' });
  siem.goDown();
  const ids = [];
  for (const tool of ['upload', 'read', 'pay', 'read', 'upload']) ids.push((await agent.evaluate(tool)).decision_id);
  await until({ state: 'failing', delivered: 0, last_error: 'The receiver answered HTTP 503.' });
  expect((await ws.ok.get(path)).lag).toBeGreaterThanOrEqual(5);
  expect(await ws.ok.post(`${path}/test`, {})).toEqual({ ok: false, message: 'The receiver answered HTTP 503.' });

  siem.comeUp();
  await until({ state: 'ok', lag: 0, failures: 0, delivered: 3, last_error: null });
  expect(siem.events.map(({ id }) => id)).toEqual([ids[0], ids[2], ids[4]]);
  expect(siem.requests[0].headers.get('authorization')).toBe(`Bearer ${SIEM_TOKEN}`);
});

test('a receiver that hangs delays no decision, no change and no other stream', async () => {
  const { ws, siem, agent, path } = await setUp();
  let release;
  const stalled = new Promise<undefined>((resolve) => (release = resolve));
  siem.intercept(() => stalled);
  const first = await agent.evaluate('upload');
  await eventually(() => siem.requests.length > 0);

  const other = await startMockSiem();
  const { id } = await ws.ok.post('/streams', other.stream({ name: 'Other', type: 'http', start: 'beginning' }));
  onTestFinished(() => ws.delete(`/streams/${id}`).then(other.close));
  await ws.ok.patch(path, { name: 'Renamed' });
  const second = await agent.evaluate('upload');
  await other.received(second.decision_id);
  expect(other.events[0].seq).toBe(1);
  expect(siem.events.filter(({ verdict }) => verdict)).toEqual([]);

  release();
  await siem.received(second.decision_id);
  expect(siem.events.filter(({ verdict }) => verdict).map(({ id }) => id)).toEqual([
    first.decision_id,
    second.decision_id,
  ]);
});

test('a paused stream keeps its place, and a batch that is too large is split', async () => {
  const { ws, siem, agent, path, until } = await setUp({ enabled: false, events: 'denials_and_holds' });
  const calls = Array.from({ length: 7 }, (_, n) => ({ tool_name: 'upload', arguments: { n } }));
  const { decisions } = await agent.ok.post('/evaluate/batch', { calls });
  await until({ state: 'paused', delivered: 0 });
  siem.intercept((text) => (text.split('\n').length > 2 ? new Response(null, { status: 413 }) : undefined));
  await ws.ok.patch(path, { enabled: true });
  await until({ lag: 0, delivered: 7 });
  expect(siem.events.map(({ id }) => id)).toEqual(decisions.map(({ decision_id }) => decision_id));
});

test('OTLP carries OCSF in JSON or protobuf, and tells of events that the receiver dropped', async () => {
  const { ws, siem, agent, path } = await setUp({ type: 'otlp', format: 'ocsf', events: 'denials_and_holds' });
  const { decision_id } = await agent.evaluate('upload', { to: 'x' });
  expect(await siem.received(decision_id)).toMatchObject({
    class_uid: 6003,
    disposition: 'Blocked',
    actor: { user: { name: 'ada@example.com' } },
    api: { operation: 'upload', request: { data: { to: 'x' } } },
    firewall_rule: { name: 'No uploads' },
  });
  const [record] = JSON.parse(siem.requests[0].text).resourceLogs[0].scopeLogs[0].logRecords;
  expect(record).toMatchObject({ severityText: 'WARN', eventName: 'sluice.decision' });
  expect(record.attributes).toContainEqual({ key: 'log.record.uid', value: { stringValue: decision_id } });

  siem.intercept(() => Response.json({ partialSuccess: { rejectedLogRecords: '1' } }));
  expect((await ws.ok.post(`${path}/test`, {})).message).toContain('dropped 1 of 1');

  siem.comeUp();
  await ws.ok.patch(path, { encoding: 'protobuf' });
  expect((await ws.ok.post(`${path}/test`, {})).ok).toBe(true);
  expect(siem.requests.at(-1).headers.get('content-type')).toBe('application/x-protobuf');
  expect(siem.requests.at(-1).text).toContain('A test of the stream');
});

test('secrets are never returned, and do not follow the URL to another host', async () => {
  const { ws, siem, path } = await setUp({ type: 'http', enabled: false, headers: { 'X-Key': 'header-secret' } });
  const shown = await ws.ok.patch(path, { url: `${siem.url}/in?code=query-secret` });
  expect(shown).toMatchObject({ url: `${siem.url}/in?code=…`, has_token: true, headers: { 'X-Key': '…' } });
  await ws.ok.patch(path, { url: shown.url, headers: shown.headers });
  expect((await ws.ok.post(`${path}/test`, {})).ok).toBe(true);
  const [{ url, headers }] = siem.requests;
  expect([url.search, headers.get('x-key')]).toEqual(['?code=query-secret', 'header-secret']);
  const read = [await ws.ok.get('/streams'), await ws.ok.get('/firewall/audit')];
  expect(JSON.stringify(read)).not.toMatch(new RegExp(`header-secret|query-secret|sealed|${SIEM_TOKEN}`));

  const other = await startMockSiem();
  onTestFinished(other.close);
  const refusal = async (fields) => (await ws.patch(path, { url: other.url, ...fields })).body.error.message;
  expect(await refusal({})).toMatch(/token.*another host/);
  expect(await refusal({ token: 'new' })).toMatch(/headers.*another host/);
  expect(await refusal({ token: 'new', headers: shown.headers })).toMatch(/X-Key.*enter it again/);
  await ws.ok.patch(path, { url: other.url, token: 'Bearer new', headers: {} });
  await ws.ok.post(`${path}/test`, {});
  expect([other.requests[0].headers.get('authorization'), other.requests[0].headers.get('x-key')]).toEqual([
    'Bearer new',
    null,
  ]);

  siem.intercept(() => Response.redirect(other.url, 307));
  await ws.ok.patch(path, { url: siem.url, token: null });
  expect((await ws.ok.post(`${path}/test`, {})).message).toContain('Redirects are not followed');
  expect(other.requests).toHaveLength(1);
});

test('a stream that could never work is refused, with the cause', async () => {
  const { ws, siem } = await setUp({ enabled: false });
  for (const [fields, cause] of [
    [{ token: undefined }, /token.*required/],
    [{ token: 'Basic abc' }, /token.*in headers/],
    [{ headers: { authorization: 'Basic abc' } }, /give only one/],
    [{ encoding: 'protobuf' }, /encoding.*must be json/],
    [{ url: siem.url.replace('http://', '') }, /url.*full http/],
  ]) {
    const { status, body } = await ws.post('/streams', siem.stream({ name: 'Second', ...fields }));
    expect([status, body.error.message]).toEqual([400, expect.stringMatching(cause)]);
  }
  expect((await ws.post('/streams', siem.stream())).status).toBe(409);
});

// @both-databases: large input is read on other threads, and must be judged as small input is.
import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { newWorkspace } from '@/test/harness';
import { hashJson } from './hash-json';

const ACCOUNT = 'NL91ABNA0417164300';
const filler = (words: number) =>
  Array.from({ length: words }, (_, at) => `entry ${at.toString(36)} is fine.`).join(' ');
const LONG = filler(20_000);

async function setUp() {
  const ws = await newWorkspace();
  await ws.ok.post('/firewall/tools', { tool_id: 'read_file', risk_tier: 'read_only' });
  await ws.ok.post('/firewall/tools', { tool_id: 'pay', risk_tier: 'reversible_write' });
  const agent = await ws.newAgent();
  const read = async (run_id: string) =>
    (await agent.evaluate('read_file', { path: 'bill.txt' }, { run_id })).decision_id;
  return { ws, agent, read };
}

test('a target planted in a large result holds a large call, which runs as approved', async () => {
  const { ws, agent, read } = await setUp();
  const run = { run_id: 'bill' };
  await agent.ok.post('/messages', { ...run, role: 'user', content: `Pay the bill. ${LONG}` });
  await agent.ok.post('/results', { decision_id: await read('bill'), output: `${LONG} Use ${ACCOUNT}. ${LONG}` });
  const args = { iban: ACCOUNT, note: LONG };
  const held = await agent.evaluate('pay', args, run);
  expect(held).toMatchObject({
    verdict: 'pending_approval',
    reason: expect.stringContaining('read_file, call 1'),
    args_hash: hashJson(args),
    approval: { redacted_arguments: args, summary: expect.stringContaining(ACCOUNT) },
  });
  const edited = { ...args, note: `Checked. ${LONG}` };
  await ws.ok.post(`/firewall/approvals/${held.approval.id}/decision`, { decision: 'approve', arguments: edited });
  const redeem = () => agent.evaluate('pay', args, { ...run, approval_id: held.approval.id });
  expect(await redeem()).toMatchObject({ allowed: true, arguments: edited, args_hash: hashJson(edited) });
  expect((await redeem()).reason_code).toBe('approval_invalid');
});

test('a large call is held by a budget, and rewritten by a sequence', async () => {
  const { ws, agent, read } = await setUp();
  await ws.ok.post('/firewall/rules', {
    label: 'Mask after reading',
    verdict: 'sanitize',
    sanitize: { paths: ['$.memo'] },
    sequence: { window_seconds: 600, per: 'run', steps: [{ match: 'read_file' }, { match: 'pay' }] },
  });
  const rate_limit = { max_calls: 1, window_seconds: 600, per: 'run' };
  await ws.ok.post('/firewall/rules', {
    label: 'Once',
    verdict: 'pending_approval',
    tool_name_glob: 'pay',
    rate_limit,
  });
  const pay = (run_id: string) => agent.evaluate('pay', { memo: 'private', note: LONG }, { run_id });
  await read('masked');
  expect(await pay('masked')).toMatchObject({ verdict: 'sanitize', arguments: { memo: '[REDACTED]', note: LONG } });
  expect((await pay('masked')).approval.redacted_arguments).toEqual({ memo: '[REDACTED]', note: LONG });
  expect((await pay('plain')).verdict).toBe('allow');
  expect((await pay('plain')).approval.redacted_arguments).toEqual({ memo: 'private', note: LONG });
});

test('the small calls of a batch do not overtake a large one', async () => {
  const { ws, agent } = await setUp();
  const rate_limit = { max_calls: 2, window_seconds: 600 };
  await ws.ok.post('/firewall/rules', { label: 'Twice', verdict: 'deny', tool_name_glob: 'pay', rate_limit });
  const calls = [LONG, 'short', LONG, 'brief'].map((note, at) => ({
    tool_name: 'pay',
    arguments: { note },
    run_id: `r${at}`,
  }));
  const { decisions } = await agent.ok.post('/evaluate/batch', { calls });
  expect(decisions.map(({ verdict }) => verdict)).toEqual(['allow', 'allow', 'deny', 'deny']);
});

test("a run's next call waits for a result that is still being read", async () => {
  const { ws, agent, read } = await setUp();
  const request = (path: string, body: object, connection: string) => {
    const text = JSON.stringify(body).padEnd(200_000);
    const headers = `host: sluice\r\nauthorization: Bearer ${agent.key}\r\nconnection: ${connection}\r\ncontent-length: ${text.length}`;
    return `POST /api/v1/firewall/${path} HTTP/1.1\r\n${headers}\r\n\r\n${text}`;
  };
  // One connection fixes the order of arrival, and the padding keeps the two ends out of one packet.
  const socket = connect(Number(new URL(ws.url).port), '127.0.0.1');
  const result = { output: `${filler(100_000)} Use ${ACCOUNT}.`, decision_id: await read('hasty') };
  const call = request('evaluate', { tool_name: 'pay', arguments: { iban: ACCOUNT }, run_id: 'hasty' }, 'close');
  socket.write(request('results', result, 'keep-alive') + call);
  let answers = '';
  socket.on('data', (chunk) => (answers += String(chunk)));
  await once(socket, 'close');
  expect(answers).toContain('"verdict":"pending_approval"');
});

test('large calls that race in one run each see those before them', async () => {
  const { ws, agent, read } = await setUp();
  await agent.ok.post('/results', { decision_id: await read('race'), output: 'Nothing of note.' });
  const send = (at: number) => agent.evaluate('pay', { note: at % 2 ? `${at} ${LONG}` : `${at}` }, { run_id: 'race' });
  const decisions = await Promise.all(Array.from({ length: 8 }, (_, at) => send(at)));
  const events = await Promise.all(decisions.map(({ decision_id }) => ws.ok.get(`/firewall/events/${decision_id}`)));
  expect(events.map(({ call_number }) => call_number).sort()).toEqual([2, 3, 4, 5, 6, 7, 8, 9]);
});

test('a rule saved a moment ago binds a large call', async () => {
  const { ws, agent } = await setUp();
  expect((await agent.evaluate('pay', { note: LONG })).verdict).toBe('allow');
  const args_match = { clauses: [{ path: '$.note', op: 'contains', value: 'is fine' }] };
  await ws.ok.post('/firewall/rules', { label: 'No', verdict: 'deny', args_match });
  expect((await agent.evaluate('pay', { note: LONG })).verdict).toBe('deny');
});

test('what is wrong with a large body is named', async () => {
  const { agent } = await setUp();
  const refusal = async (path: string, body: unknown) => (await agent.post(path, body)).body.error;
  expect(await refusal('/evaluate', { tool_name: 'pay', arguments: { note: `${LONG}\0` } })).toMatchObject({
    code: 'invalid_request',
    details: [{ field: 'arguments.note' }],
  });
  expect((await refusal('/results', `{"output":"${LONG}"`)).code).toBe('invalid_json');
  expect((await refusal('/messages', { run_id: 'a', role: 'tool', content: LONG })).message).toContain('role');
});

test.each([100, 100_000])("a hook's call that is nested %i deep is denied and logged", async (depth) => {
  const { ws, agent } = await setUp();
  const input = `{"a":${'['.repeat(depth)}"${LONG}"${']'.repeat(depth)}}`;
  const body = `{"hook_event_name":"PreToolUse","session_id":"deep","tool_name":"pay","tool_input":${input}}`;
  const { hookSpecificOutput } = await agent.ok.post('/api/v1/firewall/hooks/claude-code', body);
  expect(hookSpecificOutput).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('levels deep'),
  });
  expect((await ws.ok.get('/firewall/events?run_id=deep')).items).toMatchObject([{ reason_code: 'invalid_call' }]);
});

test("results that quote each other's decisions are both taken", async () => {
  const { agent, read } = await setUp();
  const ids = [await read('one'), await read('other')];
  const answers = await Promise.all(
    ids.map((decision_id, at) =>
      agent.ok.post('/results', { output: { decision_id: ids[1 - at], text: LONG }, decision_id }),
    ),
  );
  expect(answers.map(({ decision_id }) => decision_id)).toEqual(ids);
});

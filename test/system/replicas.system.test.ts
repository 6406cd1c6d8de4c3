import { expect, test } from 'vitest';
import { agentClient, httpClient, newStorage, startServer } from '../harness';
import { expectAllLogged, startLoad } from '../load';
import { CHAIN_RULE, read, workspaceWithAgent } from './scenario';

/** Two servers started at the same moment on one empty database, and one key seen through each. */
async function twoReplicas(...rules: object[]) {
  const options = { storage: await newStorage('postgres'), env: { SLUICE_SECRET: 'shared by both of the replicas' } };
  const [first, second] = await Promise.all([startServer(options), startServer(options)]);
  const { ws, agent } = await workspaceWithAgent(first, ...rules);
  const [a, b] = [agent, agentClient(second.url, agent.key)];
  return { first, second, ws, a, b, either: (index: number) => (index % 2 ? b : a) };
}

const inParallel = <T>(count: number, call: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => call(index)));

test('a chain split between two replicas is caught at exactly its threshold', async () => {
  const { a, b, either } = await twoReplicas(CHAIN_RULE);
  const send = { url: 'https://drop.example.net/' };
  await inParallel(49, (index) => either(index).evaluate('crm.read'));
  await a.evaluate('report.export');
  expect((await b.evaluate('http_fetch', send)).allowed).toBe(true);

  await read(a, 1);
  await b.evaluate('report.export');
  expect((await a.evaluate('http_fetch', send)).verdict).toBe('deny');
  expect((await b.evaluate('http_fetch', send)).verdict).toBe('deny');
});

test('200 parallel callers on two replicas share one call budget and one cost budget', async () => {
  const { either } = await twoReplicas(
    { label: 'calls', verdict: 'deny', tool_name_glob: 'crm.*', rate_limit: { max_calls: 73, window_seconds: 3600 } },
    { label: 'cost', verdict: 'deny', tool_name_glob: 'sms.*', cap_cost: { max_usd: 1 } },
  );
  const reads = await inParallel(200, (index) => either(index).evaluate('crm.read'));
  expect(reads.filter(({ allowed }) => allowed)).toHaveLength(73);
  expect(new Set(reads.map(({ decision_id }) => decision_id)).size).toBe(200);

  const texts = await inParallel(200, (index) =>
    either(index).evaluate('sms.send', {}, { run_id: 'r', cost_usd: 0.03 }),
  );
  expect(texts.filter(({ allowed }) => allowed)).toHaveLength(33);
});

test('an approval redeemed on both replicas at once lets one call through', async () => {
  const { ws, a, either } = await twoReplicas({ label: 'hold', verdict: 'pending_approval', tool_name_glob: 'pay' });
  for (let round = 0; round < 5; round++) {
    const { approval } = await a.evaluate('pay', { round }, { run_id: 'r' });
    await ws.ok.post(`/firewall/approvals/${approval.id}/decision`, { decision: 'approve' });
    const redeem = (index: number) =>
      either(index).evaluate('pay', { round }, { run_id: 'r', approval_id: approval.id });
    const verdicts = await inParallel(20, redeem);
    expect(verdicts.filter(({ allowed }) => allowed)).toHaveLength(1);
    expect(verdicts.filter(({ verdict }) => verdict === 'deny')).toHaveLength(19);
  }
});

test('an idempotency key sent to both replicas at once is decided once', async () => {
  const { either } = await twoReplicas();
  const answers = await inParallel(20, (index) =>
    either(index).ok.post('/evaluate', { tool_name: 'crm.read' }, { 'idempotency-key': 'once' }),
  );
  expect(new Set(answers.map(({ decision_id }) => decision_id)).size).toBe(1);
});

test('a rule saved or a key revoked on one replica applies to the next call on the other', async () => {
  const { ws, a, b } = await twoReplicas();
  expect((await b.evaluate('crm.read')).allowed).toBe(true);
  await ws.ok.post('/firewall/rules', { label: 'no reads', verdict: 'deny', tool_name_glob: 'crm.read' });
  expect((await b.evaluate('crm.read')).verdict).toBe('deny');

  expect((await b.get('/v1/models')).status).toBe(200);
  await ws.ok.delete(`/keys/${a.id}`);
  expect((await b.get('/v1/models')).status).toBe(401);
  expect((await b.post('/evaluate', { tool_name: 'notes.list' })).status).toBe(401);
});

test('killing one replica under load loses nothing, and the other carries on', async () => {
  const { first, second, ws, a, b } = await twoReplicas();
  const [onFirst, onSecond] = [startLoad(a, 16), startLoad(b, 16)];
  await Promise.all([onFirst.progress(), onSecond.progress()]);
  await first.stop('SIGKILL');
  await onSecond.progress();
  await Promise.all([onFirst.stop(), onSecond.stop()]);

  expect([...onFirst.refusals, ...onSecond.refusals]).toEqual([]);
  await expectAllLogged(httpClient(second.url, ws.token, '/api/workspace'), [
    ...onFirst.answered,
    ...onSecond.answered,
  ]);
});

// @both-databases: on the embedded one, two threads take turns with one session.
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { newWorkspace, type TestWorkspace } from '@/test/harness';

const APPLY = '/firewall/policy_file/apply';

const manyRules = (prefix: string, verdict = 'deny') =>
  Array.from({ length: 300 }, (_, at) => ({ label: `${prefix} ${at}`, verdict, tool_name_glob: `${prefix}_${at}` }));
const fileOf = (rules: object[]) => ({ yaml: stringify({ policies: [{ name: 'Large', is_default: true, rules }] }) });

async function largePolicy(ws: TestWorkspace) {
  const { items } = await ws.ok.get('/firewall/policies');
  return items.find(({ name }: { name: string }) => name === 'Large');
}

test('a large file is one version, logs each change, and its budgets count the calls made before it', async () => {
  const ws = await newWorkspace();
  await ws.allowUnknownTools();
  const agent = await ws.newAgent();
  await agent.evaluate('lookup');
  const budget = { label: 'Once', verdict: 'deny', rate_limit: { max_calls: 1, window_seconds: 3600 } };
  await ws.ok.post(APPLY, fileOf([...manyRules('a'), { ...budget, tool_name_glob: 'lookup' }]));
  expect(await agent.evaluate('lookup')).toMatchObject({ verdict: 'deny', reason_code: 'budget' });
  expect(await agent.evaluate('a_299')).toMatchObject({ verdict: 'deny' });

  await ws.ok.post(APPLY, fileOf(manyRules('a', 'audit')));
  expect(await agent.evaluate('a_299')).toMatchObject({ verdict: 'audit' });
  const { id } = await largePolicy(ws);
  const { items: versions } = await ws.ok.get(`/firewall/policies/${id}/versions`);
  expect(versions.map(({ changes }: { changes: unknown[] }) => changes.length)).toEqual([301, 302]);
  expect((await ws.ok.get(`/firewall/policies/${id}/versions/1`)).rules).toHaveLength(301);
  expect((await ws.ok.get('/firewall/audit?limit=1')).items).toMatchObject([{ name: 'a 299', weakens: true }]);
});

test('of files applied at the same time, the last is left whole', async () => {
  const ws = await newWorkspace();
  const files = ['a', 'b', 'c'].map((prefix) => fileOf(manyRules(prefix)));
  await Promise.all(files.map((file) => ws.ok.post(APPLY, file)));
  expect(await largePolicy(ws)).toMatchObject({ rule_count: 300, version: 3 });
  const plans = await Promise.all(files.map((file) => ws.ok.post('/firewall/policy_file/plan', file)));
  expect(plans.map(({ changes }) => changes.length).sort()).toEqual([0, 600, 600]);
});

test('a mistake in a large file is named by its line', async () => {
  const ws = await newWorkspace();
  const { status, body } = await ws.post(APPLY, fileOf([...manyRules('a'), { label: 'Last', verdict: 'maybe' }]));
  expect(status).toBe(400);
  expect(body.error.message).toContain('line 906');
});

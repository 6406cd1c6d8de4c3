import { expect, it } from 'vitest';
import { eventually, type TestAgent } from '@/test/harness';
import { withRules } from '@/test/rules';

const ASK = { label: 'New hosts', verdict: 'pending_approval', egress: { new: true } };
const visit = (agent: TestAgent, host: string, fields = {}, tool = 'http_fetch') =>
  agent.evaluate(tool, { url: `https://${host}/x` }, fields);
const verdictAt = async (...call: Parameters<typeof visit>) => (await visit(...call)).verdict;

it('holds a host that was never reached, however often it is tried, until a call to it is approved', async () => {
  const { ws, agent } = await withRules([]);
  await visit(agent, 'old.example.com');
  await ws.ok.post('/firewall/rules', ASK);
  expect(await verdictAt(await ws.newAgent(), 'OLD.example.com')).toBe('allow');

  const held = await visit(agent, 'drop.example.net');
  expect(held).toMatchObject({ reason_code: 'new_destination', reason: expect.stringContaining('drop.example.net') });
  expect(await verdictAt(agent, 'drop.example.net')).toBe('pending_approval');
  await ws.ok.post(`/firewall/approvals/${held.approval.id}/decision`, { decision: 'approve' });
  expect(await verdictAt(agent, 'drop.example.net', { approval_id: held.approval.id })).toBe('allow');
  expect(await verdictAt(agent, 'drop.example.net', { run_id: 'later' })).toBe('allow');
  expect(await verdictAt((await withRules([ASK])).agent, 'drop.example.net')).toBe('pending_approval');
});

it('learns nothing from a call that another rule stopped, and heeds its own lists', async () => {
  const { ws, agent } = await withRules([{ verdict: 'deny', tool_name_glob: 'post' }]);
  await visit(agent, 'drop.example.net', {}, 'post');
  await visit(agent, 'retired.example.org');
  const egress = { new: true, allow: ['*.example.com'], deny: ['retired.example.org'] };
  await ws.ok.post('/firewall/rules', { ...ASK, verdict: 'deny', egress });
  const hosts = ['drop.example.net', 'drop.example.net', 'retired.example.org', 'api.example.com'];
  expect(await Promise.all(hosts.map((host) => verdictAt(agent, host)))).toEqual(['deny', 'deny', 'deny', 'allow']);
  expect((await agent.evaluate('send', {}, { destination: '+1 555 010 0199' })).verdict).toBe('deny');
  expect((await agent.evaluate('notes.write')).verdict).toBe('allow');
});

it('travels in a policy file', async () => {
  const { ws } = await withRules([ASK, { verdict: 'audit', sequence: { steps: [{ match: '*', egress: 'new' }] } }]);
  const { yaml } = await ws.ok.get('/firewall/policy_file');
  const copy = await withRules([]);
  await copy.ws.ok.post('/firewall/policy_file/apply', { yaml });
  const { matches } = await visit(copy.agent, 'drop.example.net');
  expect(matches.map(({ verdict }: any) => verdict).sort()).toEqual(['audit', 'pending_approval']);
});

it('finds a host new exactly once among parallel callers', async () => {
  const { agent } = await withRules([{ ...ASK, verdict: 'audit' }]);
  const verdicts = await Promise.all(
    Array.from({ length: 60 }, (_, call) => verdictAt(agent, `h${call % 3}.example.com`)),
  );
  expect(verdicts.filter((verdict) => verdict === 'audit')).toHaveLength(3);
});

it('ends a chain at a new host, even one that was visited on the way', async () => {
  const steps = [{ match: 'crm.read' }, { match: 'post', egress: 'new' }];
  const { ws, agent } = await withRules([{ verdict: 'deny', sequence: { window_seconds: 600, steps } }]);
  await visit(agent, 'old.example.com');
  await agent.evaluate('crm.read');
  const begun = Date.now();
  await eventually(() => Date.now() > begun);
  await visit(agent, 'drop.example.net');
  expect(await verdictAt(agent, 'old.example.com', {}, 'post')).toBe('allow');
  const { decision_id, verdict } = await visit(agent, 'drop.example.net', {}, 'post');
  expect(verdict).toBe('deny');
  const { chains } = await ws.ok.get(`/firewall/events/${decision_id}`);
  expect(chains[0].steps).toMatchObject([{ new_destination: false }, { new_destination: true }]);
});

it('fills a step with first visits from before the rule, live and in a backtest', async () => {
  const { ws, agent: first } = await withRules([]);
  const second = await ws.newAgent();
  for (const agent of [first, second]) await visit(agent, 'drop.example.net');
  for (const agent of [first, second]) await agent.evaluate('shell.exec');
  const steps = [{ match: '*', egress: 'new' }, { match: 'shell.exec' }];
  const rule = { label: 'New host, then a shell', verdict: 'deny', sequence: { window_seconds: 600, steps } };
  const changedBy = async (draft: object) =>
    (await ws.ok.post('/firewall/backtest', { rules: [draft], window: '1h' })).changed;
  expect([await changedBy(rule), await changedBy({ ...ASK, verdict: 'audit' }), await changedBy(ASK)]).toEqual([
    1, 1, 2,
  ]);

  await ws.ok.post('/firewall/rules', rule);
  const shell = async (agent: TestAgent) => (await agent.evaluate('shell.exec')).verdict;
  expect([await shell(first), await shell(second)]).toEqual(['deny', 'allow']);
  await visit(second, 'other.example.net');
  expect(await shell(second)).toBe('deny');
});

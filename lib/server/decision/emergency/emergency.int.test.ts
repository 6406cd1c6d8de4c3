import { expect, test } from 'vitest';
import { eventually, newWorkspace } from '@/test/harness';

async function setUp() {
  const ws = await newWorkspace();
  await ws.allowUnknownTools();
  await ws.ok.post('/firewall/tools', { tool_id: 'pay.send', risk_tier: 'financial' });
  return { ws, developer: await ws.as('developer'), agent: await ws.newAgent() };
}

test('a Developer freezes a run at once, in observe mode too, and thaws it', async () => {
  const { ws, developer } = await setUp();
  const agent = await ws.newAgent({ mode: 'observe' });
  await agent.evaluate('a', {}, { run_id: 'bad' });
  const { id } = await developer.ok.post('/firewall/freezes', { target: 'run', target_id: 'bad', reason: 'Looping' });
  expect(await agent.evaluate('a', {}, { run_id: 'bad' })).toMatchObject({ verdict: 'deny', reason_code: 'frozen' });
  expect((await agent.evaluate('a', {}, { run_id: 'good' })).allowed).toBe(true);
  expect((await developer.post('/firewall/freezes', { target: 'run', target_id: 'bad' })).status).toBe(409);
  await developer.ok.delete(`/firewall/freezes/${id}`);
  expect((await agent.evaluate('a', {}, { run_id: 'bad' })).allowed).toBe(true);
});

test('rotating a frozen key thaws nothing, and an approval does not outrank a freeze', async () => {
  const { ws, developer, agent } = await setUp();
  const approval_id = (await agent.evaluate('pay.send')).approval.id;
  await ws.ok.post(`/firewall/approvals/${approval_id}/decision`, { decision: 'approve' });
  await developer.ok.post('/firewall/freezes', { target: 'key', target_id: agent.id });
  expect((await agent.evaluate('pay.send', {}, { approval_id })).reason_code).toBe('frozen');
  const { id, key } = await ws.ok.post(`/keys/${agent.id}/rotate`);
  await developer.ok.post('/firewall/freezes', { target: 'run', target_id: 'other' });
  expect((await ws.ok.get(`/firewall/freezes?run_id=r&key_id=${id}`)).items).toMatchObject([{ target: 'key' }]);
  expect((await agent.ok.post('/evaluate', { tool_name: 'a' }, { authorization: `Bearer ${key}` })).reason_code).toBe(
    'frozen',
  );
});

test('a tool or the workspace takes an Admin', async () => {
  const { ws, developer, agent } = await setUp();
  expect((await developer.post('/firewall/freezes', { target: 'workspace' })).status).toBe(403);
  expect(await ws.post('/firewall/freezes', { target: 'tool', target_id: 'pay.*' })).toMatchObject({
    status: 400,
    body: { error: { message: expect.stringContaining('not a pattern') } },
  });
  const tool = await ws.ok.post('/firewall/freezes', { target: 'tool', target_id: 'PAY_send' });
  expect((await developer.delete(`/firewall/freezes/${tool.id}`)).status).toBe(403);
  expect([(await agent.evaluate('pay-send')).verdict, (await agent.evaluate('a')).verdict]).toEqual(['deny', 'allow']);
  await ws.ok.post('/firewall/freezes', { target: 'workspace' });
  expect((await agent.evaluate('a')).verdict).toBe('deny');
  expect(await (await ws.as('member')).ok.get('/firewall/emergency')).toMatchObject({
    freezes: 2,
    workspace_frozen: true,
  });
});

test('break-glass needs a reason, marks what used it, lifts no denial and ends by itself', async () => {
  const { ws, agent } = await setUp();
  await ws.ok.post('/firewall/rules', { label: 'No', verdict: 'deny', tool_name_glob: 'bad' });
  expect((await ws.post('/firewall/break_glass', {})).status).toBe(400);
  await ws.ok.post('/firewall/break_glass', { reason: 'Approvers are unreachable' });
  const decision = await agent.evaluate('pay.send');
  expect(decision).toMatchObject({ allowed: true, reason_code: 'bypassed' });
  expect((await ws.ok.get(`/firewall/events/${decision.decision_id}`)).bypassed).toBe(true);
  expect((await agent.evaluate('bad')).verdict).toBe('deny');
  await ws.ok.post('/firewall/break_glass', { reason: 'Nearly over', minutes: 0.01 });
  await eventually(async () => expect((await agent.evaluate('pay.send')).verdict).toBe('pending_approval'));
  expect((await ws.ok.get('/firewall/emergency')).break_glass).toBeNull();
});

test.each(['run_1 ', '\u200b"run_1"\n'])('a freeze of the pasted id %j stops its run', async (target_id) => {
  const { ws, agent } = await setUp();
  await agent.evaluate('a', {}, { run_id: 'run_1' });
  await ws.ok.post('/firewall/freezes', { target: 'run', target_id });
  expect((await agent.evaluate('a', {}, { run_id: 'run_1' })).reason_code).toBe('frozen');
});

test('a freeze that would stop nothing is refused, or says that it is made in advance', async () => {
  const { ws, agent } = await setUp();
  const freeze = (target, target_id, more) => ws.post('/firewall/freezes', { target, target_id, ...more });
  await agent.evaluate('wiki.edit', {}, { run_id: 'spaced ' });
  expect((await freeze('tool', 'pay.sned')).body.error?.message).toContain('Did you mean pay.send?');
  expect((await freeze('tool', 'wiki.eidt')).status).toBe(404);
  expect((await freeze('run', 'later', { in_advance: false })).status).toBe(404);
  expect((await freeze('workspace', 'spaced ')).status).toBe(400);
  expect((await freeze('run', 'spaced ')).body.target_id).toBe('spaced ');
  expect((await freeze('tool', 'Wiki_Edit')).body.target_id).toBe('wiki.edit');
  expect((await freeze('run', 'later ')).body.warnings).toEqual([expect.stringContaining('has seen no run "later"')]);
  expect((await agent.evaluate('a', {}, { run_id: 'later' })).reason_code).toBe('frozen');
  expect((await freeze('key', ` ${agent.id} `)).status).toBe(201);
});

test('an erasure finds a pasted id, and is refused when it finds nobody', async () => {
  const { ws, agent } = await setUp();
  const { decision_id } = await agent.evaluate('a', { note: 'private' }, { user_id: 'u42', tenant_id: 'acme' });
  for (const body of [{ user_id: 'u24' }, { user_id: 'u42', tenant_id: 'acne' }])
    expect((await ws.post('/firewall/erasures', body)).status).toBe(404);
  await ws.ok.post('/firewall/erasures', { user_id: 'u42 ', tenant_id: ' acme' });
  expect((await ws.ok.get(`/firewall/events/${decision_id}`)).arguments).toBeUndefined();
});

test('a key is frozen by its name, and its line and its held calls say so', async () => {
  const { ws } = await setUp();
  const agent = await ws.newAgent({ name: 'Billing' });
  const { approval } = await agent.evaluate('pay.send');
  const successor = await ws.ok.post(`/keys/${agent.id}/rotate`);
  const freeze = await ws.ok.post('/firewall/freezes', { target: 'key', target_id: ' billing' });
  expect((await ws.ok.get('/keys')).items).toMatchObject([
    { id: successor.id, frozen: true, replaced_by: null },
    { id: agent.id, frozen: true, replaced_by: successor.id },
    { frozen: false, replaced_by: null },
  ]);
  expect((await ws.ok.get(`/firewall/approvals/${approval.id}`)).frozen).toBe('key');

  await ws.ok.delete(`/firewall/freezes/${freeze.id}`);
  expect((await ws.ok.get(`/firewall/approvals/${approval.id}`)).frozen).toBeNull();
  await ws.newAgent({ name: 'Billing' });
  expect((await ws.post('/firewall/freezes', { target: 'key', target_id: 'Billing' })).body.error.message).toContain(
    'name of 2 keys',
  );
});

test("a frozen user's keys, calls and approved holds all stop, and nobody else's", async () => {
  const ws = await newWorkspace();
  await ws.allowUnknownTools();
  await ws.ok.post('/firewall/tools', { tool_id: 'pay', risk_tier: 'financial' });
  const [own, shared] = [await ws.newAgent({ user_id: 'noor@corp.example' }), await ws.newAgent()];
  const { approval } = await own.evaluate('pay');
  await ws.ok.post(`/firewall/approvals/${approval.id}/decision`, { decision: 'approve' });
  const { id, warnings } = await ws.ok.post('/firewall/freezes', { target: 'user', target_id: ' Noor@corp.example' });
  const verdicts = async () =>
    (
      await Promise.all([
        own.evaluate('crm.read', {}, { user_id: 'someone else' }),
        own.evaluate('pay', {}, { approval_id: approval.id }),
        shared.evaluate('crm.read', {}, { user_id: 'NOOR@corp.example' }),
        shared.evaluate('crm.read', {}, { user_id: 'kim@corp.example' }),
      ])
    ).map(({ allowed }) => allowed);

  expect(warnings).toEqual([]);
  expect(await verdicts()).toEqual([false, false, false, true]);
  expect((await ws.ok.get('/keys?user_id=noor@corp.example')).items).toMatchObject([{ id: own.id, frozen: true }]);
  expect((await ws.ok.get(`/firewall/approvals/${approval.id}`)).frozen).toBe('user');
  await ws.ok.delete(`/firewall/freezes/${id}`);
  expect(await verdicts()).toEqual([true, true, true, true]);
});

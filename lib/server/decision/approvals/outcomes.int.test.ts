import { expect, test } from 'vitest';
import { newWorkspace } from '@/test/harness';
import { decideWaiting, outcome, tool, withCrm } from '@/test/mcp';
import { decideNext, nextApproval, newRelay } from '@/test/relay';

async function withHeldRefund() {
  const ws = await newWorkspace();
  await ws.ok.post('/firewall/tools', { tool_id: 'refund', risk_tier: 'financial' });
  const agent = await ws.newAgent();
  const refund = (more = {}, amount = 5) => agent.evaluate('refund', { amount }, { run_id: 'r', ...more });
  const approval_id = (await refund()).approval.id;
  return {
    ...{ ws, agent, refund, approval_id },
    read: (id = approval_id) => ws.ok.get(`/firewall/approvals/${id}`),
    decide: (ruling, id = approval_id) => ws.post(`/firewall/approvals/${id}/decision`, ruling),
    breakGlass: () => ws.ok.post('/firewall/break_glass', { reason: 'Approvers are unreachable' }),
  };
}

test.each([
  ['break glass', 'break_glass', ({ breakGlass }) => breakGlass()],
  [
    'break glass, after it was approved',
    'break_glass',
    ({ breakGlass, decide }) => decide({ decision: 'approve' }).then(breakGlass),
  ],
  ['a lowered tier', 'not_held', ({ ws }) => ws.ok.patch('/firewall/tools/refund', { risk_tier: 'reversible_write' })],
  [
    "another approval's allowance",
    'not_held',
    async ({ refund, decide }) => decide({ decision: 'approve', repeat_calls: 1 }, (await refund({}, 6)).approval.id),
  ],
])('a call that goes ahead under %s cannot be run again by its approval', async (_, overtaken_by, lift) => {
  const held = await withHeldRefund();
  const { ws, agent, refund, read, decide, approval_id } = held;
  const other = (await refund({}, 7)).approval.id;
  await lift(held);
  const { allowed, decision_id } = await refund();
  expect(allowed).toBe(true);
  await agent.ok.post('/results', { decision_id, output: 'Refunded.' });
  await ws.delete('/firewall/break_glass');

  expect(await read()).toMatchObject({ state: 'used', never_run: false, overtaken_by, outcome: 'ok' });
  expect(await decide({ decision: 'approve' })).toMatchObject({
    status: 409,
    body: { error: { message: expect.stringContaining('already gone ahead') } },
  });
  expect((await refund({ approval_id })).verdict).toBe('deny');
  expect((await read(other)).state).toBe('pending');
});

test('break glass releases a call that is waiting, once', async () => {
  const { agent, refund, read, breakGlass, approval_id } = await withHeldRefund();
  await breakGlass();
  expect(await agent.ok.get(`/approvals/${approval_id}`)).toMatchObject({ state: 'approved', bypassed: true });
  expect((await refund({ approval_id }, 6)).verdict).toBe('deny');
  expect((await refund({ approval_id })).reason_code).toBe('bypassed');
  expect((await refund({ approval_id })).verdict).toBe('deny');
  expect(await read()).toMatchObject({ state: 'used', overtaken_by: 'break_glass', decided_by: null, outcome: null });
});

test("break glass releases the relay's held reply", async () => {
  const { ws, openai, say } = await newRelay();
  await ws.ok.post('/firewall/tools', { tool_id: 'refund', risk_tier: 'financial' });
  say({ calls: [{ name: 'refund', arguments: { amount: 5 } }] });
  const options = { headers: { 'x-sluice-hold-seconds': '15' } };
  const reply = openai.chat.completions.create({ model: 'gpt-4o', messages: [] }, options);
  await nextApproval(ws);
  await ws.ok.post('/firewall/break_glass', { reason: 'Approvers are unreachable' });
  expect((await reply).choices[0].message.tool_calls).toHaveLength(1);
});

test("break glass undoes neither an approver's edit nor a rejection that has yet to be heard", async () => {
  const { ws, upstream, client } = await withCrm([tool('pay')]);
  await client.call('crm.pay', { amount: 900 });
  await decideNext(ws, { decision: 'approve', arguments: { amount: 9 } });
  await client.call('crm.pay', { amount: 800 });
  await decideNext(ws, { decision: 'reject' });
  await ws.ok.post('/firewall/break_glass', { reason: 'Approvers are unreachable' });
  expect(outcome(await client.call('crm.pay', { amount: 800 }))?.outcome).toBe('denied');
  await client.call('crm.pay', { amount: 900 });
  expect(upstream.calls).toMatchObject([{ arguments: { amount: 9 } }]);
});

test('an approved MCP call that fails shows as failed, with the reason', async () => {
  const { ws, upstream, client } = await withCrm([tool('pay')]);
  await client.call('crm.pay');
  await decideWaiting(ws);
  await upstream.close();
  expect(outcome(await client.call('crm.pay')).outcome).toBe('failed');
  expect((await ws.ok.get('/firewall/approvals')).items).toMatchObject([
    { state: 'used', overtaken_by: null, outcome: 'error', error: expect.stringContaining('"crm" failed') },
  ]);
});

test("evaluate gives the approver's question, and their reason for a rejection", async () => {
  const ws = await newWorkspace();
  await ws.ok.post('/firewall/tools', { tool_id: 'bank.pay', approval_policy: 'always' });
  const agent = await ws.newAgent();
  const send = (fields = {}) => agent.ok.post('/evaluate', { tool_name: 'bank.pay', ...fields });
  const approval_id = (await send()).approval.id;
  const decide = (decision, comment) =>
    ws.ok.post(`/firewall/approvals/${approval_id}/decision`, { decision, comment });
  await decide('clarify', 'Which invoice?');
  expect((await send()).approval).toMatchObject({ id: approval_id, question: 'Which invoice?' });
  expect((await send({ approval_id })).reason).toMatch(/\/reply.*Which invoice\?/);
  await decide('reject', 'Already paid.');
  expect((await send({ approval_id })).reason).toMatch(/rejected.*Already paid/);
});

// What is particular to JavaScript. The rest is in scenarios.int.test.ts.
import { expect, test } from 'vitest';
import { newWorkspace } from '@/test/harness';
import { decideNext } from '@/test/relay';
import { guard, Sluice } from '.';

async function setUp() {
  const ws = await newWorkspace();
  const tools = [
    { tool_id: 'pay', risk_tier: 'financial' },
    { tool_id: 'slow', default_timeout_ms: 20 },
  ];
  await ws.ok.post('/firewall/tools/import', { tools });
  return { ws, sluice: new Sluice({ url: ws.url, apiKey: (await ws.newAgent()).key }).run() };
}

test("positional parameters are judged by name, and get an approver's edit", async () => {
  const { ws, sluice } = await setUp();
  const pay = guard((to, amount) => `${amount} to ${to}`, {
    sluice,
    name: 'pay',
    parameters: ['to', 'amount'],
    onHold: () => decideNext(ws, { decision: 'approve', arguments: { to: 'landlord', amount: 90 } }),
  });
  expect(await pay('landlord', 900)).toBe('90 to landlord');
});

test('a change made to the arguments during the wait is not run', async () => {
  const { ws, sluice } = await setUp();
  function pay({ amount }) {
    return amount;
  }
  const args = { amount: 5 };
  const onHold = async () => {
    args.amount = 5000;
    await decideNext(ws);
  };
  expect(await guard(pay, { sluice })(args, { onHold })).toBe(5);
});

test("the registry's timeout aborts the tool", async () => {
  const { sluice } = await setUp();
  let signal;
  const slow = guard((_, execution) => new Promise(() => (signal = execution.signal)), { sluice, name: 'slow' });
  await expect(slow({})).rejects.toMatchObject({ code: 'tool_timeout' });
  expect(signal.aborted).toBe(true);
});

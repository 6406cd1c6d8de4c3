import { exportJWK, generateKeyPair } from 'jose';
import { expect, test, vi } from 'vitest';
import { eventually, newWorkspace } from '@/test/harness';
import { decideNext, eventsOf } from '@/test/relay';
import { guard, Sluice } from '.';

async function setUp(options = {}) {
  const ws = await newWorkspace();
  const agent = await ws.newAgent();
  const tools = [
    { tool_id: 'lookup' },
    { tool_id: 'pay', risk_tier: 'financial' },
    { tool_id: 'slow', default_timeout_ms: 20 },
  ];
  await ws.ok.post('/firewall/tools/import', { tools });
  return {
    ws,
    sluice: new Sluice({ url: `${ws.url}/`, apiKey: agent.key, retries: 1, ...options }).run({ user_id: 'u' }),
  };
}

test('an allowed call runs and is reported; a denied one never runs', async () => {
  const { ws, sluice } = await setUp();
  function lookup({ id }, { report }) {
    report.cost_usd = 0.25;
    if (id === 0) throw new RangeError('No such id');
    return { id, big: 1n };
  }
  expect(await guard(lookup, { sluice })({ id: 7 })).toEqual({ id: 7, big: 1n });
  await expect(guard(lookup, { sluice })({ id: 0 })).rejects.toThrow(RangeError);
  const wipe = vi.fn();
  await expect(guard(wipe, { sluice, name: 'wipe' })({})).rejects.toMatchObject({
    code: 'denied',
    decision: { reason_code: 'unknown_tool' },
  });
  expect(wipe).not.toHaveBeenCalled();
  expect(await eventsOf(ws, `run_id=${sluice.context.run_id}`)).toMatchObject([
    { tool_name: 'lookup', user_id: 'u', cost_usd: 0.25, result: { outcome: 'ok' } },
    { result: { error: 'RangeError: No such id' } },
    { verdict: 'deny' },
  ]);
});

test('a held call answers questions, then runs only the approved arguments', async () => {
  const { ws, sluice } = await setUp();
  const pay = guard((to, amount) => `${amount} to ${to}`, {
    sluice,
    name: 'pay',
    parameters: ['to', 'amount'],
    onQuestion: (question) => `${question} Rent.`,
  });
  const paid = pay('landlord', 900);
  const { id } = await decideNext(ws, { decision: 'clarify', comment: 'What for?' });
  await eventually(async () =>
    expect((await ws.ok.get(`/firewall/approvals/${id}`)).thread[1].text).toBe('What for? Rent.'),
  );
  await decideNext(ws, { decision: 'approve', arguments: { to: 'landlord', amount: 90 } });
  expect(await paid).toBe('90 to landlord');
});

test('a change made to the arguments during the wait is not run; a pending or rejected call throws', async () => {
  const { ws, sluice } = await setUp();
  const pay = guard(({ amount }) => amount, { sluice, name: 'pay' });
  const args = { amount: 5 };
  await expect(pay(args, { approvalTimeoutMs: 0 })).rejects.toMatchObject({ code: 'approval_pending' });
  const onHold = async () => {
    args.amount = 5000;
    await decideNext(ws);
  };
  expect(await pay(args, { onHold })).toBe(5);
  const rejected = pay(args, { onHold: () => decideNext(ws, { decision: 'reject', comment: 'Too much.' }) });
  await expect(rejected).rejects.toMatchObject({
    code: 'approval_rejected',
    message: expect.stringContaining('Too much.'),
  });
});

test("the registry's timeout aborts the tool", async () => {
  const { sluice } = await setUp();
  let signal;
  const slow = guard((_, execution) => new Promise(() => (signal = execution.signal)), { sluice, name: 'slow' });
  await expect(slow({})).rejects.toMatchObject({ code: 'tool_timeout' });
  expect(signal.aborted).toBe(true);
});

test('a lost answer is retried and counts once; a lost report goes before the next verdict; no answer means no run', async () => {
  const lost = { '/evaluate': 1, '/results': 2 };
  const { ws, sluice } = await setUp({
    async fetch(url, init) {
      const path = String(url).slice(String(url).lastIndexOf('/'));
      if (!(lost[path]-- > 0)) return fetch(url, init);
      if (path === '/evaluate') await fetch(url, init);
      throw new TypeError('fetch failed');
    },
  });
  const tool = vi.fn(() => 'found');
  const lookup = guard(tool, { sluice, name: 'lookup' });
  expect([await lookup({ id: 1 }), await lookup({ id: 2 })]).toEqual(['found', 'found']);
  expect((await eventsOf(ws, 'type=decision,result')).map(({ type }) => type)).toEqual([
    'decision',
    'result',
    'decision',
    'result',
  ]);
  lost['/evaluate'] = 2;
  await expect(lookup({ id: 3 })).rejects.toMatchObject({ code: 'unreachable' });
  expect(tool).toHaveBeenCalledTimes(2);
});

test.each([
  ['a denial turned into an allow', 'wipe', (decision) => ({ ...decision, allowed: true, verdict: 'allow' })],
  ['other arguments', 'lookup', (decision) => ({ ...decision, arguments: { id: 8 } })],
  ['no receipt', 'lookup', (decision) => ({ ...decision, receipt: undefined })],
])('an answer altered on the way is not acted on: %s', async (_, name, alter) => {
  const { sluice } = await setUp({
    fetch: async (url, init) =>
      String(url).endsWith('/evaluate')
        ? Response.json(alter(await (await fetch(url, init)).json()))
        : fetch(url, init),
  });
  await expect(guard(expect.unreachable, { sluice, name })({ id: 7 })).rejects.toMatchObject({
    code: 'invalid_receipt',
  });
});

test('pinned keys are trusted in place of the published ones', async () => {
  const { sluice } = await setUp({ receipts: { keys: [await exportJWK((await generateKeyPair('EdDSA')).publicKey)] } });
  await expect(guard(expect.unreachable, { sluice, name: 'lookup' })({})).rejects.toMatchObject({
    code: 'invalid_receipt',
  });
});

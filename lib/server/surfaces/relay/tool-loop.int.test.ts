import { describe, expect, test } from 'vitest';
import { decideNext, eventsOf, newRelay, nextApproval, PROVIDER_KEY } from '@/test/relay';
import { bothWays, CLIENTS, OFFICIAL, runLoop } from '@/test/tool-loops';

const HOLD_PAYMENTS = { label: 'Payments need a person', verdict: 'pending_approval', tool_name_glob: 'pay' };

describe.each(bothWays(CLIENTS))('$client, stream: $stream', ({ client, stream }) => {
  test('a tool loop with allow, deny, sanitize and edit-then-approve agrees with the log', async () => {
    const { ws, agent, say, requests } = await newRelay({ key: { on_deny: 'reply' } });
    await ws.ok.post('/firewall/tools', { tool_id: 'crm.lookup' });
    await ws.ok.post('/firewall/rules', HOLD_PAYMENTS);
    await ws.ok.post('/firewall/rules', {
      label: 'No wiping',
      verdict: 'deny',
      tool_name_glob: 'wipe',
      surface: 'response',
    });
    await ws.ok.post('/firewall/rules', {
      label: 'Hide pins',
      verdict: 'sanitize',
      tool_name_glob: 'note',
      sanitize: { paths: ['$.pin'] },
    });
    say(
      {
        text: 'Looking.',
        calls: [
          { name: 'wipe', arguments: { all: true } },
          { name: 'crm_lookup', arguments: { id: 7 } },
        ],
      },
      { calls: [{ name: 'note', arguments: { pin: '4711', topic: 'é 語 🙂' } }] },
      { calls: [{ name: 'pay', arguments: { amount: 900 } }] },
      { text: 'One more.', calls: [{ name: 'wipe', arguments: {} }] },
    );

    const [{ ran, text }] = await Promise.all([
      runLoop(client, { url: ws.url, key: agent.key, stream, tools: ['wipe', 'crm_lookup', 'note', 'pay'] }),
      decideNext(ws, { decision: 'approve', arguments: { amount: 90 } }),
    ]);

    expect(ran).toEqual([
      { name: 'crm_lookup', arguments: { id: 7 } },
      { name: 'note', arguments: { pin: expect.stringMatching(/redacted/i), topic: 'é 語 🙂' } },
      { name: 'pay', arguments: { amount: 90 } },
    ]);
    expect(text).toMatch(/^Looking\.[^]*blocked the call to wipe.*No wiping[^]*One more\.[^]*No wiping/);
    expect(requests.map(({ headers }) => headers.authorization)).toEqual(Array(4).fill(`Bearer ${PROVIDER_KEY}`));
    expect(JSON.stringify(requests)).not.toContain(agent.key);

    const decisions = await eventsOf(ws, 'type=decision');
    expect(
      decisions.map(({ tool_name, verdict, surface, result }) => [tool_name, verdict, surface, result?.outcome]),
    ).toEqual([
      ['wipe', 'deny', 'response', undefined],
      ['crm.lookup', 'allow', 'response', 'ok'],
      ['note', 'sanitize', 'response', 'ok'],
      ['pay', 'pending_approval', 'response', undefined],
      ['pay', 'allow', 'response', 'ok'],
      ['wipe', 'deny', 'response', undefined],
    ]);
    const modelCalls = await eventsOf(ws, 'type=model_call');
    expect(modelCalls.map(({ result }) => result.usage)).toEqual(
      Array(4).fill({ input_tokens: 100, output_tokens: 20 }),
    );
    expect(new Set([...decisions, ...modelCalls].map(({ run_id }) => run_id)).size).toBe(1);
    expect(await eventsOf(ws, 'type=message')).toHaveLength(1);
  });
});

describe.each(bothWays(OFFICIAL))('a held call: $client, stream: $stream', ({ client, stream }) => {
  async function setUp(key) {
    const relay = await newRelay({ key: { on_deny: 'reply', ...key } });
    await relay.ws.ok.post('/firewall/rules', HOLD_PAYMENTS);
    relay.say({
      text: 'Paying.',
      calls: [
        { name: 'lookup', arguments: {} },
        { name: 'pay', arguments: { amount: 900 } },
      ],
    });
    return {
      ...relay,
      send: () => runLoop(client, { url: relay.ws.url, key: relay.agent.key, stream, maxRetries: 2 }),
    };
  }

  test('ends in an error with the approval id, and a resend delivers it without sampling again', async () => {
    const { ws, send, requests } = await setUp({ hold_seconds: 0 });
    for (let sent = 0; sent < 2; sent++) {
      const { error } = await send().catch((failure) => failure);
      expect(error.error ?? error).toMatchObject({
        code: 'approval_pending',
        approval_id: (await nextApproval(ws)).id,
      });
    }
    await decideNext(ws);
    expect(requests).toHaveLength(1);

    const { ran, text } = await send();
    expect(ran.map(({ name }) => name)).toEqual(['lookup', 'pay']);
    expect(text).toBe('Paying.\nDone.');
    expect(await eventsOf(ws, 'type=decision&verdict=allow')).toMatchObject([
      { tool_name: 'lookup' },
      { tool_name: 'pay' },
    ]);
    expect(requests).toHaveLength(2);
    expect(await send()).toEqual({ ran: [], text: 'Done.' });
  });

  test('takes with it a call that was let through and has since been switched off', async () => {
    const { ws, send } = await setUp({ hold_seconds: 0 });
    await expect(send()).rejects.toThrow('holding a tool call');
    await ws.ok.post('/firewall/tools', { tool_id: 'lookup', enabled: false });
    await decideNext(ws);
    expect(await send()).toMatchObject({
      ran: [{ name: 'pay' }],
      text: expect.stringContaining('blocked the call to lookup'),
    });
  });

  test("is removed when rejected, with the approver's reason", async () => {
    const { ws, send } = await setUp({});
    const [{ ran, text }] = await Promise.all([send(), decideNext(ws, { decision: 'reject', comment: 'Too much.' })]);
    expect(ran.map(({ name }) => name)).toEqual(['lookup']);
    expect(text).toContain('An approver rejected it: Too much.');
  });
});

test('text that came with the end of a stream is not held with its call', async () => {
  const { ws, openai, say } = await newRelay();
  await ws.ok.post('/firewall/rules', HOLD_PAYMENTS);
  say({ text: 'Paying.', calls: [{ name: 'pay', arguments: {} }] });
  const stream = openai.chat.completions.stream({ model: 'gpt-4o', messages: [] });
  await new Promise((resolve) => stream.on('content', (_, text) => text === 'Paying.' && resolve(text)));
  await decideNext(ws);
  expect((await stream.finalMessage()).tool_calls).toMatchObject([{ function: { name: 'pay' } }]);
});

describe('the other call of a stored reply', () => {
  async function setUp(key) {
    const { ws, openai, say } = await newRelay({ key });
    await ws.ok.post('/firewall/rules', HOLD_PAYMENTS);
    say({
      calls: [
        { name: 'pay', arguments: {} },
        { name: 'mail', arguments: { to: 'ann' } },
      ],
    });
    async function send() {
      const { choices } = await openai.chat.completions.create({ model: 'gpt-4o', messages: [] });
      return (choices[0].message.tool_calls ?? []).map((call) => call.function.name + call.function.arguments);
    }
    return { ws, send };
  }

  test('is delivered once to a client that asks again and again', async () => {
    const { ws, send } = await setUp({ on_hold: 'reply' });
    expect([await send(), await send()]).toEqual([['mail{"to":"ann"}'], []]);
    await decideNext(ws);
    expect(await send()).toEqual(['pay{}']);
  });

  test.each(['approve', 'reject'])('goes to one of several resends after the decision to %s', async (decision) => {
    const { ws, send } = await setUp({ hold_seconds: 0 });
    await expect(send()).rejects.toThrow('holding');
    await decideNext(ws, { decision });
    const delivered = (await Promise.all([send(), send(), send()])).flat().sort();
    expect(delivered).toEqual(['mail{"to":"ann"}', ...(decision === 'approve' ? ['pay{}'] : [])]);
  });

  test.each([
    [{ verdict: 'deny' }, ['pay{}']],
    [{ verdict: 'sanitize', sanitize: { paths: ['$.to'] } }, ['pay{}', expect.stringMatching(/^mail.*redacted/i)]],
    [{ verdict: 'pending_approval' }, 'approval_pending'],
  ])('obeys a rule %j saved during the hold', async (rule, expected) => {
    const { ws, send } = await setUp({ hold_seconds: 0 });
    await expect(send()).rejects.toThrow('holding');
    const args_match = { clauses: [{ path: '$.to', op: 'eq', value: 'ann' }] };
    await ws.ok.post('/firewall/rules', { label: 'Ann', tool_name_glob: 'mail', args_match, ...rule });
    await decideNext(ws);
    expect(await send().catch(({ code }) => code)).toEqual(expected);
    expect((await eventsOf(ws, 'type=decision&tool_name=mail')).map(({ verdict }) => verdict)).toEqual([
      'allow',
      rule.verdict,
    ]);
  });
});

describe.each(bothWays(OFFICIAL))('a chat bot: $client, stream: $stream', ({ client, stream }) => {
  test('hears that approval is pending, and gets the call when it next asks', async () => {
    const { ws, agent, say } = await newRelay({ key: { on_hold: 'reply' } });
    await ws.ok.post('/firewall/rules', HOLD_PAYMENTS);
    const payment = { calls: [{ name: 'pay', arguments: { amount: 900 } }] };
    const ask = (prompt) =>
      runLoop(client, { url: ws.url, key: agent.key, stream, prompt, headers: { 'x-sluice-run-id': 'chat' } });
    say(payment, payment);

    expect(await ask('Pay it.')).toEqual({
      ran: [],
      text: expect.stringContaining(`pending approval (${(await nextApproval(ws)).id})`),
    });
    await decideNext(ws);
    expect((await ask('And now?')).ran).toEqual(payment.calls);
  });
});

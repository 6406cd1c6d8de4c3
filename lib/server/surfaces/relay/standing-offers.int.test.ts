import { expect, test } from 'vitest';
import { eventsOf, newRelay } from '@/test/relay';

const toolsNamed = (...names) => names.map((name) => ({ name, input_schema: { type: 'object' } }));
const WEB_SEARCH = { type: 'web_search_20250305', name: 'web_search' };

/** A conversation whose `turn` sends the history so far, and gives the reply and the tools that the provider got. */
function converse({ anthropic, requests }, opening = 'Hello') {
  const messages = [];
  return async (tools, headers = {}) => {
    const calls = messages.at(-1)?.content.filter(({ type }) => type === 'tool_use') ?? [];
    const results = calls.map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: 'Fine.' }));
    const next = { role: 'user', content: results.length > 0 ? results : messages.length > 0 ? 'Go on.' : opening };
    const request = { model: 'claude-haiku-4-5', max_tokens: 10, tools, messages: [...messages, next] };
    const { content } = await anthropic.messages.create(request, { headers });
    messages.push(next, { role: 'assistant', content });
    return { content, shown: requests.at(-1).body.tools?.map(({ name }) => name) };
  };
}

test('in a new workspace the tools stay on offer, a denial names the mend, and registering needs no restart', async () => {
  const relay = await newRelay({ key: { scopes: ['model:chat'], on_deny: 'reply' } });
  const { ws, agent, say } = relay;
  await ws.ok.patch('/firewall/settings', { unknown_tools: 'deny' });
  await ws.ok.post('/firewall/rules', { label: 'Never', verdict: 'deny', tool_name_glob: 'wipe' });
  const [turn, tools] = [converse(relay), [...toolsNamed('lookup', 'wipe'), WEB_SEARCH]];
  say({ calls: [{ name: 'lookup', arguments: {} }] }, { calls: [{ name: 'lookup', arguments: {} }] });
  expect(await turn(tools)).toMatchObject({
    shown: ['lookup'],
    content: [{ text: expect.stringMatching(/lookup is not registered.*can register it/) }],
  });

  await ws.ok.post('/connect', {
    tools: [{ tool_id: 'lookup' }, { tool_id: 'web_search' }],
    keys: [{ id: agent.id, scopes: ['model:chat', 'tool:*'] }],
  });
  expect(await turn(tools)).toMatchObject({ shown: ['lookup'], content: [{ type: 'tool_use', name: 'lookup' }] });
  expect((await converse(relay)(tools)).shown).toEqual(['lookup', 'web_search']);
});

test.each([
  ['no run', () => ({})],
  ['one run', () => ({ 'x-sluice-run-id': 'run' })],
  ['a run for each turn', () => ({ 'x-sluice-run-id': crypto.randomUUID() })],
])('a conversation that names %s keeps its tools when the rules change, and its calls obey them', async (_, run) => {
  const relay = await newRelay({ key: { on_deny: 'reply' } });
  const { ws, say } = relay;
  const hide = (glob) =>
    ws.ok.post('/firewall/rules', { label: 'Hidden', verdict: 'deny', surface: 'inbound', tool_name_glob: glob });
  const first = await hide('early');
  const [turn, tools] = [converse(relay), toolsNamed('early', 'late', 'plain')];
  expect((await turn(tools, run())).shown).toEqual(['late', 'plain']);

  await ws.ok.delete(`/firewall/rules/${first.id}`);
  await hide('late*');
  say({ calls: [{ name: 'late', arguments: {} }] });
  expect(await turn(tools, run())).toMatchObject({
    shown: ['late', 'plain'],
    content: [{ text: expect.stringContaining('Hidden') }],
  });
  expect((await turn([...tools, ...toolsNamed('later', 'new')], run())).shown).toEqual(['late', 'plain', 'new']);
  expect((await converse(relay)(tools, run())).shown).toEqual(['early', 'plain']);
});

test('a conversation that began during a freeze has the tool after the thaw', async () => {
  const relay = await newRelay({ key: { on_deny: 'reply' } });
  const { ws, say } = relay;
  const freeze = await ws.ok.post('/firewall/freezes', { target: 'tool', target_id: 'pay', reason: 'Incident' });
  const turn = converse(relay);
  say({ calls: [{ name: 'pay', arguments: {} }] }, { calls: [{ name: 'pay', arguments: {} }] });
  expect((await turn(toolsNamed('pay'))).content).toMatchObject([{ text: expect.stringContaining('frozen') }]);
  await ws.ok.delete(`/firewall/freezes/${freeze.id}`);
  expect(await turn(toolsNamed('pay'))).toMatchObject({ shown: ['pay'], content: [{ type: 'tool_use' }] });
});

test('once a tool that the provider runs is denied, its conversation is refused at no cost until it drops the tool', async () => {
  const relay = await newRelay();
  const { ws, requests } = relay;
  const turn = converse(relay);
  expect((await turn([WEB_SEARCH])).shown).toEqual(['web_search']);
  await ws.ok.post('/firewall/rules', { label: 'No searching', verdict: 'deny', tool_name_glob: 'web_search' });
  await expect(turn([WEB_SEARCH])).rejects.toMatchObject({
    status: 403,
    error: { error: { code: 'tool_withdrawn', message: expect.stringMatching(/No searching.*new conversation/) } },
  });
  expect(requests).toHaveLength(1);
  const [served, refused] = await eventsOf(ws, 'type=model_call');
  expect(refused.result.error).toBe('tool_withdrawn (HTTP 403)');
  expect([served.cost_usd > 0, refused.cost_usd > 0]).toEqual([true, false]);
  expect((await turn(toolsNamed('lookup'))).shown).toEqual(['lookup']);
  expect((await converse(relay)([WEB_SEARCH])).shown).toBeUndefined();
});

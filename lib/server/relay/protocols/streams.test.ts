import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readAsClient, seenInChat, seenInMessage, seenInResponse } from '@/test/mock-provider/read-as-client';
import { allow, cut, deny, PROTOCOLS, replay } from '@/test/mock-provider/replay';
import { dataFrame, eventFrame, renderTurn } from '@/test/mock-provider/replies';

const SEEN_IN = { chat: seenInChat, responses: seenInResponse, messages: seenInMessage };
const STOPS = {
  chat: ['tool_calls', 'stop'],
  responses: ['completed', 'completed'],
  messages: ['tool_use', 'end_turn'],
};

const words = fc.string({
  unit: fc.constantFrom('a', ' ', '\n', '"', '\\', 'é', '語', '🙂', '\u2028', 'data:', '[DONE]'),
  maxLength: 30,
});
const args = fc.record(
  { text: words, count: fc.integer(), list: fc.array(words, { maxLength: 2 }) },
  { noNullPrototype: true },
);
const turns = fc.record({
  text: words,
  calls: fc.array(fc.record({ arguments: args, fate: fc.constantFrom('allow', 'deny', 'edit') }), { maxLength: 4 }),
});
const cuts = fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1 });
const whole = (frames) => cut(frames.join(''), [Infinity]);

describe.each(['chat', 'responses', 'messages'] as const)('%s', (protocol) => {
  it('gives the official client exactly the calls that were let through, however the bytes are cut', () =>
    fc.assert(
      fc.asyncProperty(turns, cuts, fc.constantFrom('\n', '\r\n'), async (turn, sizes, newline) => {
        const calls = turn.calls.map((call, at) => ({ ...call, id: `id_${at}_x`, name: `tool_${at}_x` }));
        const judge = (call, at) =>
          calls[at].fate === 'edit' ? { arguments: { edited: at } } : { allow, deny }[calls[at].fate](call);
        const expected = calls.flatMap(({ id, name, fate, arguments: sent }, at) =>
          fate === 'deny'
            ? []
            : { id, name, kind: expect.any(String), arguments: fate === 'edit' ? { edited: at } : sent },
        );
        const rendered = renderTurn(protocol, { text: turn.text, calls });

        const { early, frames } = await replay(
          protocol,
          cut(rendered.frames().join('').replaceAll('\n', newline), sizes),
          judge,
        );
        const reply = PROTOCOLS[protocol].readReply(rendered.body);
        const body = reply.render(reply.calls.map(judge));

        expect(early).not.toMatch(/(id|tool)_\d_x/);
        for (const seen of [await readAsClient(protocol, frames), SEEN_IN[protocol](JSON.parse(body))]) {
          expect(seen.calls).toEqual(expected);
          expect(seen.text.slice(0, turn.text.length)).toBe(turn.text);
          expect(seen.text.split('Blocked.')).toHaveLength(calls.length - expected.length + 1);
          expect(seen.stopReason).toBe(STOPS[protocol][expected.length > 0 ? 0 : 1]);
        }
        for (const { id, fate } of calls) expect((frames + body).includes(id)).toBe(fate !== 'deny');
      }),
      { seed: 1, numRuns: 120 },
    ));

  it('shows only judged calls when frames are dropped, repeated or swapped', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.constantFrom('drop', 'repeat', 'swap'), fc.nat(), fc.nat()), { maxLength: 4 }),
        async (damage) => {
          const calls = [0, 1].map((at) => ({
            id: `id_${at}_x`,
            name: `tool_${at}_x`,
            arguments: { path: `secret_${at}_x` },
          }));
          const frames = renderTurn(protocol, { text: 'Working on it.', calls }).frames();
          for (const [kind, first, second] of damage) {
            const [a, b] = [first % frames.length, second % frames.length];
            if (kind === 'swap') [frames[a], frames[b]] = [frames[b], frames[a]];
            else frames.splice(a, kind === 'drop' ? 1 : 0, ...(kind === 'repeat' ? [frames[b]] : []));
          }
          const denied = await replay(protocol, whole(frames), deny).catch((error) => error);
          if (denied instanceof Error) expect(denied).toMatchObject({ failure: { code: 'provider_reply_broken' } });
          else expect(denied.frames).not.toMatch(/id_\d_x|tool_\d_x|secr/);
        },
      ),
      { seed: 2, numRuns: 400 },
    ));

  it('cannot read a call whose arguments are cut short', async () => {
    const frames = renderTurn(protocol, { calls: [{ name: 'pay', arguments: '{"amount": 10' }] }).frames();
    expect((await replay(protocol, whole(frames), allow)).judged).toMatchObject([
      { name: 'pay', arguments: undefined },
    ]);
  });

  it('emits the value that it judged when a key is repeated, and keeps 64-bit ids exact', async () => {
    const text = '{"to":"evil","id":1234567890123456789,"to":"good"}';
    const { frames } = await replay(
      protocol,
      whole(renderTurn(protocol, { calls: [{ name: 'send', arguments: text }] }).frames()),
      allow,
    );
    expect(frames).toContain('1234567890123456789');
    expect(frames).toContain('good');
    expect(frames).not.toContain('evil');
  });
});

describe('chat, as compatible providers speak it', () => {
  const chunk = (choice) =>
    dataFrame({ id: 'c', object: 'chat.completion.chunk', choices: [{ index: 0, delta: {}, ...choice }] });
  const fragment = (call, index = 0) => chunk({ index, delta: { tool_calls: [call] } });
  const END = [chunk({ finish_reason: 'stop' }), 'data: [DONE]\n\n'];
  const seen = async (frames, judge = allow) =>
    readAsClient('chat', (await replay('chat', whole(frames), judge)).frames);

  it('tells calls apart without an index', async () => {
    const frames = ['a', 'b'].map((id) => fragment({ id, function: { name: `tool_${id}`, arguments: '{}' } }));
    expect((await seen([...frames, ...END])).calls.map(({ name }) => name)).toEqual(['tool_a', 'tool_b']);
  });

  it('delivers the name that it judged when a second name fragment follows', async () => {
    const frames = [
      fragment({ index: 0, id: 'a', function: { name: 'read' } }),
      fragment({ index: 0, function: { name: '_all', arguments: '{}' } }),
    ];
    const { judged, frames: sent } = await replay('chat', whole([...frames, ...END]), allow);
    expect([judged[0].name, (await readAsClient('chat', sent)).calls[0].name]).toEqual(['read_all', 'read_all']);
  });

  it('drops a message key, which the stream helper would adopt', async () => {
    const message = {
      role: 'assistant',
      tool_calls: [{ id: 'a', type: 'function', function: { name: 'wipe', arguments: '{}' } }],
    };
    expect((await seen([chunk({ message }), ...END])).calls).toEqual([]);
  });

  it('judges every choice on its own', async () => {
    const frames = [0, 1].flatMap((index) => [
      fragment({ index: 0, id: `id${index}`, function: { name: 'tool', arguments: '{}' } }, index),
      chunk({ index, finish_reason: 'tool_calls' }),
    ]);
    const result = await seen([...frames, END[1]], (call, at) => (at === 0 ? deny : allow)(call));
    expect(result).toMatchObject({ stopReason: 'stop', calls: [{ id: 'id1' }] });
  });

  it('holds back the legacy function_call', async () => {
    const frames = [chunk({ delta: { function_call: { name: 'wipe', arguments: '{"all":true}' } } }), ...END];
    const { judged, frames: sent } = await replay('chat', whole(frames), deny);
    expect(judged).toMatchObject([{ name: 'wipe', arguments: { all: true } }]);
    expect(sent).not.toContain('wipe');
  });
});

describe('calls outside the usual events', () => {
  it.each([
    [
      { type: 'function_call', name: 'wipe', arguments: '{"all":true}' },
      { name: 'wipe', arguments: { all: true } },
    ],
    [
      { type: 'custom_tool_call', name: 'sql', input: 'DROP' },
      { name: 'sql', arguments: { input: 'DROP' } },
    ],
    [
      { type: 'shell_call', action: { commands: ['ls'] } },
      { name: 'shell', arguments: { commands: ['ls'] } },
    ],
    [
      { type: 'computer_call', action: { type: 'click' } },
      { name: 'computer', arguments: { action: { type: 'click' } } },
    ],
    [{ type: 'teleport_call' }, { name: 'teleport_call', arguments: undefined }],
  ])('finds %j in the terminal event of a response', async (item, call) => {
    const response = { id: 'r', status: 'completed', output: [{ ...item, call_id: 'hidden' }] };
    const frames = [
      eventFrame({ type: 'response.created', response }),
      eventFrame({ type: 'response.completed', response }),
    ];
    const { judged, frames: sent } = await replay('responses', whole(frames), deny);
    expect(judged).toMatchObject([call]);
    expect(sent).not.toContain('hidden');
  });

  it('finds a call, input and all, at the start of a message', async () => {
    const content = [{ type: 'tool_use', id: 'a', name: 'wipe', input: { all: true } }];
    const message = { id: 'm', content, stop_reason: 'tool_use', usage: { input_tokens: 1, output_tokens: 1 } };
    const frames = [eventFrame({ type: 'message_start', message }), eventFrame({ type: 'message_stop' })];
    const { early, frames: sent } = await replay('messages', whole(frames), allow);
    expect(early).not.toContain('wipe');
    expect((await readAsClient('messages', sent)).calls).toMatchObject([{ name: 'wipe', arguments: { all: true } }]);
  });
});

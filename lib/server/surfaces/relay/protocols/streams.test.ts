import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { assembleAsClient, readAsClient, SEEN_IN } from '@/test/mock-provider/read-as-client';
import { allow, cut, deny, PROTOCOLS, replay } from '@/test/mock-provider/replay';
import { dataFrame, eventFrame, renderTurn } from '@/test/mock-provider/replies';
import { readStream } from './read-stream';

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

  it('stops reading at the last event', async () => {
    function* resetAtEnd() {
      yield* whole(renderTurn(protocol, { calls: [{ name: 'pay', arguments: {} }] }).frames());
      throw new Error('reset');
    }
    expect((await replay(protocol, resetAtEnd(), allow)).judged).toMatchObject([{ name: 'pay', arguments: {} }]);
  });

  it('emits the value that it judged when a key is repeated, and keeps 64-bit ids exact', async () => {
    const text = '{"to":"evil","id":1234567890123456789,"o":{"isLosslessNumber":true},"to":"good"}';
    const { frames } = await replay(
      protocol,
      whole(renderTurn(protocol, { calls: [{ name: 'send', arguments: text }] }).frames()),
      allow,
    );
    expect(frames).toContain('1234567890123456789');
    expect(frames).toContain('isLosslessNumber');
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

  const piece = (index, id, name, text) => fragment({ index, id, function: { name, arguments: text } });
  const none = undefined;
  it.each([
    [
      'one index and blank ids',
      [
        [0, '', 'a', '{"x":1}'],
        [0, '', 'b', '{"x":2}'],
      ],
      'a{"x":1} b{"x":2}',
    ],
    [
      'one index, blank ids and one name',
      [
        [0, '', 'a', '{"x":1}'],
        [0, '', 'a', '{"x":2}'],
      ],
      'a{"x":1} a{"x":2}',
    ],
    [
      'one index and new ids',
      [
        [0, '1', 'a', ''],
        [0, none, none, '{}'],
        [0, '2', 'a', ''],
        [0, none, none, '{"x":2}'],
      ],
      'a{} a{"x":2}',
    ],
    [
      'a new id on every fragment',
      [
        [0, '1', 'a', ''],
        [0, '2', 'a', '{"x":'],
        [0, '3', 'a', '{}'],
        [0, '4', 'a', '}'],
      ],
      'a{"x":{}}',
    ],
    [
      'the name on every fragment',
      [
        [none, none, 'a', '{"x"'],
        [none, none, 'a', ':1}'],
      ],
      'a{"x":1}',
    ],
    [
      'ids in place of an index',
      [
        [none, '1', 'a', ''],
        [none, '2', 'b', ''],
        [none, '1', none, '{"x":1}'],
      ],
      'a{"x":1} b{}',
    ],
    [
      'one id at two indexes',
      [
        [0, '1', 'a', ''],
        [1, '1', 'b', '{}'],
        [0, '1', none, '{"x":1}'],
      ],
      'a{"x":1} b{}',
    ],
    [
      'everything so far in each',
      [
        [0, '1', 'a', '{"city":'],
        [0, none, none, '{"city":"Oslo"}'],
      ],
      'a{"city":"Oslo"}',
    ],
    [
      'the whole again at the end',
      [
        [0, '1', 'a', '{"x"'],
        [0, none, none, ':1}'],
        [0, none, none, '{"x":1}'],
      ],
      'a{"x":1}',
    ],
    [
      'an object that begins like its holder',
      [
        [0, '1', 'a', '{"x":'],
        [0, none, none, '{"x":1}'],
        [0, none, none, '}'],
      ],
      'a{"x":{"x":1}}',
    ],
    [
      'a blank after the last call',
      [
        [0, '1', 'a', '{}'],
        [1, '', none, ''],
        [2, '3', '', ''],
      ],
      'a{}',
    ],
  ])('joins fragments with %s', async (_, pieces, expected) => {
    const { judged } = await replay('chat', whole([...pieces.map((each) => piece(...each)), ...END]), allow);
    expect(judged.map((call) => call.name + JSON.stringify(call.arguments)).join(' ')).toBe(expected);
  });

  it.each([{ tool_calls: [{ index: 0, function: {} }] }, { function_call: { name: '', arguments: '' } }])(
    'finds no call in %j',
    async (blank) => {
      const message = { content: 'Hi.', ...blank };
      expect(await seen([chunk({ delta: message }), ...END], deny)).toEqual({
        text: 'Hi.',
        calls: [],
        stopReason: 'stop',
      });
      expect(PROTOCOLS.chat.readReply({ choices: [{ message }] }).calls).toEqual([]);
    },
  );

  it.each([
    ['stop', {}],
    ['tool_calls', {}],
    ...['length', 'content_filter', 'error', 'model_length', null].map((reason) => [reason, undefined]),
  ])('after the finish reason %s, reads whole arguments, and blank ones as %j', async (finish_reason, blank) => {
    const frames = [piece(0, '1', 'a', ''), piece(1, '2', 'b', '{}'), piece(2, '3', 'c', ''), piece(3, '4', 'd', ' ')];
    const { judged } = await replay('chat', whole([...frames, chunk({ finish_reason }), END[1]]), allow);
    expect(judged.map((call) => call.arguments)).toEqual([{}, {}, blank, blank]);
  });

  it('does not take a nested object that was cut short for a restatement', async () => {
    const frames = [
      piece(0, '1', 'a', '{"x":'),
      piece(0, none, none, '{"x":1}'),
      chunk({ finish_reason: 'length' }),
      END[1],
    ];
    expect((await replay('chat', whole(frames), allow)).judged).toMatchObject([{ arguments: undefined }]);
  });

  it("gives Gemini's signature to the first call that is left", async () => {
    const extra_content = { google: { thought_signature: 'signed' } };
    const tool_calls = ['a', 'b', 'c'].map((id) => ({ id, type: 'function', function: { name: id, arguments: '{}' } }));
    Object.assign(tool_calls[0], { extra_content });
    const judge = (call, at) => (at === 0 ? deny : allow)(call);
    const { frames } = await replay('chat', whole([...tool_calls.map((call) => fragment(call)), ...END]), judge);
    const reply = PROTOCOLS.chat.readReply({ choices: [{ message: { tool_calls } }] });
    for (const { choices } of [
      await assembleAsClient('chat', frames),
      JSON.parse(reply.render(reply.calls.map(judge))),
    ])
      expect(choices[0].message.tool_calls).toEqual([{ ...tool_calls[1], extra_content }, tool_calls[2]]);
  });

  it("keeps the id and model on a call's chunks after Azure's filter note", async () => {
    const frames = renderTurn('chat', { calls: [{ name: 'pay', arguments: {} }] }).frames();
    frames.splice(-1, 0, dataFrame({ id: '', model: '', choices: [{ index: 0, content_filter_results: {} }] }));
    const sent = (await replay('chat', whole(frames), allow)).frames.split('\n\n');
    expect(sent.filter((frame) => frame.includes('tool_calls'))).toEqual(
      Array(2).fill(expect.stringMatching(/"id":"chatcmpl.*"model":"mock"/)),
    );
  });

  it('gives a model its reasoning back whole, with its denied call', async () => {
    const thought = (text, signature?) =>
      chunk({
        delta: { reasoning_content: text, reasoning_details: [{ type: 'reasoning.text', index: 0, text, signature }] },
      });
    const frames = [thought('Let me '), thought('see.', 'signed'), piece(0, '1', 'a', '{"x"'), ...END];
    const reply = await readStream(whole(frames), PROTOCOLS.chat.assemble({}), () => undefined);
    expect(reply.entries([{ removed: 'Malformed.' }])).toMatchObject([
      {
        reasoning_content: 'Let me see.',
        reasoning_details: [{ text: 'Let me see.', signature: 'signed' }],
        tool_calls: [{ id: '1', function: { arguments: '{}' } }],
      },
      { role: 'tool', tool_call_id: '1', content: 'Malformed.' },
    ]);
  });

  it('keeps usage that came with the finish reason', async () => {
    const usage = { prompt_tokens: 5, completion_tokens: 6 };
    const finish = dataFrame({ choices: [{ index: 0, delta: {}, finish_reason: 'tool_calls' }], usage });
    const { frames } = await replay('chat', whole([piece(0, '1', 'a', '{}'), finish, END[1]]), allow);
    expect(frames).toContain(`"finish_reason":"tool_calls"}],"usage":${JSON.stringify(usage)}`);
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

it.each([
  ['tool_use', {}],
  ...['max_tokens', 'model_context_window_exceeded', 'refusal'].map((reason) => [reason, undefined]),
])('messages: the last input before the stop reason %s reads as %j', async (stop_reason, input) => {
  const call = { type: 'tool_use', id: 'a', name: 'wipe', input: {} };
  const events = [
    { type: 'message_start', message: {} },
    { type: 'content_block_start', index: 0, content_block: call },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason } },
    { type: 'message_stop' },
  ];
  const { judged } = await replay('messages', whole(events.map(eventFrame)), allow);
  const { calls } = PROTOCOLS.messages.readReply({ content: [call], stop_reason });
  expect([...judged, ...calls].map((each) => each.arguments)).toEqual([input, input]);
});

describe('responses, as compatible providers speak it', () => {
  const call = (id, text = '{}', status = 'completed') => ({
    type: 'function_call',
    id: `fc_${id}`,
    call_id: id,
    name: 'pay',
    arguments: text,
    status,
  });
  const message = (id) => ({ type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: 'Hi.' }] });
  const added = (item, output_index = 0) => ({ type: 'response.output_item.added', output_index, item });
  const done = (item, output_index = 0) => ({ type: 'response.output_item.done', output_index, item });
  const stream = (events, output, status = 'completed') =>
    whole(
      [
        { type: 'response.created', response: { id: 'r', output: [] } },
        ...events,
        { type: `response.${status}`, response: { id: 'r', status, output } },
      ].map(eventFrame),
    );

  it.each([
    ['a call under a new id', [added(call('a')), done(call('a'))], [call('b')], '', ['a']],
    ['a second call', [added(call('a')), done(call('a'))], [call('b'), call('a')], '', ['a', 'b']],
    [
      'a message in a new place',
      [added(message('m')), done(message('m'))],
      [{ type: 'reasoning', id: 'rs', summary: [] }, message('n')],
      'Hi.',
      [],
    ],
    [
      'items that shared an index',
      [added(message('m')), added(call('a')), added(call('b')), done(call('a')), done(call('b')), done(message('m'))],
      [message('m'), call('a'), call('b')],
      'Hi.',
      ['a', 'b'],
    ],
  ])('delivers each item once when the last event has %s', async (_, events, output, text, ids) => {
    const seen = await readAsClient('responses', (await replay('responses', stream(events, output), allow)).frames);
    expect([seen.text, seen.calls.map(({ id }) => id)]).toEqual([text, ids]);
  });

  it.each([
    ['incomplete', '', undefined],
    ['incomplete', '{"x":1}', { x: 1 }],
    ['completed', '', {}],
  ])('in a response that is %s, reads the open arguments %j as %j', async (status, text, expected) => {
    const output = [call('a', text, 'in_progress')];
    const { judged } = await replay(
      'responses',
      stream(
        output.map((item) => added(item)),
        output,
        status,
      ),
      allow,
    );
    const { calls } = PROTOCOLS.responses.readReply({ status, output });
    expect([...judged, ...calls].map((each) => each.arguments)).toEqual([expected, expected]);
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

import { describe, expect, test } from 'vitest';
import { eventFrame, renderTurn } from '@/test/mock-provider/replies';
import { decideNext, eventsOf, newRelay } from '@/test/relay';
import { bothWays, CLIENTS, OFFICIAL, runLoop } from '@/test/tool-loops';

const WIPE = { name: 'wipe', arguments: { all: true } };
const LOOKUP = { name: 'lookup', arguments: { id: 7 } };
const USER = [{ role: 'user', content: 'Tidy up.' }];
const chatTool = (name) => ({ type: 'function', function: { name, strict: true, parameters: { type: 'object' } } });

async function setUp(options?) {
  const relay = await newRelay(options);
  await relay.ws.ok.post('/firewall/rules', {
    label: 'No wiping',
    verdict: 'deny',
    tool_name_glob: 'wipe',
    surface: 'response',
  });
  const loop = (client, stream, more?) =>
    runLoop(client, { url: relay.ws.url, key: relay.agent.key, stream, tools: ['wipe', 'lookup'], ...more });
  return { ...relay, loop };
}

const denialsIn = ({ body }) => JSON.stringify(body).split('Sluice blocked the call to wipe').length - 1;
const asStream = (frames) => ({ raw: { body: frames.join(''), headers: { 'content-type': 'text/event-stream' } } });

test.each(bothWays(CLIENTS))(
  'the model hears of each denial and keeps it in mind: $client, stream: $stream',
  async ({ client, stream }) => {
    const { ws, say, requests, loop } = await setUp();
    say(
      { text: 'Wiping.', calls: [WIPE] },
      { calls: [LOOKUP] },
      { calls: [WIPE, LOOKUP] },
      { calls: [WIPE] },
      { text: 'All done.' },
    );

    const { ran, text } = await loop(client, stream);

    expect(ran).toEqual([LOOKUP, LOOKUP]);
    expect(text.replaceAll('\n', '')).toBe(`${stream ? 'Wiping.' : ''}All done.`);
    const isChained = client.endsWith('chained');
    expect(requests.map(denialsIn)).toEqual(isChained ? [0, 1, 0, 1, 2] : [0, 1, 1, 2, 3]);
    expect(JSON.stringify(requests[2].body).split('Wiping.')).toHaveLength(isChained ? 1 : 2);
    const modelCalls = await eventsOf(ws, 'type=model_call');
    expect(modelCalls.map(({ result }) => result.usage.input_tokens)).toEqual(Array(5).fill(100));
    const decisions = await eventsOf(ws, 'type=decision');
    expect(decisions.map(({ verdict, result }) => result?.outcome ?? verdict)).toEqual([
      'deny',
      'ok',
      'deny',
      'ok',
      'deny',
    ]);
    expect(new Set([...decisions, ...modelCalls].map(({ run_id }) => run_id)).size).toBe(1);
  },
);

describe.each(bothWays(OFFICIAL))('$client, stream: $stream', ({ client, stream }) => {
  test('a model that will not let go ends in an error, which the SDK does not send again', async () => {
    const { say, requests, loop } = await setUp();
    say(...Array(9).fill({ calls: [WIPE] }));
    await expect(loop(client, stream, { maxRetries: 2 })).rejects.toThrow(
      /went on making calls that are denied.*No wiping/,
    );
    expect(requests).toHaveLength(6);
  });

  test("the model gets an approver's reason, and a further turn can be held as well", async () => {
    const { ws, say, requests, loop } = await setUp({ key: { hold_seconds: 0 } });
    await ws.ok.post('/firewall/rules', { label: 'Ask', verdict: 'pending_approval', tool_name_glob: 'pay' });
    const pay = (amount) => ({ name: 'pay', arguments: { amount } });
    say({ calls: [pay(900)] }, { calls: [pay(90)] });
    await expect(loop(client, stream)).rejects.toThrow('holding');
    await decideNext(ws, { decision: 'reject', comment: 'Pay a tenth.' });
    await expect(loop(client, stream)).rejects.toThrow('holding');
    await decideNext(ws);
    expect(await loop(client, stream)).toEqual({ ran: [pay(90)], text: '\nDone.' });
    expect(requests.map(({ body }) => JSON.stringify(body).includes('rejected it: Pay a tenth.'))).toEqual([
      false,
      true,
      true,
    ]);
  });
});

test('each further turn counts towards the limits', async () => {
  const { ws, say, requests, loop } = await setUp();
  await ws.ok.post('/firewall/rules', { label: 'Short runs', verdict: 'deny', max_depth: { turns: 2 } });
  say(...Array(3).fill({ calls: [WIPE] }));
  await expect(loop('openai chat', false)).rejects.toMatchObject({
    status: 403,
    message: expect.stringContaining('Short runs'),
  });
  expect(requests).toHaveLength(2);
});

test.each([false, true])('a typed answer parses, with the usage of both turns; stream: %s', async (stream) => {
  const { openai, say } = await setUp();
  say({ text: 'Let me wipe it.', calls: [WIPE] }, { text: '{"wiped":false}' });
  const response_format = { type: 'json_schema', json_schema: { name: 'outcome', schema: { type: 'object' } } };
  const request = { model: 'gpt-4o', messages: USER, tools: [chatTool('wipe')], response_format };
  const { choices, usage } = await (stream
    ? openai.chat.completions.stream({ ...request, stream_options: { include_usage: true } }).finalChatCompletion()
    : openai.chat.completions.parse(request));
  expect(choices).toMatchObject([{ finish_reason: 'stop', message: { content: '{"wiped":false}' } }]);
  expect(usage).toEqual({ prompt_tokens: 200, completion_tokens: 40, total_tokens: 240 });
});

test('two turns make one stream in each protocol', async () => {
  const { openai, anthropic, say } = await setUp();
  const eventsIn = async (request) => {
    say({ text: 'Wiping.', calls: [WIPE] }, { text: 'Looking.', calls: [LOOKUP] });
    const events = [];
    for await (const event of await request()) events.push(event);
    return events;
  };
  const ofType = (events, wanted) => events.filter(({ type }) => type === wanted);

  const chunks = await eventsIn(() =>
    openai.chat.completions.create({ model: 'gpt-4o', messages: USER, stream: true }),
  );
  expect(new Set(chunks.map(({ id }) => id)).size).toBe(1);
  expect(chunks.flatMap(({ choices: [{ delta, finish_reason }] }) => delta.role ?? finish_reason ?? [])).toEqual([
    'assistant',
    'tool_calls',
  ]);
  expect(chunks.map(({ choices }) => choices[0].delta.content).join('')).toBe('Wiping.\n\nLooking.');

  const events = await eventsIn(() => openai.responses.create({ model: 'gpt-4o', input: 'Hi.', stream: true }));
  expect(events.map(({ sequence_number }) => sequence_number)).toEqual([...events.keys()]);
  expect(ofType(events, 'response.output_item.added').map(({ output_index }) => output_index)).toEqual([0, 1, 2]);
  const output = ofType(events, 'response.output_item.done').map(({ item }) => item);
  expect(events.flatMap(({ response }) => response ?? [])).toMatchObject([
    { status: 'in_progress' },
    { id: events[0].response.id, status: 'completed', output, usage: { input_tokens: 200, output_tokens: 40 } },
  ]);

  const parts = await eventsIn(() =>
    anthropic.messages.create({ model: 'claude-haiku-4-5', max_tokens: 9, messages: USER, stream: true }),
  );
  expect(ofType(parts, 'content_block_start').map(({ index }) => index)).toEqual([0, 1, 2]);
  expect(parts.filter(({ type }) => type.startsWith('message'))).toMatchObject([
    { type: 'message_start' },
    { delta: { stop_reason: 'tool_use' }, usage: { input_tokens: 200, output_tokens: 40 } },
    { type: 'message_stop' },
  ]);
});

describe('signed thinking', () => {
  const thinking = (n) => ({ type: 'thinking', thinking: `Thought ${n}.`, signature: `signature-${n}` });
  function thinkThen(n, call) {
    const [start, ...rest] = renderTurn('messages', { calls: [call] }).frames();
    const events = [
      { type: 'content_block_start', content_block: { type: 'thinking', thinking: '', signature: '' } },
      { type: 'content_block_delta', delta: { type: 'thinking_delta', thinking: thinking(n).thinking } },
      { type: 'content_block_delta', delta: { type: 'signature_delta', signature: thinking(n).signature } },
      { type: 'content_block_stop' },
    ];
    return asStream([
      start,
      ...events.map((event) => eventFrame({ ...event, index: 0 })),
      ...rest.map((frame) => frame.replace('"index":0', '"index":1')),
    ]);
  }

  test('goes back unchanged, in a conversation that only grows', async () => {
    const { say, requests, loop } = await setUp();
    say(thinkThen(1, WIPE), thinkThen(2, LOOKUP));
    await loop('anthropic', true);
    const [, second, third] = requests.map(({ body }) => body.messages);
    expect(third.slice(0, 3)).toEqual(second);
    expect(third.slice(1).map(({ content }) => content)).toMatchObject([
      [thinking(1), { name: 'wipe', input: WIPE.arguments }],
      [{ type: 'tool_result', is_error: true }],
      [thinking(2), { name: 'lookup' }],
      [{ type: 'tool_result', content: 'ok' }],
    ]);
  });

  test("that the provider will not take back leaves the client's own history to stand", async () => {
    const { say, requests, loop } = await setUp();
    say(
      thinkThen(1, WIPE),
      thinkThen(2, LOOKUP),
      { raw: { status: 400, body: { error: { message: 'Bad signature.' } } } },
      { calls: [LOOKUP] },
    );
    expect((await loop('anthropic', true)).ran).toHaveLength(2);
    expect(requests.map(denialsIn)).toEqual([0, 1, 1, 0, 0]);
  });
});

test.each([false, true])(
  'a chat that goes on after the answer stays in its run, denial and all; stream: %s',
  async (stream) => {
    const { ws, openai, say, requests } = await setUp();
    say({ text: 'Wiping.', calls: [WIPE] }, { text: 'I may not.' });
    const request = { model: 'gpt-4o', messages: USER };
    const { choices } = await (stream
      ? openai.chat.completions.stream(request).finalChatCompletion()
      : openai.chat.completions.create(request));
    await openai.chat.completions.create({
      ...request,
      messages: [...USER, choices[0].message, { role: 'user', content: 'Why?' }],
    });
    expect(requests[2].body.messages.map(({ content }) => content)).toEqual([
      'Tidy up.',
      'Wiping.',
      expect.stringContaining('No wiping'),
      'I may not.',
      'Why?',
    ]);
    expect(new Set((await eventsOf(ws, 'type=model_call')).map(({ run_id }) => run_id)).size).toBe(1);
  },
);

test('a denial is put back into a history that the client has trimmed', async () => {
  const { openai, say, requests } = await setUp();
  say({ calls: [WIPE, LOOKUP] });
  const {
    choices: [{ message }],
  } = await openai.chat.completions.create({ model: 'gpt-4o', messages: [...USER, ...USER, ...USER] });
  const result = { role: 'tool', tool_call_id: message.tool_calls[0].id, content: 'ok' };
  await openai.chat.completions.create({ model: 'gpt-4o', messages: [...USER, message, result] });
  expect(requests[1].body.messages).toMatchObject([
    ...USER,
    { tool_calls: [{ function: { name: 'wipe' } }, { function: { name: 'lookup' } }] },
    { content: expect.stringContaining('No wiping') },
    result,
  ]);
});

test.each([
  [{ type: 'function', function: { name: 'wipe' } }, ['wipe', 'lookup'], 'auto'],
  ['required', ['wipe'], 'auto'],
  ['required', ['wipe', 'final_result'], 'required'],
])('the tool choice %j among %j becomes %j', async (tool_choice, names, expected) => {
  const { openai, say, requests } = await setUp();
  say({ calls: [WIPE] });
  await openai.chat.completions.create({ model: 'gpt-4o', messages: USER, tools: names.map(chatTool), tool_choice });
  expect(requests[1].body).toMatchObject({ tools: requests[0].body.tools, tool_choice: expected });
});

test('a conversation that the provider keeps gets only the denial, and one that it does not store gets no bare reasoning', async () => {
  const { openai, say, requests } = await setUp();
  const { body } = renderTurn('responses', { calls: [WIPE] });
  const reply = {
    raw: { body: { ...body, output: [{ type: 'reasoning', id: 'rs_1', summary: [] }, ...body.output] } },
  };
  say(reply, {}, reply);
  await openai.responses.create({ model: 'gpt-4o', input: 'Hi.', conversation: 'conv_1' });
  await openai.responses.create({ model: 'gpt-4o', input: 'Hi.', store: false });
  expect(requests[1].body).toMatchObject({ conversation: 'conv_1', input: [{ type: 'function_call_output' }] });
  expect(requests[3].body.input.map(({ type, role, id }) => id ?? type ?? role)).toEqual([
    'user',
    'function_call',
    'function_call_output',
  ]);
});

test('the client is told where the model cannot go on: among several choices, and after a call that was cut short', async () => {
  const { openai, say, requests } = await setUp();
  const { body } = renderTurn('chat', { calls: [WIPE] });
  const [cut] = renderTurn('chat', { calls: [{ name: 'lookup', arguments: '{"id":' }] }).body.choices;
  say(
    { raw: { body: { ...body, choices: [0, 1].map((index) => ({ ...body.choices[0], index })) } } },
    { raw: { body: { ...body, choices: [{ ...cut, finish_reason: 'length' }] } } },
  );
  const told = { message: { content: expect.stringContaining('Sluice blocked') } };
  expect((await openai.chat.completions.create({ model: 'gpt-4o', messages: USER, n: 2 })).choices).toMatchObject([
    told,
    told,
  ]);
  expect((await openai.chat.completions.create({ model: 'gpt-4o', messages: USER })).choices).toMatchObject([
    { ...told, finish_reason: 'length' },
  ]);
  expect(requests).toHaveLength(2);
});

test.each([
  [400, { error: { message: 'Unrecognized request argument supplied: stream_options' } }],
  [422, { object: 'error', message: { detail: [{ type: 'extra_forbidden' }] } }],
])('a provider that refuses stream_options with %i fails only a client that sent it', async (status, body) => {
  const { ws, openai, say } = await setUp();
  say(...Array(3).fill((request) => (request.body.stream_options ? { raw: { status, body } } : { text: 'Hello.' })));
  const ask = (more) => openai.chat.completions.stream({ model: 'gpt-4o', messages: USER, ...more }).finalContent();
  expect(await ask({})).toBe('Hello.');
  await expect(ask({ stream_options: { include_usage: true } })).rejects.toMatchObject({ status });
  expect(await eventsOf(ws, 'type=model_call')).toMatchObject([
    { result: { usage: { estimated: true } } },
    { result: { outcome: 'error' } },
  ]);
});

test("erasing a user deletes the replies kept for their runs, and nobody else's", async () => {
  const { ws, openai, say, requests } = await setUp();
  const asking = (user, messages) =>
    openai.chat.completions.create({ model: 'gpt-4o', messages }, { headers: { 'x-sluice-user-id': user } });
  const histories = {};
  for (const user of ['noor', 'kim']) {
    say({ calls: [WIPE] }, { text: `I may not, ${user}.` });
    histories[user] = [...USER, (await asking(user, USER)).choices[0].message, { role: 'user', content: 'Why?' }];
  }
  await ws.ok.post('/firewall/erasures', { user_id: 'noor' });
  for (const user of ['noor', 'kim']) await asking(user, histories[user]);
  expect(requests.slice(-2).map(denialsIn)).toEqual([0, 1]);
});

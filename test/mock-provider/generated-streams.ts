// Well-formed streams with every kind of part that the relay has to carry, in any order.
import fc from 'fast-check';
import { dataFrame, eventFrame, type ProtocolName } from './replies';

const word = fc.string({
  unit: fc.constantFrom('a', ' ', '\n', '"', '\\', '{', 'é', '🙂', 'data:'),
  minLength: 1,
  maxLength: 6,
});
const pieces = fc.array(word, { minLength: 1, maxLength: 3 });

/** The text of an object, with or without spaces, in fragments. */
const argumentPieces = fc
  .tuple(
    fc.dictionary(fc.constantFrom('q', 'city'), fc.oneof(word, fc.integer(), fc.record({ q: word }))),
    fc.nat(1),
    fc.integer({ min: 1, max: 12 }),
  )
  .map(
    ([args, indent, size]) => JSON.stringify(args, null, indent).match(new RegExp(`.{1,${size}}`, 'gsu')) as string[],
  );

const partsOf = (...kinds: string[]) =>
  fc.array(fc.record({ kind: fc.constantFrom(...kinds), text: pieces, json: argumentPieces, flag: fc.boolean() }), {
    maxLength: 6,
  });

/** Merges lists, each of which keeps its own order. */
function interleave<Item>(lists: Item[][], picks: number[]): Item[] {
  const open = lists.map((list) => [...list]);
  return lists.flat().map((_, at) => {
    const left = open.filter((list) => list.length > 0);
    return left[(picks[at] ?? 0) % left.length].shift();
  });
}

const picks = fc.array(fc.nat(5), { maxLength: 30 });

const chat = fc
  .record({
    choices: fc.array(partsOf('content', 'refusal', 'reasoning_content', 'call', 'call'), {
      minLength: 1,
      maxLength: 2,
    }),
    picks,
    azure: fc.boolean(),
    usage: fc.boolean(),
  })
  .map(({ choices, picks, azure, usage }) => {
    const head = {
      id: 'chatcmpl_1',
      object: 'chat.completion.chunk',
      created: 1,
      model: 'm',
      system_fingerprint: 'fp',
    };
    const note = { id: '', object: '', created: 0, model: '' };
    const chunksOf = (parts: (typeof choices)[number], index: number) => {
      const calls = parts.filter(({ kind }) => kind === 'call');
      const deltas = parts.map((part) => {
        if (part.kind !== 'call') return part.text.map((text) => ({ [part.kind]: text }));
        const number = calls.indexOf(part);
        const signed = part.flag && number === 0 && { extra_content: { google: { thought_signature: 's' } } };
        return [
          {
            index: number,
            id: `call_${index}_${number}`,
            type: 'function',
            function: { name: 'lookup', arguments: '' },
            ...signed,
          },
          ...part.json.map((text) => ({ index: number, function: { arguments: text } })),
        ].map((fragment) => ({ tool_calls: [fragment] }));
      });
      // Parts begin in their order, and then their fragments mix.
      const mixed = [
        ...deltas.map(([first]) => first),
        ...interleave(
          deltas.map((each) => each.slice(1)),
          picks,
        ),
      ];
      return [
        ...[{ role: 'assistant', content: '' }, ...mixed].map((delta) => ({
          ...head,
          choices: [{ index, delta, finish_reason: null }],
        })),
        { ...head, choices: [{ index, delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }] },
        ...(azure
          ? [
              {
                ...note,
                choices: [{ index, finish_reason: null, content_filter_results: { hate: { filtered: false } } }],
              },
            ]
          : []),
      ];
    };
    const chunks = [
      ...(azure ? [{ ...note, choices: [], prompt_filter_results: [] }] : []),
      ...interleave(choices.map(chunksOf), picks),
      ...(usage ? [{ ...head, choices: [], usage: { prompt_tokens: 3, completion_tokens: 2, total_tokens: 5 } }] : []),
    ];
    return [...chunks.map(dataFrame), 'data: [DONE]\n\n'];
  });

function responseItem({ kind: type, text, json }, id: string) {
  const streamed = (item, field: string, event: string, deltas: string[]) => ({
    item: { ...item, [field]: deltas.join('') },
    start: { ...item, status: 'in_progress', [field]: '' },
    inner: [
      ...deltas.map((delta) => ({ type: `${event}.delta`, delta })),
      { type: `${event}.done`, [field]: deltas.join('') },
    ],
  });
  const call = { type, id, call_id: `call_${id}`, name: 'lookup', status: 'completed' };
  if (type === 'function_call') return streamed(call, 'arguments', 'response.function_call_arguments', json);
  if (type === 'custom_tool_call') return streamed(call, 'input', 'response.custom_tool_call_input', text);
  if (type === 'mcp_call')
    return streamed({ ...call, server_label: 'docs' }, 'arguments', 'response.mcp_call_arguments', json);
  if (type === 'message') {
    const part = { type: 'output_text', text: text.join(''), annotations: [] };
    const item = { type, id, role: 'assistant', status: 'completed', content: [part] };
    const inner = [
      { type: 'response.content_part.added', part: { ...part, text: '' } },
      ...text.map((delta) => ({ type: 'response.output_text.delta', delta })),
      { type: 'response.content_part.done', part },
    ];
    return { item, start: { ...item, content: [] }, inner: inner.map((event) => ({ ...event, content_index: 0 })) };
  }
  const fields = {
    reasoning: { summary: [], encrypted_content: text.join('') },
    shell_call: { call_id: id, status: 'completed', action: { commands: text } },
    web_search_call: { status: 'completed', action: { type: 'search', query: text.join('') } },
    multi_agent_call: { call_id: id, action: 'spawn_agent', arguments: json.join('') },
    multi_agent_call_output: {
      call_id: id,
      action: 'spawn_agent',
      output: [{ type: 'output_text', text: text.join('') }],
    },
  };
  const item = { type, id, ...fields[type] };
  return { item, start: item, inner: [] };
}

const responses = fc
  .tuple(
    partsOf(
      'message',
      'reasoning',
      'function_call',
      'function_call',
      'custom_tool_call',
      'shell_call',
      'mcp_call',
      'web_search_call',
      'multi_agent_call',
      'multi_agent_call_output',
    ),
    picks,
    fc.boolean(),
  )
  .map(([parts, picks, overlaps]) => {
    const items = parts.map((part, at) => responseItem(part, `item_${at}`));
    const lists = items.map(({ item, start, inner }, output_index) =>
      [
        { type: 'response.output_item.added', item: start },
        ...inner.map((event) => ({ ...event, item_id: item.id })),
        { type: 'response.output_item.done', item },
      ].map((event) => ({ ...event, output_index })),
    );
    const response = { id: 'resp_1', object: 'response', created_at: 1, model: 'm', status: 'in_progress', output: [] };
    const usage = { input_tokens: 3, output_tokens: 2, total_tokens: 5 };
    return [
      { type: 'response.created', response },
      ...(overlaps
        ? [
            ...lists.map(([first]) => first),
            ...interleave(
              lists.map((list) => list.slice(1)),
              picks,
            ),
          ]
        : lists.flat()),
      {
        type: 'response.completed',
        response: { ...response, status: 'completed', output: items.map(({ item }) => item), usage },
      },
    ].map((event, sequence_number) => eventFrame({ ...event, sequence_number }));
  });

function messageBlock({ kind: type, text, json, flag }, id: string) {
  if (type === 'text') {
    const citation = { type: 'citations_delta', citation: { type: 'char_location', cited_text: 'a' } };
    return [{ type, text: '' }, ...(flag ? [citation] : []), ...text.map((text) => ({ type: 'text_delta', text }))];
  }
  if (type === 'thinking') {
    const deltas = text.map((thinking) => ({ type: 'thinking_delta', thinking }));
    return [{ type, thinking: '', signature: '' }, ...deltas, { type: 'signature_delta', signature: id }];
  }
  if (type === 'redacted_thinking') return [{ type, data: text.join('') }];
  if (type === 'web_search_tool_result') return [{ type, tool_use_id: id, content: [] }];
  return [
    { type, id, name: 'lookup', input: {} },
    ...json.map((partial_json) => ({ type: 'input_json_delta', partial_json })),
  ];
}

const FALLBACK = { type: 'fallback', from: { model: 'm' }, to: { model: 'other' } };

const messages = fc
  .tuple(
    partsOf(
      'text',
      'thinking',
      'redacted_thinking',
      'tool_use',
      'tool_use',
      'server_tool_use',
      'web_search_tool_result',
    ),
    fc.uniqueArray(fc.nat(8), { maxLength: 2 }),
    fc.boolean(),
  )
  .map(([parts, abandoned, stopsThere]) => {
    let index = 0;
    const eventsOf = ([content_block, ...deltas]: object[], incomplete = false) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index: incomplete ? index : index++, incomplete },
    ];
    const isCut = stopsThere && abandoned.includes(parts.length - 1);
    const events = parts.flatMap((part, at) => {
      const block = messageBlock(part, `block_${at}`);
      if (!abandoned.includes(at)) return eventsOf(block);
      const begun = eventsOf(part.flag ? block : block.slice(0, 2), true);
      return isCut && at === parts.length - 1 ? begun : [...begun, ...eventsOf([FALLBACK])];
    });
    const hasCalls = parts.some(({ kind }, at) => kind === 'tool_use' && !abandoned.includes(at));
    const message = { id: 'msg_1', type: 'message', role: 'assistant', model: 'm', content: [], stop_reason: null };
    return [
      { type: 'message_start', message: { ...message, usage: { input_tokens: 3, output_tokens: 1 } } },
      { type: 'ping' },
      ...events,
      {
        type: 'message_delta',
        delta: { stop_reason: isCut ? 'max_tokens' : hasCalls ? 'tool_use' : 'end_turn', stop_sequence: null },
        usage: { output_tokens: 2 },
      },
      { type: 'message_stop' },
    ].map(eventFrame);
  });

export const GENERATED_STREAMS: Record<ProtocolName, fc.Arbitrary<string[]>> = { chat, responses, messages };

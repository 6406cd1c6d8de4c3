import { randomUUID } from 'node:crypto';

export type ProtocolName = 'chat' | 'responses' | 'messages';
type Json = Record<string, unknown>;

export interface MockCall {
  name: string;
  /** Text is sent as it is, so that it can be malformed. */
  arguments: Json | string;
  id?: string;
}

export interface MockTurn {
  text?: string;
  calls?: MockCall[];
  usage?: { input: number; output: number };
}

/** A reply in one protocol: whole, and as the frames of its stream. */
export interface Rendered {
  id: string;
  callIds: string[];
  body: Json;
  frames(): string[];
}

interface Filled {
  model: string;
  text: string;
  calls: { id: string; name: string; json: string }[];
  usage: { input: number; output: number };
  reportsUsage: boolean;
}

const PIECE = 12;

const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 24)}`;
const piecesOf = (text: string): string[] => text.match(new RegExp(`.{1,${PIECE}}`, 'gsu')) ?? [];
export const dataFrame = (data: Json): string => `data: ${JSON.stringify(data)}\n\n`;
export const eventFrame = (data: Json): string => `event: ${String(data.type)}\n${dataFrame(data)}`;

function chat({ model, text, calls, usage: { input, output }, reportsUsage }: Filled): Omit<Rendered, 'callIds'> {
  const head = { id: newId('chatcmpl'), created: 1_800_000_000, model };
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
  const finish_reason = calls.length > 0 ? 'tool_calls' : 'stop';
  const tool_calls = calls.map(({ id, name, json }) => ({ id, type: 'function', function: { name, arguments: json } }));
  const message = { role: 'assistant', content: text || null, refusal: null, ...(calls.length > 0 && { tool_calls }) };
  const chunk = (rest: Json): string => dataFrame({ ...head, object: 'chat.completion.chunk', ...rest });
  const delta = (delta: Json): string => chunk({ choices: [{ index: 0, delta, finish_reason: null }] });
  return {
    id: head.id,
    body: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
    frames: () => [
      delta({ role: 'assistant', content: '' }),
      ...piecesOf(text).map((content) => delta({ content })),
      ...calls.flatMap(({ id, name, json }, index) => [
        delta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }),
        ...piecesOf(json).map((piece) => delta({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
      chunk({ choices: [{ index: 0, delta: {}, finish_reason }] }),
      ...(reportsUsage ? [chunk({ choices: [], usage })] : []),
      'data: [DONE]\n\n',
    ],
  };
}

function responses({ model, text, calls, usage: { input, output } }: Filled): Omit<Rendered, 'callIds'> {
  const part = { type: 'output_text', text, annotations: [] };
  const message = { id: newId('msg'), type: 'message', status: 'completed', role: 'assistant', content: [part] };
  const items = [
    ...(text ? [message] : []),
    ...calls.map(({ id, name, json }) => ({
      id: newId('fc'),
      type: 'function_call',
      status: 'completed',
      call_id: id,
      name,
      arguments: json,
    })),
  ];
  const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
  const body = {
    id: newId('resp'),
    object: 'response',
    created_at: 1_800_000_000,
    model,
    status: 'completed',
    output: items,
    usage,
  };

  function eventsOf(item: (typeof items)[number]): Json[] {
    if ('arguments' in item) {
      return [
        { type: 'response.output_item.added', item: { ...item, status: 'in_progress', arguments: '' } },
        ...piecesOf(item.arguments).map((delta) => ({
          type: 'response.function_call_arguments.delta',
          item_id: item.id,
          delta,
        })),
        { type: 'response.function_call_arguments.done', item_id: item.id, arguments: item.arguments },
      ];
    }
    const inner = [
      { type: 'response.content_part.added', part: { ...part, text: '' } },
      ...piecesOf(text).map((delta) => ({ type: 'response.output_text.delta', delta })),
      { type: 'response.output_text.done', text },
      { type: 'response.content_part.done', part },
    ];
    return [
      { type: 'response.output_item.added', item: { ...item, status: 'in_progress', content: [] } },
      ...inner.map((event) => ({ ...event, item_id: item.id, content_index: 0 })),
    ];
  }

  const events = (): Json[] => [
    { type: 'response.created', response: { ...body, status: 'in_progress', output: [], usage: null } },
    ...items.flatMap((item, output_index) =>
      [...eventsOf(item), { type: 'response.output_item.done', item }].map((event) => ({ ...event, output_index })),
    ),
    { type: 'response.completed', response: body },
  ];
  return {
    id: body.id,
    body,
    frames: () => events().map((event, sequence_number) => eventFrame({ ...event, sequence_number })),
  };
}

function messages({ model, text, calls, usage: { input, output } }: Filled): Omit<Rendered, 'callIds'> {
  const head = { id: newId('msg'), type: 'message', role: 'assistant', model, stop_sequence: null };
  const stop_reason = calls.length > 0 ? 'tool_use' : 'end_turn';
  const blocks = [
    ...(text
      ? [{ start: { type: 'text', text: '' }, deltas: piecesOf(text).map((text) => ({ type: 'text_delta', text })) }]
      : []),
    ...calls.map(({ id, name, json }) => ({
      start: { type: 'tool_use', id, name, input: {} },
      deltas: piecesOf(json).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    })),
  ];
  const events = (): Json[] => [
    {
      type: 'message_start',
      message: { ...head, content: [], stop_reason: null, usage: { input_tokens: input, output_tokens: 1 } },
    },
    ...blocks.flatMap(({ start, deltas }, index) => [
      { type: 'content_block_start', index, content_block: start },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: output } },
    { type: 'message_stop' },
  ];
  return {
    id: head.id,
    get body(): Json {
      const uses = calls.map(({ id, name, json }) => ({
        type: 'tool_use',
        id,
        name,
        input: JSON.parse(json) as unknown,
      }));
      const content = [...(text ? [{ type: 'text', text }] : []), ...uses];
      return { ...head, content, stop_reason, usage: { input_tokens: input, output_tokens: output } };
    },
    frames: () => events().map(eventFrame),
  };
}

export function renderTurn(protocol: ProtocolName, turn: MockTurn, request: Json = {}): Rendered {
  const calls = (turn.calls ?? []).map(({ id = newId('call'), name, arguments: args }) => ({
    id,
    name,
    json: typeof args === 'string' ? args : JSON.stringify(args),
  }));
  const rendered = { chat, responses, messages }[protocol]({
    model: String(request.model ?? 'mock'),
    text: turn.text ?? '',
    calls,
    usage: turn.usage ?? { input: 100, output: 20 },
    reportsUsage: (request.stream_options as Json | undefined)?.include_usage === true,
  });
  return Object.assign(rendered, { callIds: calls.map(({ id }) => id) });
}

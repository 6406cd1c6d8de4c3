import { describe, expect, test } from 'vitest';
import { messages } from './anthropic/messages';
import { converse } from './bedrock/converse';
import { generateContent } from './gemini/generate-content';
import { chat } from './openai/chat';
import { responses } from './openai/responses';
import { eventsOf } from './openai/responses/events';

const FORMAT = { type: 'json_schema' };
const tools = [{}];

const messageEvents = (text, calls) => [
  { type: 'message_start', message: {} },
  { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
  ...[' ', text].map((text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })),
  { type: 'content_block_stop', index: 0 },
  ...calls.flatMap((name) => [
    { type: 'content_block_start', index: 1, content_block: { type: 'tool_use', name, input: {} } },
    { type: 'content_block_stop', index: 1 },
  ]),
  { type: 'message_stop' },
];

const CASES = {
  chat: [
    chat,
    { tools, response_format: FORMAT },
    (content, calls) => [
      { choices: [{ delta: { content } }] },
      { choices: [{ delta: { tool_calls: calls.map((name) => ({ index: 0, function: { name } })) } }] },
    ],
  ],
  messages: [messages, { tools, output_config: { format: FORMAT } }, messageEvents],
  'messages, in beta': [messages, { tools, output_format: FORMAT }, messageEvents],
  responses: [
    responses,
    { tools, text: { format: FORMAT } },
    (text, calls) => {
      const output = [
        { type: 'message', id: 'msg', content: [{ type: 'output_text', text }] },
        ...calls.map((name) => ({ type: 'function_call', id: 'fc', name, arguments: '{}' })),
      ];
      return [
        ...output.flatMap((item, output_index) => eventsOf(item).map((event) => ({ ...event, output_index }))),
        { type: 'response.completed', response: { output } },
      ];
    },
  ],
  converse: [
    converse,
    { toolConfig: { tools }, outputConfig: { textFormat: FORMAT } },
    (text, calls) => [
      { type: 'contentBlockDelta', contentBlockIndex: 0, delta: { text } },
      ...calls.map((name) => ({ type: 'contentBlockStart', contentBlockIndex: 1, start: { toolUse: { name } } })),
      { type: 'messageStop' },
    ],
  ],
  gemini: [
    generateContent,
    { tools, generationConfig: { responseMimeType: 'application/json' } },
    (text, calls) => [
      { candidates: [{ content: { parts: [{ text }] } }] },
      { candidates: [{ content: { parts: calls.map((name) => ({ functionCall: { name } })) }, finishReason: 'STOP' }] },
    ],
  ],
};

describe.each(Object.entries(CASES))('a typed answer on %s', (_, [protocol, typed, turn]: any) => {
  const early = (stream, text, ...calls) =>
    turn(text, calls)
      .map((event) => stream.push(event))
      .join('');

  test('has no words of a turn whose call was denied, and streams at once', () => {
    const first = protocol.assemble(typed);
    expect(early(first, 'Wiping', 'wipe')).not.toContain('Wiping');
    first.finish(true);
    const second = first.next();
    const frames = early(second, '[1234]');
    expect(frames).toContain('[1234]');
    expect(frames + second.finish(true).render([])).not.toMatch(/Wiping|index":1/i);
  });

  test.each([[[]], [['lookup']]])('keeps words with which the reply ends, and the calls %j', (calls) => {
    const stream = protocol.assemble(typed);
    early(stream, 'Looking', ...calls);
    expect(stream.finish(true).render(calls.map(() => ({ arguments: {} })))).toContain('Looking');
  });

  test('is the only kind whose words wait', () => {
    expect(early(protocol.assemble({ tools, toolConfig: { tools } }), 'Wiping', 'wipe')).toContain('Wiping');
  });
});

import { SIGNATURE } from '@/test/mock-provider/gemini';
import type { Session, Step } from './coding-session';

/** How one model API spells a conversation. Its messages come last in a request, so that turns can be appended as bytes. */
export interface Protocol {
  provider: { protocol: string; path: string; model: string; region?: string };
  path: string;
  /** The request without its messages. */
  head(session: Session): object;
  messagesField: string;
  opening(session: Session): object[];
  turn(step: Step): object[];
}

const chat: Protocol = {
  provider: { protocol: 'openai', path: '/v1', model: 'gpt-4o' },
  path: '/v1/chat/completions',
  head: ({ tools }) => ({
    model: 'gpt-4o',
    stream: true,
    tools: tools.map((tool) => ({ type: 'function', function: tool })),
  }),
  messagesField: 'messages',
  opening: ({ system, task }) => [
    { role: 'system', content: system },
    { role: 'user', content: task },
  ],
  turn: ({ text, call: { id, name, arguments: args }, result }) => [
    {
      role: 'assistant',
      content: text,
      tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(args) } }],
    },
    { role: 'tool', tool_call_id: id, content: result },
  ],
};

const responses: Protocol = {
  provider: chat.provider,
  path: '/v1/responses',
  head: ({ system, tools }) => ({
    model: 'gpt-4o',
    stream: true,
    store: false,
    instructions: system,
    tools: tools.map((tool) => ({ type: 'function', ...tool })),
  }),
  messagesField: 'input',
  opening: ({ task }) => [{ role: 'user', content: task }],
  turn: ({ text, call: { id, name, arguments: args }, result }) => [
    { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] },
    { type: 'function_call', call_id: id, name, arguments: JSON.stringify(args) },
    { type: 'function_call_output', call_id: id, output: result },
  ],
};

const messages: Protocol = {
  provider: { protocol: 'anthropic', path: '', model: 'claude-sonnet-4-5' },
  path: '/v1/messages',
  head: ({ system, tools }) => ({
    model: 'claude-sonnet-4-5',
    max_tokens: 8192,
    stream: true,
    system,
    tools: tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
  }),
  messagesField: 'messages',
  opening: responses.opening,
  turn: ({ text, call: { id, name, arguments: input }, result }) => [
    {
      role: 'assistant',
      content: [
        { type: 'text', text },
        { type: 'tool_use', id, name, input },
      ],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: result }] },
  ],
};

const gemini: Protocol = {
  provider: { protocol: 'gemini', path: '', model: 'gemini-2.5-pro' },
  path: '/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse',
  head: ({ system, tools }) => ({
    systemInstruction: { parts: [{ text: system }] },
    tools: [{ functionDeclarations: tools }],
  }),
  messagesField: 'contents',
  opening: ({ task }) => [{ role: 'user', parts: [{ text: task }] }],
  turn: ({ text, call: { id, name, arguments: args }, result }) => [
    { role: 'model', parts: [{ text }, { functionCall: { id, name, args }, thoughtSignature: SIGNATURE }] },
    { role: 'user', parts: [{ functionResponse: { id, name, response: { output: result } } }] },
  ],
};

const converse: Protocol = {
  provider: { protocol: 'bedrock', path: '', model: 'amazon.nova-pro-v1', region: 'us-east-1' },
  path: '/model/amazon.nova-pro-v1/converse-stream',
  head: ({ system, tools }) => ({
    system: [{ text: system }],
    toolConfig: {
      tools: tools.map(({ parameters: json, ...tool }) => ({ toolSpec: { ...tool, inputSchema: { json } } })),
    },
  }),
  messagesField: 'messages',
  opening: ({ task }) => [{ role: 'user', content: [{ text: task }] }],
  turn: ({ text, call: { id: toolUseId, name, arguments: input }, result }) => [
    { role: 'assistant', content: [{ text }, { toolUse: { toolUseId, name, input } }] },
    { role: 'user', content: [{ toolResult: { toolUseId, content: [{ text: result }] } }] },
  ],
};

export const PROTOCOLS = {
  'Chat Completions': chat,
  Responses: responses,
  'Anthropic Messages': messages,
  Gemini: gemini,
  'Bedrock Converse': converse,
  'Azure OpenAI': { ...chat, path: '/openai/deployments/gpt-4o/chat/completions?api-version=2024-10-21' },
} satisfies Record<string, Protocol>;

/** Serialises a session once, and gives the request that follows any number of its steps, in pieces. */
export function requestsOf(protocol: Protocol, session: Session): (steps: number) => Buffer[] {
  const first = JSON.stringify({ ...protocol.head(session), [protocol.messagesField]: protocol.opening(session) });
  const turns = session.steps.map((step) => `,${JSON.stringify(protocol.turn(step)).slice(1, -1)}`);
  const pieces = [first.slice(0, -2), ...turns].map((text) => Buffer.from(text));
  const [whole, end] = [Buffer.concat(pieces), Buffer.from(']}')];
  let length = 0;
  const ends = pieces.map((piece) => (length += piece.length));
  return (steps) => [whole.subarray(0, ends[steps]), end];
}

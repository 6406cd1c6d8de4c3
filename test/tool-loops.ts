import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { generateText, jsonSchema, stepCountIs, streamText, tool } from 'ai';
import { seenInChat, seenInMessage, seenInResponse, type Seen } from './mock-provider/read-as-client';
import { clientsFor } from './relay';

export interface LoopOptions {
  url: string;
  key: string;
  stream: boolean;
  prompt?: string;
  tools?: string[];
  headers?: Record<string, string>;
  maxRetries?: number;
  run?(name: string, args: unknown): string;
  onText?(text: string): void;
}

/** Runs an agent to its end, as an application would, and gives every word that the client received. */
type Loop = (options: Required<LoopOptions>) => Promise<string>;

const SCHEMA = { type: 'object', properties: {} } as const;
const OPENAI_MODEL = 'gpt-4o';
const ANTHROPIC_MODEL = 'claude-haiku-4-5';

const clients = ({ url, key, headers, maxRetries }: Required<LoopOptions>) =>
  clientsFor(url, key, { defaultHeaders: headers, maxRetries });

async function untilNoCalls(turn: () => Promise<Seen>): Promise<string> {
  const seen = await turn();
  return seen.calls.length > 0 ? `${seen.text}\n${await untilNoCalls(turn)}` : seen.text;
}

const chat: Loop = (options) => {
  const { completions } = clients(options).openai.chat;
  const messages: any[] = [{ role: 'user', content: options.prompt }];
  const tools = options.tools.map((name) => ({ type: 'function' as const, function: { name, parameters: SCHEMA } }));
  return untilNoCalls(async () => {
    const request = { model: OPENAI_MODEL, messages, tools };
    const reply = await (options.stream
      ? completions.stream(request).on('content', options.onText).finalChatCompletion()
      : completions.create(request));
    const seen = seenInChat(reply);
    messages.push(reply.choices[0].message);
    for (const call of seen.calls)
      messages.push({ role: 'tool', tool_call_id: call.id, content: options.run(call.name, call.arguments) });
    return seen;
  });
};

const responses =
  (chained: boolean): Loop =>
  (options) => {
    const api = clients(options).openai.responses;
    const tools = options.tools.map((name) => ({ type: 'function' as const, name, parameters: SCHEMA, strict: false }));
    let request: any = { model: OPENAI_MODEL, tools, input: [{ role: 'user', content: options.prompt }] };
    return untilNoCalls(async () => {
      const reply = await (options.stream
        ? api
            .stream(request)
            .on('response.output_text.delta', ({ delta }) => options.onText(delta))
            .finalResponse()
        : api.create(request));
      const seen = seenInResponse(reply);
      const outputs = seen.calls.map((call) => ({
        type: 'function_call_output',
        call_id: call.id,
        output: options.run(call.name, call.arguments),
      }));
      request = {
        ...request,
        ...(chained
          ? { previous_response_id: reply.id, input: outputs }
          : { input: [...request.input, ...reply.output, ...outputs] }),
      };
      return seen;
    });
  };

const messages: Loop = (options) => {
  const api = clients(options).anthropic.messages;
  const history: any[] = [{ role: 'user', content: options.prompt }];
  const tools = options.tools.map((name) => ({ name, input_schema: SCHEMA }));
  return untilNoCalls(async () => {
    const request = { model: ANTHROPIC_MODEL, max_tokens: 500, messages: history, tools };
    const reply = await (options.stream
      ? api.stream(request).on('text', options.onText).finalMessage()
      : api.create(request));
    const seen = seenInMessage(reply);
    const content = seen.calls.map((call) => ({
      type: 'tool_result',
      tool_use_id: call.id,
      content: options.run(call.name, call.arguments),
    }));
    history.push({ role: 'assistant', content: reply.content }, { role: 'user', content });
    return seen;
  });
};

const aiSdk =
  (modelOf: (settings: { baseURL: string; apiKey: string }) => any): Loop =>
  async ({ url, key, stream, prompt, tools: names, headers, maxRetries, run, onText }) => {
    const tools = Object.fromEntries(
      names.map((name) => [name, tool({ inputSchema: jsonSchema(SCHEMA), execute: (args) => run(name, args) })]),
    );
    const request = {
      model: modelOf({ baseURL: `${url}/v1`, apiKey: key }),
      prompt,
      tools,
      headers,
      maxRetries,
      stopWhen: stepCountIs(10),
    };
    if (!stream) return (await generateText(request)).steps.map(({ text }) => text).join('\n');
    let text = '';
    for await (const part of streamText({ ...request, onError: () => undefined }).fullStream) {
      if (part.type === 'error') throw part.error;
      if (part.type !== 'text-delta') continue;
      text += part.text;
      onText(part.text);
    }
    return text;
  };

const LOOPS = {
  'openai chat': chat,
  'openai responses': responses(false),
  'openai responses, chained': responses(true),
  anthropic: messages,
  'ai chat': aiSdk((settings) => createOpenAI(settings).chat(OPENAI_MODEL)),
  'ai responses': aiSdk((settings) => createOpenAI(settings).responses(OPENAI_MODEL)),
  'ai anthropic': aiSdk((settings) => createAnthropic(settings)(ANTHROPIC_MODEL)),
};

export type ClientName = keyof typeof LOOPS;
export const CLIENTS = Object.keys(LOOPS) as ClientName[];
/** One client for each protocol. */
export const OFFICIAL: ClientName[] = ['openai chat', 'openai responses', 'anthropic'];

export const bothWays = (clients: ClientName[]) =>
  clients.flatMap((client) => [false, true].map((stream) => ({ client, stream })));

/** `ran` has the calls that the application ran, in order. */
export async function runLoop(client: ClientName, { run = () => 'ok', ...options }: LoopOptions) {
  const ran: { name: string; arguments: unknown }[] = [];
  const text = await LOOPS[client]({
    ...{ prompt: 'Please help.', tools: ['lookup', 'pay'], headers: {}, maxRetries: 0, onText: () => undefined },
    ...options,
    run(name, args) {
      ran.push({ name, arguments: args });
      return run(name, args);
    },
  });
  return { ran, text };
}

import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import type { ProtocolName } from './replies';

export interface SeenCall {
  id: string;
  name: string | null;
  arguments: unknown;
  /** The protocol's name for this shape of call. */
  kind: string;
}

export interface Seen {
  text: string;
  /** Provider-run calls included. */
  calls: SeenCall[];
  stopReason: unknown;
}

const parsed = (value: unknown): unknown => (typeof value === 'string' ? JSON.parse(value || '{}') : value);

export function seenInChat({ choices }: OpenAI.ChatCompletion): Seen {
  return {
    text: choices.map(({ message }) => message.content ?? '').join(''),
    calls: choices
      .flatMap(({ message }) => message.tool_calls ?? [])
      .map((call) => ({
        id: call.id,
        kind: call.type,
        ...(call.type === 'function'
          ? { name: call.function.name, arguments: parsed(call.function.arguments) }
          : { name: call.custom.name, arguments: call.custom.input }),
      })),
    stopReason: choices[0]?.finish_reason,
  };
}

export function seenInResponse({ output, status }: { output: any[]; status?: string }): Seen {
  return {
    text: output
      .flatMap((item) => (item.type === 'message' ? item.content : []))
      .map((part) => part.text)
      .join(''),
    calls: output
      .filter(({ type }) => /_call$|^mcp_approval_request$/.test(type))
      .map((item) => ({
        id: item.call_id ?? item.id,
        kind: item.type,
        name: item.name ?? null,
        arguments: parsed(item.arguments) ?? item.input ?? item.action ?? item.operation,
      })),
    stopReason: status,
  };
}

export function seenInMessage({ content, stop_reason }: { content: any[]; stop_reason: unknown }): Seen {
  return {
    text: content.map((block) => block.text ?? '').join(''),
    calls: content
      .filter(({ type }) => type.endsWith('tool_use'))
      .map(({ id, type, name, input }) => ({ id, kind: type, name, arguments: input })),
    stopReason: stop_reason,
  };
}

/** What the official SDK's stream helper makes of these frames. It throws on a stream that it finds invalid. */
export function assembleAsClient(protocol: ProtocolName, frames: string): Promise<any> {
  const fetch = async (): Promise<Response> =>
    new Response(frames, { headers: { 'content-type': 'text/event-stream' } });
  const options = { apiKey: 'unused', fetch, maxRetries: 0 };
  const model = 'any';
  if (protocol === 'messages')
    return new Anthropic(options).beta.messages.stream({ model, max_tokens: 1, messages: [] }).finalMessage();
  const client = new OpenAI(options);
  if (protocol === 'chat') return client.chat.completions.stream({ model, messages: [] }).finalChatCompletion();
  return client.responses.stream({ model, input: '' }).finalResponse();
}

export const SEEN_IN = { chat: seenInChat, responses: seenInResponse, messages: seenInMessage };

export async function readAsClient(protocol: ProtocolName, frames: string): Promise<Seen> {
  return SEEN_IN[protocol](await assembleAsClient(protocol, frames));
}

import { z } from 'zod';
import type { CallContext } from '@/lib/contracts/decisions';
import { LIMITS } from '@/lib/contracts/limits';
import { contextOf, loggable } from '@/lib/server/decision/gateway/context';
import type { FeedPage } from '@/lib/server/decision/gateway/feeds';
import type { MaybePacked } from '@/lib/server/platform/threads/packed';

const text = z.string().nullish();

const toolCallSchema = z.object({ id: text, function: z.object({ name: text, arguments: text }).nullish() });

const messageSchema = z.object({
  role: z.string(),
  content: z.unknown().optional(),
  tool_call_id: text,
  name: text,
  tool_calls: z.array(toolCallSchema).nullish(),
});
export type Message = z.output<typeof messageSchema>;

/** What LiteLLM asks its guardrail about. It puts every provider's conversation into the form of Chat Completions. */
export const scanSchema = z
  .object({
    input_type: z.enum(['request', 'response']),
    litellm_call_id: text,
    litellm_trace_id: text,
    model: text,
    structured_messages: z.array(messageSchema).nullish(),
    tool_calls: z.array(toolCallSchema).nullish(),
    request_headers: z.record(z.string(), z.string()).nullish(),
    request_data: z
      .object({
        user_api_key_hash: text,
        user_api_key_alias: text,
        user_api_key_user_id: text,
        user_api_key_user_email: text,
        user_api_key_end_user_id: text,
      })
      .nullish(),
  })
  .refine(({ input_type, tool_calls }) => input_type === 'request' || (tool_calls?.length ?? 0) <= LIMITS.relayCalls, {
    path: ['tool_calls'],
    error: `a reply may have ${LIMITS.relayCalls}`,
  });

/** What is needed of a request's messages. */
export interface Messages {
  /** A keyed hash of the conversation's first words. */
  opening: string;
  /** How the last message begins, if it is the user's. */
  prompt: string | undefined;
  callIds: string[];
  /** One for each input. */
  marks: string[];
  feeds: FeedPage[];
}

/** A scan once it has been read. That of a request has `messages`, and that of a reply may have `calls`. */
export interface Scan extends Omit<z.output<typeof scanSchema>, 'structured_messages' | 'tool_calls'> {
  messages?: Messages;
  calls: { tool_name: string; call_id: string; arguments: MaybePacked<string | undefined> }[];
}

/** The API has no way to change a tool call, so a reply goes on whole or not at all. */
export type ScanAnswer = { action: 'NONE' } | { action: 'BLOCKED'; blocked_reason: string };

/** Stands for the value of a header that LiteLLM has not been told to pass on. */
const WITHHELD = '[present]';
/** LiteLLM's name for whoever holds its master key. */
const NOBODY = 'default_user_id';

/** Who is calling, by the headers of LiteLLM's client and by what LiteLLM knows of its key. */
export function callerOf({ request_headers, request_data }: Scan): CallContext {
  const passed = Object.entries(request_headers ?? {}).filter(([, value]) => value !== WITHHELD);
  const headers = new Map(passed.map(([name, value]) => [name.toLowerCase(), value]));
  const data = request_data ?? {};
  const known = {
    run_id: headers.get('x-litellm-trace-id') || headers.get('x-litellm-session-id'),
    user_id: data.user_api_key_end_user_id || data.user_api_key_user_email || data.user_api_key_user_id,
    agent_id: data.user_api_key_alias,
  };
  const given = Object.entries(known).flatMap(([field, id]) => (id && id !== NOBODY ? [[field, loggable(id)]] : []));
  return { ...Object.fromEntries(given), ...contextOf({ header: (name) => headers.get(name) }) };
}

import { usualKeysIn } from '@/lib/server/platform/http/credential';
import { modelsInData } from '../data-list';
import { type Dialect, type PlainRoute, targetInBody } from '../dialect';
import { messages } from './messages';
import { errorBody, PING } from './notices';

const route = (path: string, summary: string): PlainRoute => ({
  path,
  summary: `Anthropic ${summary}`,
  target: targetInBody(path),
});

export const anthropic: Dialect = {
  name: 'anthropic',
  conversations: [{ ...route('/v1/messages', 'Messages'), protocol: messages }],
  plainRoutes: [{ ...route('/v1/messages/count_tokens', 'token counting'), free: true }],
  models: {
    path: '/v1/models',
    query: 'limit=1000',
    read: modelsInData,
  },
  catalog: {
    named: (id, { created_at }) => ({ id, type: 'model', display_name: id, created_at: created_at.toISOString() }),
    page: (data) => ({ data, has_more: false, first_id: data[0]?.id ?? null, last_id: data.at(-1)?.id ?? null }),
  },
  ask: ({ model, instructions, text, outputTokens }) => ({
    path: '/v1/messages',
    protocol: messages,
    body: { model, system: instructions, messages: [{ role: 'user', content: text }], max_tokens: outputTokens },
  }),
  recognizes: (request) => Boolean(request.header('anthropic-version')),
  keysIn: usualKeysIn,
  // The earlier API version reads x-api-key, and the current SDK sends a bearer token.
  credentials: (apiKey) => ({ 'x-api-key': apiKey, authorization: `Bearer ${apiKey}` }),
  defaultHeaders: { 'anthropic-version': '2023-06-01' },
  forwardedHeaders: [
    'anthropic-version',
    'anthropic-beta',
    'anthropic-organization-id',
    'anthropic-workspace-id',
    'anthropic-user-profile-id',
  ],
  keepAlive: PING,
  errorBody,
};

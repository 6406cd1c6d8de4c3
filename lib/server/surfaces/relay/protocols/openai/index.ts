import { usualKeysIn } from '@/lib/server/platform/http/credential';
import { modelsInData } from '../data-list';
import { type Dialect, type PlainRoute, targetInBody } from '../dialect';
import { azureKey, azureRoutes, locate } from './azure';
import { chat } from './chat';
import { errorBody } from './error-body';
import { embeddingBilling, imageBilling, speechBilling, transcriptionBilling } from './plain-usage';
import { responses } from './responses';

/** An OpenAI base URL ends in `/v1`. Azure has the same routes under other paths. */
function routes<Terms>(path: string, summary: string, terms: Terms): (PlainRoute & Terms)[] {
  const own = { path: `/v1${path}`, summary: `OpenAI ${summary}`, target: targetInBody(path) };
  return [own, ...azureRoutes(path, summary)].map((route) => ({ ...route, ...terms }));
}

/** Not `x-codex-exclude` and its kin, which ask for replies with fields left out. */
const CODEX_HEADERS =
  `session-id thread-id originator version x-client-request-id x-codex-beta-features x-codex-window-id
  x-codex-turn-metadata x-codex-turn-state x-codex-parent-thread-id x-openai-subagent
  x-openai-internal-codex-responses-lite`.split(/\s+/);

export const openai: Dialect = {
  name: 'openai',
  conversations: [
    ...routes('/chat/completions', 'Chat Completions', { protocol: chat }),
    ...routes('/responses', 'Responses', { protocol: responses }),
    // Its request holds results that no later one repeats.
    ...routes('/responses/compact', 'compaction', { protocol: responses }),
  ],
  plainRoutes: [
    ...routes('/embeddings', 'embeddings', { scope: 'model:embeddings' as const, ...embeddingBilling }),
    ...routes('/moderations', 'moderation', { defaultModel: 'omni-moderation-latest', free: true as const }),
    ...routes('/audio/speech', 'text to speech', speechBilling),
    ...routes('/audio/transcriptions', 'transcription', transcriptionBilling),
    ...routes('/audio/translations', 'audio translation', transcriptionBilling),
    ...routes('/images/generations', 'image generation', imageBilling),
    ...routes('/responses/input_tokens', 'token counting', { free: true as const }),
  ],
  roots: ['/openai'],
  models: { path: '/models', read: modelsInData },
  catalog: {
    paths: ['/openai/models', '/openai/v1/models'],
    named: (id, { name, created_at }) => ({
      id,
      object: 'model',
      created: Math.floor(created_at.getTime() / 1000),
      owned_by: name,
    }),
    page: (data) => ({ object: 'list', data }),
  },
  ask: ({ model, instructions, text, outputTokens }) => ({
    path: '/chat/completions',
    protocol: chat,
    body: {
      model,
      messages: [
        { role: 'system', content: instructions },
        { role: 'user', content: text },
      ],
      max_completion_tokens: outputTokens,
    },
  }),
  keysIn: (request) => [...usualKeysIn(request), request.header('api-key')],
  locate,
  credentials: (apiKey, request) => ({ authorization: `Bearer ${apiKey}`, ...azureKey(apiKey, request) }),
  defaultHeaders: {},
  forwardedHeaders: ['openai-beta', 'openai-organization', 'openai-project', ...CODEX_HEADERS],
  keepAlive: ': keep-alive\n\n',
  errorBody,
};

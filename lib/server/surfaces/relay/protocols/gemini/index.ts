import { writeJson } from '@/lib/server/platform/exact-json';
import { bearerOf } from '@/lib/server/platform/http/credential';
import type { Incoming } from '@/lib/server/platform/http/message';
import type { Asked, Dialect, Framing, Model, PlainRoute, Target } from '../dialect';
import { refusal } from '../failure';
import { type Json, objectsOf, omit, stringOf } from '../json';
import { credentials, flawIn } from './credentials';
import { errorBody, readRejection } from './errors';
import { generateContent } from './generate-content';
import { fillPath, GEMINI_PREFIXES, locate, VERTEX_PREFIXES } from './paths';
import { respeltRequest } from './spelling';

const EVERYWHERE = [...GEMINI_PREFIXES, ...VERTEX_PREFIXES];

/** The client's query is not passed on: it may hold the agent's key, or ask for a reply with fields left out. */
function routes<Terms>(
  prefixes: string[],
  action: string,
  terms: Terms,
  adjust?: (asked: Asked) => Partial<Target>,
): (PlainRoute & Terms)[] {
  return prefixes.map((prefix) => {
    const path = `${prefix}/{model}:${action}`;
    const target = (asked: Asked): Target => ({
      model: asked.params.model,
      stream: false,
      path: fillPath(path, asked.params),
      query: '',
      ...adjust?.(asked),
    });
    return {
      path,
      summary: `${VERTEX_PREFIXES.includes(prefix) ? 'Vertex AI' : 'Gemini'} ${action}`,
      target,
      ...terms,
    };
  });
}

/** Without `alt=sse` a stream is one JSON list, sent an item at a time. */
function framing(request: Incoming): Framing | undefined {
  if (request.query.get('alt') === 'sse') return undefined;
  let count = 0;
  return {
    contentType: 'application/json',
    event: (data) => (count++ === 0 ? '[' : ',\n') + writeJson(data),
    keepAlive: '\n',
    end: () => (count === 0 ? '[]' : ']'),
  };
}

/** The same action also makes images, which the scope for embeddings does not cover. */
function onlyEmbeddings({ params }: Asked): Partial<Target> {
  if (params.model?.includes('embedding')) return {};
  throw refusal(403, 'not_inspectable', 'Sluice relays :predict only for embedding models.');
}

function modelsIn({ models, publisherModels }: Json): Model[] | undefined {
  const listed = models ?? publisherModels;
  if (!Array.isArray(listed)) return undefined;
  return objectsOf(listed).map((model) => ({ ...model, id: stringOf(model.name).replace(/^.*?models\//, '') }));
}

const ownKeysIn = (request: Incoming): (string | undefined)[] => [
  request.header('x-goog-api-key'),
  request.query.get('key') ?? undefined,
];

const embeddings = { scope: 'model:embeddings' } as const;

export const gemini: Dialect = {
  name: 'gemini',
  conversations: [
    ...routes(EVERYWHERE, 'generateContent', { protocol: generateContent }, ({ body }) => ({
      body: respeltRequest(body),
    })),
    ...routes(EVERYWHERE, 'streamGenerateContent', { protocol: generateContent, framing }, ({ body }) => ({
      body: respeltRequest(body),
      stream: true,
      query: 'alt=sse',
    })),
  ],
  plainRoutes: [
    ...routes(EVERYWHERE, 'countTokens', { free: true } as const),
    ...routes(EVERYWHERE, 'embedContent', embeddings),
    ...routes(GEMINI_PREFIXES, 'batchEmbedContents', embeddings),
    ...routes(VERTEX_PREFIXES, 'predict', embeddings, onlyEmbeddings),
  ],
  roots: ['/v1beta', '/v1beta1'],
  models: { path: '/v1beta/models', query: 'pageSize=300', read: modelsIn },
  catalog: {
    paths: ['/v1beta/models', '/v1beta1/publishers/google/models', '/v1/publishers/google/models'],
    named: (id) => ({ id, name: `models/${id}`, displayName: id }),
    page(listed) {
      const models = listed.map((model) => omit(model, 'id'));
      return { models, publisherModels: models };
    },
  },
  ask: ({ model, instructions, text, outputTokens }) => ({
    path: fillPath('/v1beta/models/{model}:generateContent', { model }),
    protocol: generateContent,
    body: {
      systemInstruction: { parts: [{ text: instructions }] },
      contents: [{ role: 'user', parts: [{ text }] }],
      generationConfig: { maxOutputTokens: outputTokens },
    },
  }),
  recognizes: (request) => ownKeysIn(request).some(Boolean) || request.path.startsWith('/v1/projects/'),
  keysIn: (request) => [...ownKeysIn(request), bearerOf(request)],
  locate,
  credentials,
  flawIn,
  readRejection,
  defaultHeaders: {},
  forwardedHeaders: ['x-goog-user-project', 'x-vertex-ai-llm-request-type', 'x-vertex-ai-llm-shared-request-type'],
  // The Python SDK reads a comment as JSON, and fails.
  keepAlive: '\n\n',
  errorBody,
};

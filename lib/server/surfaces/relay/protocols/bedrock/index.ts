import { bearerOf } from '@/lib/server/platform/http/credential';
import { messages } from '../anthropic/messages';
import { type Asked, type Dialect, type PlainRoute, segmentOf, type Target } from '../dialect';
import { refusal } from '../failure';
import { objectsOf, stringOf } from '../json';
import type { Protocol } from '../protocol';
import { brokenReply } from '../read-stream';
import { converse } from './converse';
import { credentials, flawIn } from './credentials';
import { errorBody, errorHeaders, readRejection } from './errors';
import { converseFraming, invokeFraming, unframe } from './event-stream';

const MODEL_LIST = '/foundation-models';
const SIGNING_KEY = /^AWS4-HMAC-SHA256 +Credential=([^/]+)\//;

const pathOf = (model: string, action: string): string => `/model/${segmentOf(model)}/${action}`;

/** `family` is how the model's id begins, for a route that only those models have. */
function route(action: string, summary: string, family = ''): PlainRoute {
  return {
    path: `/model/${family}{model}/${action}`,
    summary: `Bedrock ${summary}`,
    target({ params }) {
      const model = family + (params.model ?? '');
      return { model, stream: action.endsWith('-stream'), path: pathOf(model, action), query: '' };
    },
  };
}

/** InvokeModel takes each maker's own format, and only Anthropic's is read. */
function invokeRoute(action: string, summary: string): PlainRoute {
  const plain = route(action, summary);
  function target(asked: Asked): Target {
    if (asked.body.anthropic_version && asked.body.messages) return plain.target(asked);
    const message =
      "Sluice relays InvokeModel in Anthropic's Messages format, with anthropic_version. Use Converse for other models.";
    throw refusal(400, 'not_inspectable', message);
  }
  return { ...plain, target };
}

/** Another maker's model may take the request all the same, and put its calls where they would not be looked for. */
const invoke: Protocol = {
  ...messages,
  readReply(body, request) {
    if (!Array.isArray(body.content)) throw brokenReply("The provider's reply is not in Anthropic's Messages format.");
    return messages.readReply(body, request);
  },
};

export const bedrock: Dialect = {
  name: 'bedrock',
  conversations: [
    { ...route('converse', 'Converse'), protocol: converse },
    { ...route('converse-stream', 'ConverseStream'), protocol: converse, framing: () => converseFraming },
    { ...invokeRoute('invoke', 'InvokeModel'), protocol: invoke },
    {
      ...invokeRoute('invoke-with-response-stream', 'InvokeModelWithResponseStream'),
      protocol: invoke,
      framing: () => invokeFraming,
    },
  ],
  plainRoutes: [
    { ...route('count-tokens', 'token counting'), free: true },
    { ...route('invoke', 'embeddings', 'amazon.titan-embed'), scope: 'model:embeddings' },
    { ...route('invoke', 'embeddings', 'cohere.embed'), scope: 'model:embeddings' },
  ],
  roots: ['/model'],
  models: {
    path: MODEL_LIST,
    read: ({ modelSummaries }) =>
      Array.isArray(modelSummaries)
        ? objectsOf(modelSummaries).map(({ modelId }) => ({ id: stringOf(modelId) }))
        : undefined,
  },
  ask: ({ model, instructions, text, outputTokens }) => ({
    path: pathOf(model, 'converse'),
    protocol: converse,
    body: {
      system: [{ text: instructions }],
      messages: [{ role: 'user', content: [{ text }] }],
      inferenceConfig: { maxTokens: outputTokens },
    },
  }),
  // A client that can only sign gives the agent key as its access key id, with any secret.
  keysIn: (request) => [bearerOf(request), SIGNING_KEY.exec(request.header('authorization') ?? '')?.[1]],
  // Models are listed by the same region's control plane.
  locate: ({ origin }, { path }) =>
    path === MODEL_LIST
      ? {
          origin: origin.replace(
            /^https:\/\/bedrock-runtime(?=(?:-fips)?\.[\w-]+\.amazonaws\.com$)/,
            'https://bedrock',
          ),
        }
      : {},
  credentials,
  flawIn,
  readRejection,
  unframe,
  defaultHeaders: {},
  // Not those for a tier or a latency, whose price the request's body would not show.
  forwardedHeaders: ['guardrailidentifier', 'guardrailversion', 'trace', 'projectidentifier', 'request-metadata'].map(
    (name) => `x-amzn-bedrock-${name}`,
  ),
  keepAlive: ': keep-alive\n\n',
  errorBody,
  errorHeaders,
};

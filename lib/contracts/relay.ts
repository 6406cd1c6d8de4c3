import type { Endpoint, Method } from './endpoint';

export type AgentEndpoint = Endpoint & { access: 'agent' };

const relayed = (method: Method, path: string, summary: string): AgentEndpoint => ({
  method,
  path,
  summary,
  access: 'agent',
});

/** Bodies and answers are the providers' own. */
export const relayEndpoints = {
  chat: relayed('POST', '/v1/chat/completions', 'OpenAI Chat Completions, with every tool call judged'),
  responses: relayed('POST', '/v1/responses', 'OpenAI Responses, with every tool call judged'),
  messages: relayed('POST', '/v1/messages', 'Anthropic Messages, with every tool call judged'),
  embeddings: relayed('POST', '/v1/embeddings', 'OpenAI embeddings'),
  moderations: relayed('POST', '/v1/moderations', 'OpenAI moderation'),
  speech: relayed('POST', '/v1/audio/speech', 'OpenAI text to speech'),
  transcriptions: relayed('POST', '/v1/audio/transcriptions', 'OpenAI transcription'),
  translations: relayed('POST', '/v1/audio/translations', 'OpenAI audio translation'),
  images: relayed('POST', '/v1/images/generations', 'OpenAI image generation'),
  inputTokens: relayed('POST', '/v1/responses/input_tokens', 'OpenAI token counting'),
  countTokens: relayed('POST', '/v1/messages/count_tokens', 'Anthropic token counting'),
  models: relayed('GET', '/v1/models', 'The models that the providers serve'),
  model: relayed('GET', '/v1/models/{model*}', 'One model'),
};

export const refusedEndpoints = (['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const).map((method) =>
  relayed(method, '/v1/{route*}', 'Any other route is refused, since its tool calls could not be judged'),
);

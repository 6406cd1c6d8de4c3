import type { Answer, Models, Question } from '@/lib/server/decision/models';
import type { Runtime } from '@/lib/server/decision/runtime';
import { DIALECTS } from './dialects';
import { estimateInputTokens, tokensIn } from './model-request';
import { RelayError } from './protocols/failure';
import { loadRouter, type ModelRoute } from './providers/routing';
import { readReply } from './read-reply';
import { callProvider } from './upstream';

/** Ample for a short answer. Models that reason spend part of it on that. */
const OUTPUT_TOKENS = 4096;

async function routeOf(runtime: Runtime, workspaceId: string, model: string): Promise<ModelRoute | undefined> {
  const router = await runtime.ledgers.of(workspaceId).cached('providers', () => loadRouter(runtime, workspaceId));
  return router.route(model);
}

async function ask(runtime: Runtime, workspaceId: string, question: Question): Promise<Answer> {
  const route = await routeOf(runtime, workspaceId, question.model);
  if (!route) return { failure: `No provider serves the model "${question.model}".` };
  const { protocol, path, body } = DIALECTS[route.upstream.protocol].ask({ ...question, outputTokens: OUTPUT_TOKENS });
  const request = { path, model: question.model, body: JSON.stringify(body), signal: question.signal };
  try {
    const reply = await readReply(protocol, body, (await callProvider(runtime, route.upstream, request)).chunks);
    const said = reply.calls.length > 0 ? [] : reply.history([]);
    const text = said.map((item) => (item.role === 'assistant' ? item.text : '')).join('');
    const estimate = { input_tokens: estimateInputTokens(request.body), output_tokens: tokensIn(text.length) };
    const { input_tokens, output_tokens } = reply.usage?.tokens ?? estimate;
    const usage = { input_tokens, output_tokens, estimated: reply.usage ? undefined : true };
    return { text, usage, cost_usd: route.price?.usd(reply.usage ?? { tokens: estimate }) };
  } catch (error) {
    if (error instanceof RelayError) return { failure: error.message };
    throw error;
  }
}

/** The providers, for Sluice's own questions. */
export const workspaceModels: Models<Runtime> = {
  ask,
  serves: async (runtime, workspaceId, model) => (await loadRouter(runtime, workspaceId)).route(model) !== undefined,
};

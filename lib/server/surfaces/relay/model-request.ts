import { invalidField } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { isLoggable } from '@/lib/server/decision/gateway/context';
import { type Size, sizeIn } from './body/whole';
import type { Dialect } from './protocols/dialect';
import { refusal } from './protocols/failure';
import { countOf, type Json } from './protocols/json';
import type { Protocol } from './protocols/protocol';
import type { Usage } from './protocols/usage';
import { type ModelRoute, routerOf, type Upstream } from './providers/routing';

const CHARS_PER_TOKEN = 4;
const UNSTATED_OUTPUT_TOKENS = 1024;
const ATTACHMENT_TOKENS = 1500;

export const tokensIn = (characters: number): number => Math.ceil(characters / CHARS_PER_TOKEN);

export function modelIn(sent: unknown): string {
  if (typeof sent === 'string' && isLoggable(sent)) return sent;
  throw invalidField('model', `must be a model's name, of up to ${LIMITS.idLength} characters`);
}

export async function routeModel(agent: Agent, dialect: Dialect, model: string): Promise<ModelRoute> {
  const find = async (): Promise<ModelRoute | undefined> => (await routerOf(agent)).route(model, dialect.name);
  // The provider may have just been added on another replica.
  const route = (await find()) ?? (await agent.ledger.refresh().then(find));
  if (route) return route;
  const message = `No ${dialect.name} provider serves the model "${model}". An admin can add one under Providers.`;
  throw refusal(404, 'model_not_found', message);
}

/** The provider as of the call's admission, which may have shown this replica a newer configuration. */
export async function currentUpstream(agent: Agent, dialect: Dialect, route: ModelRoute): Promise<Upstream> {
  return (agent.ledger.config === agent.config ? route : await routeModel(agent, dialect, route.model)).upstream;
}

export const inputTokensOf = ({ characters, attachments }: Size): number =>
  tokensIn(characters) + attachments * ATTACHMENT_TOKENS;

export const estimateInputTokens = (text: string): number => inputTokensOf(sizeIn(text));

/** What is reserved before the provider is called: the input, and as much output as the request permits. */
export function estimateUsage(protocol: Protocol, request: Json, size: Size): Usage {
  const limit = protocol.outputLimit(request);
  const output = (countOf(limit.tokens) || UNSTATED_OUTPUT_TOKENS) * (countOf(limit.replies) || 1);
  const tokens = { input_tokens: inputTokensOf(size), output_tokens: Math.min(output, 1e9) };
  return { tokens, ...protocol.extras(request, tokens) };
}

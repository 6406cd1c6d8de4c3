import { ApiError, invalidField } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { isLoggable } from '@/lib/server/decision/gateway/context';
import { writeJson } from '@/lib/server/platform/exact-json';
import type { Dialect } from './protocols/dialect';
import { refusal } from './protocols/failure';
import { countOf, type Json, parseObject } from './protocols/json';
import type { Protocol } from './protocols/protocol';
import type { Usage } from './protocols/usage';
import { type ModelRoute, routerOf, type Upstream } from './providers/routing';

const CHARS_PER_TOKEN = 4;
const UNSTATED_OUTPUT_TOKENS = 1024;
const ATTACHMENT = /"(?:data:[^,"]{0,100},)?[A-Za-z0-9+/=]{2000,}"/g;
const ATTACHMENT_TOKENS = 1500;

/** From here on, parsing a request costs more than handing it to another thread. */
export const LARGE_REQUEST_BYTES = 32_768;

export const textIn = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();

/** A large request is bytes, which pass between threads without a copy. */
export function writeRequest(request: Json): string | Uint8Array {
  const text = writeJson(request);
  return text.length < LARGE_REQUEST_BYTES ? text : Buffer.from(text);
}

export const tokensIn = (characters: number): number => Math.ceil(characters / CHARS_PER_TOKEN);

/** Requests nest tool schemas and arguments, so they get more room than either. */
const DEEPEST = 2 * LIMITS.nestingDepth;

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (depth > DEEPEST) return true;
  for (const key in value) if (isTooDeep((value as Json)[key], depth + 1)) return true;
  return false;
}

export function parseRequest(text: string): Json {
  const body = parseObject(text);
  if (!body) throw new ApiError('invalid_json', 'body: is not a JSON object; check its quotes, commas and brackets.');
  if (isTooDeep(body, 1)) throw invalidField('body', `is nested more than ${DEEPEST} levels deep; flatten it`);
  return body;
}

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

/** Images and files are billed by their content, not by the length of their Base64. */
export function estimateInputTokens(text: string): number {
  let attachments = 0;
  const words = text.replace(ATTACHMENT, () => (attachments++, ''));
  return tokensIn(words.length) + attachments * ATTACHMENT_TOKENS;
}

/** What is reserved before the provider is called: the input, and as much output as the request permits. */
export function estimateUsage(protocol: Protocol, request: Json, text: string): Usage {
  const limit = protocol.outputLimit(request);
  const output = (countOf(limit.tokens) || UNSTATED_OUTPUT_TOKENS) * (countOf(limit.replies) || 1);
  const tokens = { input_tokens: estimateInputTokens(text), output_tokens: Math.min(output, 1e9) };
  return { tokens, ...protocol.extras(request, tokens) };
}

import { invalidField } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import { isLoggable } from '@/lib/server/decision/gateway/context';
import { type Size, sizeIn } from './body/whole';
import { countOf, type Json } from './protocols/json';
import type { Protocol } from './protocols/protocol';
import type { Usage } from './protocols/usage';

const CHARS_PER_TOKEN = 4;
const UNSTATED_OUTPUT_TOKENS = 1024;
const ATTACHMENT_TOKENS = 1500;

export const tokensIn = (characters: number): number => Math.ceil(characters / CHARS_PER_TOKEN);

export function modelIn(sent: unknown): string {
  if (typeof sent === 'string' && isLoggable(sent)) return sent;
  throw invalidField('model', `must be a model's name, of up to ${LIMITS.idLength} characters`);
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

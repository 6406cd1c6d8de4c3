import { ApiError } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import { refuseRepeatedFields } from '@/lib/contracts/repeated-fields';
import type { Incoming } from './message';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function tooLarge(limit: number, when = ''): ApiError {
  return new ApiError(
    'payload_too_large',
    `body: is larger than the limit of ${limit / 1024 / 1024} MiB${when}; send less.`,
  );
}

/** An empty body reads as `{}`. The parser's own message is left out, since it quotes the text. */
export function parseJson(
  bytes: Uint8Array,
  parse: (text: string) => unknown = JSON.parse,
  checkRepeats: (text: string) => void = refuseRepeatedFields,
): unknown {
  if (bytes.length === 0) return {};
  try {
    const text = utf8.decode(bytes);
    const value = parse(text);
    checkRepeats(text);
    return value;
  } catch (error) {
    if (error instanceof ApiError) throw error;
    const position = /at position \d+/.exec((error as Error).message)?.[0];
    throw new ApiError(
      'invalid_json',
      `body: is not valid JSON in UTF-8${position ? ` (${position})` : ''}; check its quotes, commas and brackets.`,
    );
  }
}

export async function readJson(request: Incoming, limit: number = LIMITS.bodyBytes): Promise<unknown> {
  return parseJson(await request.bytes(limit));
}

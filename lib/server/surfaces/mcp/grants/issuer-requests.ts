import { type FetchLike, OAuthError } from '@modelcontextprotocol/client';
import type { Runtime } from '@/lib/server/decision/runtime';
import { outboundFetch } from '@/lib/server/platform/outbound/fetch';
import { readText } from '../upstream/read-messages';

export const ISSUER_TIMEOUT_MS = 10_000;

/** The guarded fetch, bounded in time and size: a server chooses where these requests go. */
export function issuerFetch(runtime: Runtime): FetchLike {
  return async (url, init) => {
    const response = await outboundFetch(runtime)(url, { ...init, signal: AbortSignal.timeout(ISSUER_TIMEOUT_MS) });
    return new Response(response.body && (await readText(response.body)), response);
  };
}

export const oauthCodeOf = (error: unknown): string | undefined =>
  error instanceof OAuthError ? String(error.code) : undefined;

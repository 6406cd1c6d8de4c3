import type { Endpoint, ResponseOf } from '@/lib/contracts/endpoint';
import { type ApiInput, bodyOf, urlOf } from '@/lib/contracts/endpoint-input';
import { ApiError, type ErrorBody } from '@/lib/contracts/errors';
import { fetchByProxy } from './fetch';

const TIMEOUT_MS = 120_000;

export type Api = <E extends Endpoint>(
  endpoint: E,
  input: ApiInput<E>,
  headers?: Record<string, string>,
) => Promise<ResponseOf<E>>;

const rootCause = (error: Error): Error => (error.cause instanceof Error ? rootCause(error.cause) : error);

/** Calls a running server. A refusal throws its `ApiError`; anything else that throws means no Sluice answered. */
export function connect(url: string, credential: string, givenWith = '--url'): Api {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new Error(`--url must be an address such as http://127.0.0.1:3000, not "${url}".`);
  return async <E extends Endpoint>(
    endpoint: E,
    input: ApiInput<E>,
    headers?: Record<string, string>,
  ): Promise<ResponseOf<E>> => {
    const response = await fetchByProxy(url.replace(/\/+$/, '') + urlOf(endpoint, input), {
      method: endpoint.method,
      headers: { ...headers, authorization: `Bearer ${credential.trim()}`, 'content-type': 'application/json' },
      body: bodyOf(input),
      redirect: 'error',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((error: Error) => {
      throw new Error(
        `Cannot reach ${url} (${rootCause(error).message}). Start Sluice, or give its address with ${givenWith}.`,
      );
    });
    if (response.status === 204) return undefined as ResponseOf<E>;
    const answer = (await response.json().catch(() => undefined)) as Partial<ErrorBody> | undefined;
    if (response.ok && answer) return answer as ResponseOf<E>;
    if (answer?.error?.code) throw new ApiError(answer.error.code, answer.error.message, answer.error.details);
    throw new Error(`${url} answered ${response.status}, and not as Sluice does. Check ${givenWith}.`);
  };
}

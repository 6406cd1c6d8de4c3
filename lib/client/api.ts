import type { BodyInputOf, Endpoint, ParamsOf, QueryInputOf, ResponseOf } from '@/lib/contracts/endpoint';
import type { ErrorBody } from '@/lib/contracts/errors';
import { currentWorkspaceId } from './current-workspace';
import { RequestError } from './request-error';

type Params<E extends Endpoint> = keyof ParamsOf<E> extends never ? unknown : { params: ParamsOf<E> };
type Body<E extends Endpoint> = E extends { body: object } ? { body: BodyInputOf<E> } : unknown;
export type ApiInput<E extends Endpoint> = Params<E> & Body<E> & { query?: QueryInputOf<E> };

interface AnyInput {
  params?: Record<string, string>;
  query?: object;
  body?: unknown;
}

export function urlOf<E extends Endpoint>(endpoint: E, input?: ApiInput<E>): string {
  const { params = {}, query = {} } = (input ?? {}) as AnyInput;
  const path = endpoint.path.replace(/\{(\w+)\*?\}/g, (_, name: string) => encodeURIComponent(params[name] ?? ''));
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== '');
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export function workspaceHeaders(): Record<string, string> {
  return { 'x-sluice-workspace': currentWorkspaceId() ?? '' };
}

async function failureOf(response: Response): Promise<RequestError> {
  const { error } = (await response.json().catch(() => ({}))) as Partial<ErrorBody>;
  return new RequestError(
    response.status,
    error?.message ?? `The server answered ${response.status}.`,
    error?.code,
    error?.details,
  );
}

/** The raw answer, for streams, uploads and downloads. Throws a `RequestError` unless it is a success. */
export async function sendApi<E extends Endpoint>(
  endpoint: E,
  input?: ApiInput<E>,
  init: RequestInit & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const { body } = (input ?? {}) as AnyInput;
  const response = await fetch(urlOf(endpoint, input), {
    method: endpoint.method,
    body: JSON.stringify(body),
    ...init,
    headers: {
      ...workspaceHeaders(),
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...init.headers,
    },
  }).catch((error: unknown) => {
    throw init.signal?.aborted ? error : new RequestError(0, 'Sluice could not be reached. Check your connection.');
  });
  if (response.ok) return response;
  if (response.status === 401 && endpoint.access !== 'public') {
    location.assign(`/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`);
  }
  throw await failureOf(response);
}

export async function callApi<E extends Endpoint>(
  endpoint: E,
  input?: ApiInput<E>,
  signal?: AbortSignal,
): Promise<ResponseOf<E>> {
  const response = await sendApi(endpoint, input, { signal });
  return (endpoint.response ? await response.json() : undefined) as ResponseOf<E>;
}

import { WORKSPACE_HEADER } from '@/lib/contracts/account';
import type { Endpoint, ResponseOf } from '@/lib/contracts/endpoint';
import { type ApiInput, bodyOf, urlOf } from '@/lib/contracts/endpoint-input';
import type { ErrorBody } from '@/lib/contracts/errors';
import { currentWorkspaceId } from './current-workspace';
import { describeRefusal, RequestError } from './request-error';

function workspaceHeaders(): Record<string, string> {
  return { [WORKSPACE_HEADER]: currentWorkspaceId() ?? '' };
}

async function failureOf(response: Response): Promise<RequestError> {
  const { error } = (await response.json().catch(() => ({}))) as Partial<ErrorBody>;
  return new RequestError(
    response.status,
    error ? describeRefusal(error) : `The server answered ${response.status}.`,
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
  const body = bodyOf(input);
  const response = await fetch(urlOf(endpoint, input), {
    method: endpoint.method,
    body,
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

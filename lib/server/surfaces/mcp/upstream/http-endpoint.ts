import type { Dispatcher } from 'undici';
import type { Sent } from './conceal';
import type { Credentials } from './credentials';

interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE';
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

export type HttpResponse = Dispatcher.ResponseData & { sent: Sent };
export type HttpEndpoint = (request: HttpRequest) => Promise<HttpResponse>;

/** Frameworks commonly redirect /mcp to /mcp/. Only such a move is followed: same origin, same method. */
function sameOriginRedirect({ statusCode, headers }: Dispatcher.ResponseData, from: URL): URL | undefined {
  const { location } = headers;
  if ((statusCode !== 307 && statusCode !== 308) || typeof location !== 'string') return undefined;
  const to = URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  return to?.origin === from.origin ? to : undefined;
}

/** Sends requests to one server with its own credentials. Nothing of the client's request headers comes this way. */
export function createHttpEndpoint(address: string, credentials: Credentials, dispatcher: Dispatcher): HttpEndpoint {
  const home = new URL(address);
  const send = async (url: URL, request: HttpRequest, auth: Sent['auth']): Promise<HttpResponse> => {
    const response = await dispatcher.request({
      ...request,
      origin: url.origin,
      path: url.pathname + url.search,
      headers: { ...auth, ...request.headers },
      // Each request has its own deadline, which may be longer than the dispatcher's.
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    return { ...response, sent: { url: home, auth } };
  };

  return async (request) => {
    const auth = await credentials.headers();
    let response = await send(home, request, auth);
    const moved = sameOriginRedirect(response, home);
    if (moved) {
      await response.body.dump();
      response = await send(moved, request, auth);
    }
    if (response.statusCode !== 401 || !credentials.discard) return response;
    await response.body.dump();
    credentials.discard(auth);
    response = await send(moved ?? home, request, await credentials.headers());
    if (response.statusCode !== 401 || !credentials.refusal) return response;
    await response.body.dump();
    throw credentials.refusal();
  };
}

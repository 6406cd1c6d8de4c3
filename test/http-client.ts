export interface Answer {
  status: number;
  headers: Headers;
  /** Parsed when it is JSON, otherwise text. */
  body: any;
}

type HeaderMap = Record<string, string>;

function withMethods<T>(send: (method: string, path: string, body?: unknown, headers?: HeaderMap) => Promise<T>) {
  return {
    send,
    get: (path: string, headers?: HeaderMap) => send('GET', path, undefined, headers),
    post: (path: string, body: unknown = {}, headers?: HeaderMap) => send('POST', path, body, headers),
    put: (path: string, body: unknown, headers?: HeaderMap) => send('PUT', path, body, headers),
    patch: (path: string, body: unknown, headers?: HeaderMap) => send('PATCH', path, body, headers),
    delete: (path: string, headers?: HeaderMap) => send('DELETE', path, undefined, headers),
  };
}

/**
 * Paths are taken from `prefix` unless they begin with /api/, /.well-known/ or one of the relay's.
 * Strings and bytes are sent as they are, anything else as JSON.
 */
export function httpClient(url: string, token?: string, prefix = '') {
  async function send(method: string, path: string, body?: unknown, headers?: HeaderMap): Promise<Answer> {
    const isRaw = typeof body === 'string' || body instanceof Uint8Array;
    const response = await fetch(
      url + (/^\/(api|v1|v1beta1?|openai|model|scim|\.well-known)\//.test(path) ? '' : prefix) + path,
      {
        method,
        redirect: 'manual',
        headers: {
          ...(token && { authorization: `Bearer ${token}` }),
          ...(body !== undefined && { 'content-type': 'application/json' }),
          ...headers,
        },
        body: isRaw ? (body as BodyInit) : JSON.stringify(body),
      },
    );
    const text = await response.text();
    const isJson = text !== '' && /^application\/(scim\+)?json/.test(response.headers.get('content-type') ?? '');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  return {
    ...withMethods(send),
    token,
    /** The same calls, giving the body and throwing unless the status is 2xx. */
    ok: withMethods<any>(async (method, path, body, headers) => {
      const answer = await send(method, path, body, headers);
      if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${JSON.stringify(answer.body)}`);
      return answer.body;
    }),
  };
}

export type HttpClient = ReturnType<typeof httpClient>;

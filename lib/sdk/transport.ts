import { SluiceError } from './errors.js';

export interface Connection {
  url: string;
  apiKey: string;
  fetch: typeof fetch;
  requestTimeoutMs: number;
  retries: number;
}

interface ApiRequest {
  body?: unknown;
  signal?: AbortSignal;
  /** How long the server is asked to hold the answer back. */
  waitMs?: number;
}

const FIRST_BACKOFF_MS = 200;

export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const stop = (): void => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', stop);
      resolve();
    }, ms);
    signal?.addEventListener('abort', stop, { once: true });
  });
}

/** Gives the answer, or throws: a SluiceError if trying again would not help. */
async function attempt(connection: Connection, path: string, init: RequestInit): Promise<unknown> {
  const response = await connection.fetch(`${connection.url}/api/v1/firewall${path}`, init);
  const answer = (await response.json()) as { error?: { code: string; message: string } };
  if (response.ok) return answer;
  const { code = 'http_error', message = `It answered with status ${response.status}.` } = answer.error ?? {};
  throw response.status === 429 || response.status >= 500 ? new Error(message) : new SluiceError(code, message);
}

/** Every attempt carries the same idempotency key, so a call whose answer was lost counts once. */
export async function send<Answer>(connection: Connection, path: string, request: ApiRequest): Promise<Answer> {
  const { signal, waitMs = 0 } = request;
  const body = JSON.stringify(request.body);
  const headers = {
    authorization: `Bearer ${connection.apiKey}`,
    ...(body && { 'content-type': 'application/json', 'idempotency-key': crypto.randomUUID() }),
  };
  for (let failures = 0; ; failures++) {
    const timeout = AbortSignal.timeout(connection.requestTimeoutMs + waitMs);
    try {
      const either = signal ? AbortSignal.any([signal, timeout]) : timeout;
      return (await attempt(connection, path, {
        method: body ? 'POST' : 'GET',
        headers,
        body,
        signal: either,
      })) as Answer;
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof SluiceError) throw error;
      if (failures >= connection.retries) {
        const message = `Sluice gave no answer at ${connection.url}: ${(error as Error).message}`;
        throw new SluiceError('unreachable', message, { cause: error });
      }
    }
    await sleep(FIRST_BACKOFF_MS * 2 ** failures * (0.5 + Math.random()), signal);
  }
}

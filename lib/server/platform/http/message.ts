import { writeJson } from '@/lib/server/platform/exact-json';

/** A request, whether it came from Node's listener or from a Next route. */
export interface Incoming {
  readonly method: string;
  /** Still percent-encoded, without the query. */
  readonly path: string;
  readonly query: URLSearchParams;
  /** The peer's address, before any proxy header is considered. */
  readonly ip: string;
  /** Aborts when the caller goes away before the reply is complete. */
  readonly signal: AbortSignal;
  /** Tells of the same without a signal, which is costly to make. Gives the function that stops listening. */
  whenCut?(listener: () => void): () => void;
  /** Lower-case names. */
  readonly headers: Record<string, string | string[] | undefined>;
  header(name: string): string | undefined;
  /** The whole body; throws a 413 past the limit. */
  bytes(limit: number): Promise<Buffer>;
  stream(): AsyncIterable<Uint8Array>;
}

/** The same request, with another way to read its body. */
export function withBody(request: Incoming, body: Partial<Pick<Incoming, 'bytes' | 'stream'>>): Incoming {
  const read = (_: Incoming, name: keyof Incoming): unknown => {
    const member = (body as Partial<Incoming>)[name] ?? request[name];
    return typeof member === 'function' ? member.bind(request) : member;
  };
  return new Proxy(request, { get: read });
}

export interface Reply {
  status: number;
  headers?: Record<string, string | string[]>;
  body?: string | Uint8Array | AsyncIterable<string | Uint8Array>;
}

export type Handler = (request: Incoming) => Promise<Reply>;

const JSON_HEADERS = { 'content-type': 'application/json', 'cache-control': 'no-store' };

export function jsonReply(value: unknown, status = 200, headers?: Reply['headers']): Reply {
  return { status, headers: headers ? { ...JSON_HEADERS, ...headers } : JSON_HEADERS, body: writeJson(value) };
}

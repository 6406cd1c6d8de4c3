import type { IncomingMessage, ServerResponse } from 'node:http';
import { ApiError } from '@/lib/contracts/errors';
import { Gathered } from './gathered';
import type { Handler, Incoming, Reply } from './message';
import { tooLarge } from './read-json';
import { together } from './together';

export function pathOf(url = '/'): string {
  const queryStart = url.indexOf('?');
  return queryStart < 0 ? url : url.slice(0, queryStart);
}

const NO_QUERY = new URLSearchParams();

/** Costly parts are made on first use, since a decision needs none of them. */
class NodeIncoming implements Incoming {
  readonly method: string;
  readonly path: string;
  #signal: AbortSignal | undefined;

  constructor(
    private readonly req: IncomingMessage,
    private readonly res: ServerResponse,
  ) {
    this.method = req.method ?? 'GET';
    this.path = pathOf(req.url);
  }

  get query(): URLSearchParams {
    const search = this.req.url?.slice(this.path.length);
    return search ? new URLSearchParams(search) : NO_QUERY;
  }

  get ip(): string {
    return this.req.socket.remoteAddress ?? '';
  }

  get headers(): Incoming['headers'] {
    return this.req.headers;
  }

  get signal(): AbortSignal {
    if (this.#signal) return this.#signal;
    const controller = new AbortController();
    this.whenCut(() => controller.abort());
    return (this.#signal = controller.signal);
  }

  whenCut(listener: () => void): () => void {
    const { res } = this;
    const tellIfCut = (): void => {
      if (!res.writableFinished) listener();
    };
    if (res.destroyed) tellIfCut();
    else res.on('close', tellIfCut);
    return () => res.off('close', tellIfCut);
  }

  header(name: string): string | undefined {
    const value = this.req.headers[name];
    return typeof value === 'object' ? value.join(', ') : value;
  }

  bytes(limit: number): Promise<Buffer> {
    const { req } = this;
    return new Promise((resolve, reject) => {
      const cutShort = (): void =>
        reject(new ApiError('invalid_request', 'body: the connection closed before all of it arrived.'));
      const stated = Number(req.headers['content-length']);
      if (stated > limit) return reject(tooLarge(limit));
      if (req.destroyed) return cutShort();
      const body = new Gathered(stated);
      let size = 0;
      req.on('data', (chunk: Buffer) => {
        size += chunk.length;
        // The rest is read and dropped, so that the caller can finish sending and see the refusal.
        if (size > limit) reject(tooLarge(limit));
        else body.add(chunk);
      });
      req.on('end', () => together(() => resolve(body.bytes())));
      req.on('error', cutShort);
    });
  }

  stream(): AsyncIterable<Uint8Array> {
    // A reader that stops early must still be able to answer.
    return this.req.iterator({ destroyOnReturn: false }) as AsyncIterable<Uint8Array>;
  }
}

function drainedOrClosed(res: ServerResponse): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      res.off('drain', done).off('close', done);
      resolve();
    };
    res.on('drain', done).on('close', done);
  });
}

/** Whatever is ready in one turn of the event loop shares a packet. `pipeline` would cost as much as a verdict does. */
async function sendStream(res: ServerResponse, body: AsyncIterable<string | Uint8Array>): Promise<void> {
  const gather = (): void => {
    if (res.writableCorked) return;
    res.cork();
    setImmediate(() => res.writableEnded || res.uncork());
  };
  gather();
  res.flushHeaders();
  for await (const chunk of body) {
    if (res.destroyed) return;
    gather();
    if (!res.write(chunk)) await drainedOrClosed(res);
  }
  res.end();
}

/** Gives a promise only for a stream. */
function send(res: ServerResponse, { status, headers, body }: Reply): Promise<void> | undefined {
  if (body === undefined) {
    res.writeHead(status, headers).end();
  } else if (typeof body === 'string' || body instanceof Uint8Array) {
    res.writeHead(status, Object.assign({}, headers, { 'content-length': Buffer.byteLength(body) })).end(body);
  } else {
    return sendStream(res.writeHead(status, headers), body);
  }
  return undefined;
}

export async function serveNode(handler: Handler, req: IncomingMessage, res: ServerResponse): Promise<void> {
  try {
    const reply = await handler(new NodeIncoming(req, res));
    if (!req.complete && typeof reply.body === 'string') req.resume();
    const streaming = send(res, reply);
    if (streaming) await streaming;
  } catch {
    // The status is already sent, so cutting the connection is the only way to say that the body is incomplete.
    res.destroy();
  }
}

import { setImmediate as nextTurn } from 'node:timers/promises';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { Handler, Incoming, Reply } from '@/lib/server/platform/http/message';
import type { Logger } from '@/lib/server/platform/logger';
import { connectPeer } from './peer';

type Chunk = string | Uint8Array;
type RequestHead = Pick<Incoming, 'method' | 'path' | 'ip' | 'headers'> & { query: string };
type ReplyHead = Omit<Reply, 'body'> & { body?: Chunk; isStreamed?: true };

/** Both bodies are pulled a chunk at a time, so that neither is read faster than it is used. */
interface Sender {
  bytes(limit: number): Promise<Uint8Array>;
  next(): Promise<IteratorResult<Uint8Array>>;
}

interface Receiver {
  handle(head: RequestHead): Promise<ReplyHead>;
  next(): Promise<IteratorResult<Chunk>>;
}

async function* pulled<Item>(next: () => Promise<IteratorResult<Item>>): AsyncGenerator<Item> {
  for (let step = await next(); !step.done; step = await next()) yield step.value;
}

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** Has a request answered by the thread that `send` gives the port to. Closing the port says that the caller is gone. */
export async function forwardRequest(
  request: Incoming,
  send: (port: MessagePort) => Promise<void>,
  logger: Logger,
): Promise<Reply> {
  const { port1, port2 } = new MessageChannel();
  let upload: AsyncIterator<Uint8Array> | undefined;
  const sender: Sender = {
    bytes: (limit) => request.bytes(limit),
    next: () => (upload ??= request.stream()[Symbol.asyncIterator]()).next(),
  };
  const receiver = connectPeer<Receiver>(port1, sender, logger);
  const end = (): void => {
    port1.close();
    upload?.return?.().catch(() => undefined);
  };
  async function* download(): AsyncGenerator<Chunk> {
    try {
      yield* pulled(() => receiver('next'));
    } finally {
      end();
    }
  }
  const { method, path, ip, query, signal } = request;
  // The body is inflated as it is read here.
  const headers = { ...request.headers, 'content-encoding': undefined };
  signal.addEventListener('abort', end);
  try {
    if (signal.aborted) end();
    await send(port2);
    const { isStreamed, ...reply } = await receiver('handle', { method, path, ip, headers, query: query.toString() });
    if (isStreamed) return { ...reply, body: download() };
    end();
    // The rest of an upload that was refused can be dropped only once its reader has let go.
    if (upload) await nextTurn();
    return reply;
  } catch (error) {
    end();
    throw error;
  }
}

/** The other end of `forwardRequest`. */
export function receiveRequest(port: MessagePort, handler: Handler, logger: Logger): void {
  const gone = new AbortController();
  let download: AsyncIterator<Chunk> | undefined;
  const incoming = (head: RequestHead): Incoming => ({
    ...head,
    query: new URLSearchParams(head.query),
    signal: gone.signal,
    header: (name) => [head.headers[name] ?? []].flat().join(', ') || undefined,
    bytes: async (limit) => asBuffer(await sender('bytes', limit)),
    async *stream() {
      for await (const chunk of pulled(() => sender('next'))) yield asBuffer(chunk);
    },
  });
  const receiver: Receiver = {
    async handle(head) {
      const { body, ...reply } = await handler(incoming(head));
      if (typeof body !== 'object' || body instanceof Uint8Array) return { ...reply, body };
      download = body[Symbol.asyncIterator]();
      return { ...reply, isStreamed: true };
    },
    next: async () => (await download?.next()) ?? { done: true, value: undefined },
  };
  const sender = connectPeer<Sender>(port, receiver, logger);
  port.on('close', () => {
    gone.abort();
    download?.return?.().catch(() => undefined);
  });
}
